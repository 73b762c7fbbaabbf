import { type Problem, problem, type Worded } from '../../sdk/problem.js';

/** How numbers and dates are written, for text that can be read in several ways. Named as the CSV import options. */
export interface Notation {
  decimal?: 'point' | 'comma';
  date_order?: 'dmy' | 'mdy';
  /** Of a time that has no offset. */
  timezone?: string;
  /** A year of two digits is one of the hundred from this one on. */
  earliest_year?: number;
}

/** A value that does not fit its field. The message is written to follow the value, as in `is not a number`. */
export class ValueError<Text extends string> extends Error {
  readonly problem: Problem;

  constructor(...worded: Worded<Text>) {
    const found = problem<Text>(...worded);
    super(found.message);
    this.problem = found;
  }
}
