import { Pace, type Work } from '../../pace.js';
import { featuresOf, wordsOf } from './features.js';
import { learn, type Weights } from './learn.js';

/** Something that customers want, taught by examples of how they say it. */
export interface Intent {
  name: string;
  examples: string[];
}

const THRESHOLD = 0.45;

/** An agent's intents. They are learned when first asked for, a little at a time. */
export class Intents {
  private weights: Weights | undefined;
  private learning: Promise<void> | undefined;

  constructor(private readonly intents: Intent[] = []) {}

  /** The name of the intent that a message has, or null. For a `Work` that is under way, such as a condition's. */
  *find(text: string): Work<string | null> {
    if (this.intents.length === 0) return null;
    this.learning ??= new Pace().run(learn(this.intents.map(({ examples }) => examples))).then((weights) => {
      this.weights = weights;
    });
    while (!this.weights) yield this.learning;
    const { places, rarity, unseen, starts, intents, votes } = this.weights;
    const scores = new Float64Array(this.intents.length);
    let squares = 0;
    for (const [place, amount] of featuresOf(wordsOf(text))) {
      const index = places.indexOf(place);
      const value = amount * (rarity[index] ?? unseen);
      squares += value * value;
      for (let at = starts[index] ?? 0; at < (starts[index + 1] ?? 0); at++) {
        const intent = intents[at] ?? 0;
        scores[intent] = (scores[intent] ?? 0) + value * (votes[at] ?? 0);
      }
    }
    const best = Math.max(...scores);
    return best > THRESHOLD * Math.sqrt(squares) ? (this.intents[scores.indexOf(best)]?.name ?? null) : null;
  }

  /** As `find`, for code that awaits. */
  of(text: string): Promise<string | null> {
    return new Pace().run(this.find(text));
  }
}
