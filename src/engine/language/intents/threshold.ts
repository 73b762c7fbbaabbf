import type { Separation } from './svm.js';

// When an intent is taken. The numbers are set so that about one off-topic message in twenty passes, from one intent
// of 5 examples to 77 of 100. `test/bench/understanding/intents.mjs` measures that.

/** Among many intents the SVM is good at saying which, and bad at saying whether: some word always points to one. */
function trustInMargin(intentCount: number): number {
  return 0.57 * Math.min(1, 8 / intentCount);
}

/** How sure a message's scores make it that it has the intent. */
export function confidenceOf({ margin, likeness }: Separation['usual'], intentCount: number): number {
  return likeness + trustInMargin(intentCount) * margin;
}

/**
 * The confidence that an intent needs. One whose examples are much alike needs more than the floor, above all where
 * there are few other intents to claim the messages that lie near it.
 */
export function thresholdOf({ usual }: Separation, exampleCount: number, intentCount: number): number {
  const floor = 0.205 + 0.39 * trustInMargin(intentCount) + 0.42 / Math.max(5, exampleCount);
  return Math.max(floor, (0.72 - 0.065 * Math.log(intentCount)) * confidenceOf(usual, intentCount));
}
