import type { Work } from '../../pace.js';
import { featuresOf, PLACES, wordsOf } from './features.js';

/** What is learned from the examples. It is typed arrays alone, so that a worker thread can hand it over. */
export interface Weights {
  /** The places of the features that the examples have, in order. The other arrays follow it. */
  places: Uint32Array;
  rarity: Float32Array;
  /** The rarity of a feature that no example has. */
  unseen: number;
  /** Feature `i` votes `votes[starts[i]…starts[i + 1]]` for the intents at the same indexes of `intents`. */
  starts: Uint32Array;
  intents: Uint8Array;
  votes: Float32Array;
}

interface Example {
  intent: number;
  features: Uint32Array;
  values: Float32Array;
}

const SOFTNESS = 0.25;
const PASSES = 12;
const FULL_PASS_EVERY = 6;
const VOTES_AN_INTENT = 8192;

/** Trains one linear SVM for each list of examples against all the others. The same examples give the same weights. */
export function* learn(lists: string[][]): Work<Weights> {
  const examples: Example[] = [];
  const counts = new Uint32Array(PLACES);
  const seen: number[] = [];
  for (const [intent, text] of shuffled(lists.flatMap((list, at) => list.map((one) => [at, one] as const)))) {
    const found = featuresOf(wordsOf(text));
    for (const place of found.keys()) {
      if (!counts[place]) seen.push(place);
      counts[place] = (counts[place] ?? 0) + 1;
    }
    examples.push({
      intent,
      features: Uint32Array.from(found.keys()),
      values: Float32Array.from(found.values()),
    });
    yield;
  }

  const rarityOf = (count = 0): number => 1 + Math.log((1 + examples.length) / (1 + count));
  const places = Uint32Array.from(seen).sort();
  const rarity = Float32Array.from(places, (place) => rarityOf(counts[place]));
  const indexes = counts;
  for (const [index, place] of places.entries()) indexes[place] = index;
  for (const example of examples) {
    example.features = example.features.map((place) => indexes[place] ?? 0);
    const values = example.values.map((value, at) => value * (rarity[example.features[at] ?? 0] ?? 0));
    const length = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    example.values = values.map((value) => value / length);
    yield;
  }

  const kept: { features: Uint32Array; votes: Float32Array }[] = [];
  for (const intent of lists.keys()) kept.push(strongest(yield* separate(examples, intent, places.length)));
  return { places, rarity, unseen: rarityOf(0), ...byFeature(kept, places.length) };
}

function shuffled<Item>(items: Item[]): Item[] {
  return items
    .map((item, at) => ({ item, rank: Math.imul(at + 1, 0x9e3779b1) >>> 0 }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** Dual coordinate descent (Hsieh et al., 2008). Most passes visit only the examples that are near the boundary. */
function* separate(examples: Example[], intent: number, size: number): Work<Float32Array> {
  const weights = new Float32Array(size);
  const pulls = new Float32Array(examples.length);
  let bias = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    for (const [index, { features, values, intent: own }] of examples.entries()) {
      const pull = pulls[index] ?? 0;
      if (pull === 0 && own !== intent && pass % FULL_PASS_EVERY > 0) continue;
      const side = own === intent ? 1 : -1;
      let score = bias;
      for (let at = 0; at < features.length; at++)
        score += (weights[features[at] ?? 0] ?? 0) * (values[at] ?? 0);
      const next = Math.max(0, pull - (side * score - 1 + SOFTNESS * pull) / (2 + SOFTNESS));
      const step = (next - pull) * side;
      if (step === 0) continue;
      pulls[index] = next;
      bias += step;
      for (let at = 0; at < features.length; at++) {
        const feature = features[at] ?? 0;
        weights[feature] = (weights[feature] ?? 0) + step * (values[at] ?? 0);
      }
    }
    yield;
  }
  return weights;
}

function strongest(weights: Float32Array): { features: Uint32Array; votes: Float32Array } {
  const sizes = weights.filter(Boolean).map(Math.abs).sort();
  const least = sizes[sizes.length - VOTES_AN_INTENT - 1] ?? 0;
  const features: number[] = [];
  for (let at = 0; at < weights.length; at++) if (Math.abs(weights[at] ?? 0) > least) features.push(at);
  return {
    features: Uint32Array.from(features),
    votes: Float32Array.from(features, (at) => weights[at] ?? 0),
  };
}

function byFeature(
  kept: { features: Uint32Array; votes: Float32Array }[],
  size: number,
): Pick<Weights, 'starts' | 'intents' | 'votes'> {
  const starts = new Uint32Array(size + 1);
  for (const { features } of kept)
    for (const feature of features) starts[feature] = (starts[feature] ?? 0) + 1;
  for (let at = 1; at <= size; at++) starts[at] = (starts[at] ?? 0) + (starts[at - 1] ?? 0);
  const intents = new Uint8Array(starts[size] ?? 0);
  const votes = new Float32Array(intents.length);
  for (const [intent, own] of kept.entries()) {
    for (const [at, feature] of own.features.entries()) {
      const slot = (starts[feature] ?? 0) - 1;
      starts[feature] = slot;
      intents[slot] = intent;
      votes[slot] = own.votes[at] ?? 0;
    }
  }
  return { starts, intents, votes };
}
