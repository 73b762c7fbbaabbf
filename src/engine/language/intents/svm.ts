import type { Work } from '../../pace.js';

/** An example as a sparse vector of length 1. */
export interface Example {
  intent: number;
  features: Uint32Array;
  values: Float32Array;
}

/** How much an example may fall short of its margin: 1 / 2C. */
const SOFTNESS = 0.25;
const PASSES = 12;
/** By pass: how many of the first examples it visits. The others visit only those that have come near the boundary. */
const WIDE_PASSES = new Map([
  [0, 2000],
  [6, 12_000],
]);

function dot(weights: Float32Array, { features, values }: Example): number {
  let sum = 0;
  for (let at = 0; at < features.length; at++) sum += (weights[features[at] ?? 0] ?? 0) * (values[at] ?? 0);
  return sum;
}

function addTo(weights: Float32Array, { features, values }: Example, times: number): void {
  for (let at = 0; at < features.length; at++) {
    const feature = features[at] ?? 0;
    weights[feature] = (weights[feature] ?? 0) + times * (values[at] ?? 0);
  }
}

/** What is learned of one intent. Each array gives a score, as its product with a message's vector. */
export interface Separation {
  /** A linear SVM against all the other intents. Its bias is fixed, so a message with no known word scores 0. */
  margin: Float32Array;
  /** The intent's mean example. */
  likeness: Float32Array;
  /** The scores that a new message of this intent may be expected to get. */
  usual: { margin: number; likeness: number };
}

/** Learns one intent. The SVM is trained by dual coordinate descent (Hsieh et al., 2008). */
export function* separate(examples: Example[], intent: number, size: number): Work<Separation> {
  const margin = new Float32Array(size);
  const pulls = new Map<Example, number>();
  const own = examples.filter((example) => example.intent === intent);
  for (let pass = 0; pass < PASSES; pass++) {
    const width = WIDE_PASSES.get(pass);
    const visited = width
      ? [...examples.slice(0, width), ...(examples.length > width ? own : [])]
      : pulls.keys();
    for (const example of visited) {
      const side = example.intent === intent ? 1 : -1;
      const pull = pulls.get(example) ?? 0;
      const gradient = side * (dot(margin, example) - 1) - 1 + SOFTNESS * pull;
      const next = Math.max(0, pull - gradient / (1 + SOFTNESS));
      if (next === pull) continue;
      pulls.set(example, next);
      addTo(margin, example, (next - pull) * side);
    }
    yield;
  }

  const sum = new Float32Array(size);
  for (const example of own) addTo(sum, example, 1);
  const squares = own.reduce((total, example) => total + dot(sum, example), 0);
  const usual = { margin: 0, likeness: 0 };
  for (const example of own) {
    // Each example is scored as if it had been left out.
    const shared = dot(sum, example) - 1;
    usual.likeness += shared / Math.sqrt(Math.max(1, squares - 2 * shared - 1)) / own.length;
    usual.margin += (dot(margin, example) - (pulls.get(example) ?? 0)) / own.length;
  }
  const likeness = new Float32Array(size);
  for (const example of own) addTo(likeness, example, 1 / Math.sqrt(squares));
  return { margin, likeness, usual };
}
