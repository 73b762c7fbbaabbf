import { TurnFailure } from './failure.js';
import { Pace, type Work } from './pace.js';
import { type FoldedText, fold } from './text.js';

/** The work that one turn may spend on matching. A step is about one instruction of a regex on one character. */
export const MAX_STEPS = 50_000_000;
const STEPS_BETWEEN_PAUSES = 20_000;
const FOLD_STEPS_A_CHARACTER = 4;
/** A turn that has matched no more than this gives its answer even when its time is up. */
const CHEAP_STEPS = 1_000_000;

/**
 * What one turn may spend on comparing text with an admin's patterns. It counts work and not time, so that a resumed
 * turn decides as it did before, and a busy machine fails nobody.
 */
export class MatchBudget {
  spent = 0;
  /** The index of the rule that is being tried, or words for another place. The admin is told it. */
  place: number | string = 'a pattern';
  private pausedAt = 0;
  private last: { text: string; folded: FoldedText } | undefined;
  private readonly pace: Pace;

  /** `turn.signal` is made when it is first read, so it is read here only once the matching has become costly. */
  constructor(
    message = '',
    private readonly turn?: { signal: AbortSignal },
  ) {
    this.pace = new Pace(message.length / 1000);
  }

  /** Does the work in slices. It rejects with a `TurnFailure` once the budget or the turn's time is used up. */
  run<Result>(work: Work<Result>): Promise<Result> {
    return this.pace.run(work);
  }

  /** Throws once the budget is used up. */
  charge(steps: number): void {
    this.spent += Math.ceil(steps);
    if (this.spent > MAX_STEPS) {
      throw new TurnFailure(
        'match_limit',
        `Matching this message passed its limit of work at ${this.placeName}. Use smaller repeat counts or fewer patterns, there and before it.`,
      );
    }
  }

  /** Charges the steps, and is true when the caller should yield. */
  spend(steps = 0): boolean {
    this.charge(steps);
    if (this.spent - this.pausedAt < STEPS_BETWEEN_PAUSES) return false;
    if (this.spent > CHEAP_STEPS && this.turn?.signal.aborted)
      throw new TurnFailure('timeout', `The turn reached its time limit while matching ${this.placeName}.`);
    this.pausedAt = this.spent;
    return true;
  }

  private get placeName(): string {
    return typeof this.place === 'number' ? `rules[${this.place}]` : this.place;
  }

  /** Many conditions in a row read the same text, so the last one is kept. */
  *fold(text: string): Work<FoldedText> {
    if (this.last?.text === text) return this.last.folded;
    const folded = fold(text);
    this.last = { text, folded };
    if (this.spend(30 + text.length * FOLD_STEPS_A_CHARACTER)) yield;
    return folded;
  }
}

/** Whether the error says that a `MatchBudget` is used up. */
export function isOverBudget(error: unknown): error is TurnFailure {
  return error instanceof TurnFailure && error.code === 'match_limit';
}
