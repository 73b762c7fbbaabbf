import { featuresOf, hashOf, MAX_CHARACTERS, wordsOf } from './features.js';
import type { Classifier } from './learn.js';
import { confidenceOf } from './threshold.js';

const LAST_QUESTION = /(?:^|[.,;!?¿\n])([^.,;!?¿\n]*)\?[^?]*$/;
const SHORTEST_QUESTION = 3;

/** The likeliest intent of a message, by its index, and whether it is likely enough to act on. */
export interface Guess {
  intent: number;
  sure: boolean;
}

export function classify(classifier: Classifier, text: string): Guess {
  const words = wordsOf(text);
  const whole = guess(classifier, words);
  if (whole.sure || !text.includes('?')) return whole;
  // A greeting and a story can drown the question that follows them.
  const question = wordsOf(LAST_QUESTION.exec(text.slice(0, MAX_CHARACTERS))?.[1] ?? '');
  if (question.length < SHORTEST_QUESTION || question.length === words.length) return whole;
  const asked = guess(classifier, question);
  return asked.sure && asked.intent === whole.intent ? asked : whole;
}

function guess(classifier: Classifier, words: string[]): Guess {
  const { places, rarity, unseen, starts, intents, margins, likenesses, thresholds, taught } = classifier;
  const known = taught.get(hashOf(words.join(' ')));
  if (known !== undefined) return { intent: known, sure: true };

  const margin = new Float64Array(thresholds.length);
  const likeness = new Float64Array(thresholds.length);
  let squares = 0;
  for (const [place, amount] of featuresOf(words)) {
    const index = indexIn(places, place);
    const value = amount * (index < 0 ? unseen : (rarity[index] ?? 0));
    squares += value * value;
    if (index < 0) continue;
    for (let at = starts[index] ?? 0, end = starts[index + 1] ?? 0; at < end; at++) {
      const intent = intents[at] ?? 0;
      margin[intent] = (margin[intent] ?? 0) + value * (margins[at] ?? 0);
      likeness[intent] = (likeness[intent] ?? 0) + value * (likenesses[at] ?? 0);
    }
  }
  const scores = margin.map((score, at) => score + (likeness[at] ?? 0));
  const intent = scores.indexOf(Math.max(...scores));
  const confidence = confidenceOf(
    { margin: margin[intent] ?? 0, likeness: likeness[intent] ?? 0 },
    scores.length,
  );
  return { intent, sure: confidence > (thresholds[intent] ?? 0) * Math.sqrt(squares) };
}

function indexIn(sorted: Uint32Array, wanted: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === wanted ? low : -1;
}
