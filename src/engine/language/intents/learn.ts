import type { Work } from '../../pace.js';
import { featuresOf, hashOf, PLACES, wordsOf } from './features.js';
import { type Example, type Separation, separate } from './svm.js';
import { thresholdOf } from './threshold.js';

/** What is learned from the examples. It is plain data, so that a worker thread can hand it over. */
export interface Classifier {
  /** The places of the features that the examples have, in order. `rarity` and `starts` follow it. */
  places: Uint32Array;
  rarity: Float32Array;
  /** The rarity of a feature that no example has. */
  unseen: number;
  /** Feature `i` has the entries from `starts[i]` to `starts[i + 1]` of the next three arrays: one for each intent. */
  starts: Uint32Array;
  intents: Uint8Array;
  margins: Float32Array;
  likenesses: Float32Array;
  /** The confidence that each intent needs. */
  thresholds: number[];
  /** The intent of each example, by the hash of its words. */
  taught: Map<number, number>;
}

type Weights = { features: number[]; margin: Float32Array; likeness: Float32Array };

/** An intent keeps only its strongest weights, so that a classifier takes at most about 30 MB. */
const FEATURES_AN_INTENT = 8192;

/** Learns to tell the lists of examples apart. The same examples always give the same classifier. */
export function* learn(lists: string[][]): Work<Classifier> {
  const examples: Example[] = [];
  const taught = new Map<number, number>();
  const counts = new Uint32Array(PLACES);
  const seen: number[] = [];
  // The intents take turns, since training depends on the order.
  for (let row = 0; lists.some((list) => row < list.length); row++) {
    for (const [intent, list] of lists.entries()) {
      const words = wordsOf(list[row] ?? '');
      if (words.length === 0) continue;
      const key = hashOf(words.join(' '));
      taught.set(key, Math.min(intent, taught.get(key) ?? intent));
      const found = featuresOf(words);
      for (const place of found.keys()) {
        if (!counts[place]) seen.push(place);
        counts[place] = (counts[place] ?? 0) + 1;
      }
      examples.push({
        intent,
        features: new Uint32Array(found.keys()),
        values: new Float32Array(found.values()),
      });
      yield;
    }
  }

  const rarityOf = (count = 0): number => Math.sqrt(1 + Math.log((1 + examples.length) / (1 + count)));
  const places = new Uint32Array(seen).sort();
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

  const kept: Weights[] = [];
  const thresholds: number[] = [];
  for (const [intent, list] of lists.entries()) {
    const separation = yield* separate(examples, intent, places.length);
    kept.push(strongest(separation));
    thresholds.push(thresholdOf(separation, list.length, lists.length));
  }
  return { places, rarity, unseen: rarityOf(0), ...byFeature(kept, places.length), thresholds, taught };
}

function strongest({ margin, likeness }: Separation): Weights {
  const sizeOf = (at: number): number => Math.abs(margin[at] ?? 0) + (likeness[at] ?? 0);
  const used: number[] = [];
  for (let at = 0; at < margin.length; at++) if (sizeOf(at) > 0) used.push(at);
  const least = new Float32Array(used.map(sizeOf)).sort().at(-FEATURES_AN_INTENT) ?? 0;
  const features = used.filter((at) => sizeOf(at) >= least).slice(0, FEATURES_AN_INTENT);
  const of = (all: Float32Array): Float32Array => new Float32Array(features.map((at) => all[at] ?? 0));
  return { features, margin: of(margin), likeness: of(likeness) };
}

function byFeature(
  kept: Weights[],
  size: number,
): Pick<Classifier, 'starts' | 'intents' | 'margins' | 'likenesses'> {
  const starts = new Uint32Array(size + 1);
  for (const { features } of kept)
    for (const feature of features) starts[feature] = (starts[feature] ?? 0) + 1;
  for (let at = 1; at <= size; at++) starts[at] = (starts[at] ?? 0) + (starts[at - 1] ?? 0);
  const intents = new Uint8Array(starts[size] ?? 0);
  const margins = new Float32Array(intents.length);
  const likenesses = new Float32Array(intents.length);
  for (const [intent, own] of kept.entries()) {
    for (const [at, feature] of own.features.entries()) {
      const slot = (starts[feature] ?? 0) - 1;
      starts[feature] = slot;
      intents[slot] = intent;
      margins[slot] = own.margin[at] ?? 0;
      likenesses[slot] = own.likeness[at] ?? 0;
    }
  }
  return { starts, intents, margins, likenesses };
}
