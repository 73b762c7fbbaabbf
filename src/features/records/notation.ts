/** What settles text that can be read in more than one way. The names are those of the import's options. */
export interface Notation {
  decimal?: 'point' | 'comma';
  date_order?: 'dmy' | 'mdy';
  /** Of a time that has no offset. */
  timezone?: string;
  /** A year of two digits is one of the hundred from this one on. */
  earliest_year?: number;
}

/** A value that does not fit its field. The message follows the value, as in `"abc" is not a number`. */
export class ValueError extends Error {
  constructor(
    message: string,
    readonly settledBy?: keyof Notation,
  ) {
    super(message);
  }
}

/** A value as a message shows it. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing';
  return text.length > 80 ? `${text.slice(0, 80).toWellFormed()}…` : text;
}
