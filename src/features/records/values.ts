import { validate as isUuid } from 'uuid';
import { phoneDigits, phoneKey, tidyPhone } from '../../engine/phone.js';
import { fold, textKey } from '../../engine/text.js';
import { aboutValue } from '../../platform/about-value.js';
import { invalidInput } from '../../platform/errors.js';
import { isEmail } from '../../platform/input.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { readDate, readMoment } from './dates.js';
import type { Field, RecordData, Value } from './entity-input.js';
import { type Notation, ValueError } from './notation.js';
import { readNumber } from './numbers.js';

export const MAX_TEXT_LENGTH = 20_000;
/** The most characters of a value of any type but text. */
export const MAX_SHORT_LENGTH = 320;
const YES = new Set(['true', 'yes', 'y', 't', '1', 'si', 's', 'verdadero', 'x', '✓']);
const NO = new Set(['false', 'no', 'n', 'f', '0', 'falso']);

export function isBlank(given: unknown): boolean {
  return given === undefined || given === null || (typeof given === 'string' && given.trim() === '');
}

/** East Asian keyboards type full-width digits and letters. */
function toHalfWidth(text: string): string {
  return text.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC'));
}

/** The value to store for what a caller, a model or a cell gave. Throws a `ValueError`. */
export function readValue(field: Field, given: unknown, notation: Notation): Value {
  if (typeof given === 'object')
    throw new ValueError('not_one_value', 'must be one value, not a list or an object');
  const text = field.type === 'text' ? String(given).trim() : toHalfWidth(String(given).trim());
  const maximum = field.type === 'text' ? MAX_TEXT_LENGTH : MAX_SHORT_LENGTH;
  if (text.length > maximum)
    throw new ValueError('value_too_long', 'is over {maximum} characters; shorten it', { maximum });
  switch (field.type) {
    case 'text':
      return text.replace(/\r\n?/g, '\n');
    case 'number': {
      const number = typeof given === 'number' ? given : readNumber(text, notation);
      if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
      throw new ValueError(
        'number_too_large',
        'is too large to be kept exactly; use a text field for such codes',
      );
    }
    case 'boolean': {
      const word = text.startsWith('-') ? text : textKey(text);
      if (YES.has(word) || NO.has(word)) return YES.has(word);
      throw new ValueError('not_a_boolean', 'is neither true nor false');
    }
    case 'date':
      return readDate(text, notation);
    case 'datetime':
      return readMoment(text, notation);
    case 'email':
      if (isEmail(text)) return text;
      throw new ValueError('not_an_email', 'is not an email address; write it like ana@example.com');
    case 'phone':
      if (/^\d{5,20}$/.test(phoneDigits(text) ?? '')) return tidyPhone(text);
      throw new ValueError('not_a_phone', 'is not a phone number; write its digits, like +52 55 1234 5678');
    case 'select':
      return optionFor(field.options ?? [], text);
    case 'file':
      // An id or a name, which the store looks up.
      return String(given).trim();
    case 'relation':
      if (isUuid(text)) return text.toLowerCase();
      throw new ValueError('no_such_record', 'is not the id of a record of {entity}', {
        entity: field.entity ?? '',
      });
  }
}

const foldedOptions = new WeakMap<string[], Map<string, string>>();

function optionFor(options: string[], text: string): string {
  const byText =
    foldedOptions.get(options) ?? new Map(options.map((option) => [fold(toHalfWidth(option)).whole, option]));
  foldedOptions.set(options, byText);
  const { whole } = fold(text);
  // Only a sentence's punctuation is passed over, since A+ and A- are two options.
  const option = byText.get(whole) ?? byText.get(whole.replace(/^[¡¿]|[.!?]{1,3}$/g, ''));
  if (option !== undefined) return option;
  const more = options.length > 30 ? '…' : '';
  throw new ValueError('not_an_option', `is not one of: {options}${more}`, { options: options.slice(0, 30) });
}

/** Returns what `read` returns. If that throws a `ValueError` about `given`, it adds an issue and returns undefined. */
export function tryRead<Result>(
  issues: Issue[],
  path: string,
  given: unknown,
  read: () => Result,
): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    issues.push({ path, ...aboutValue(given, error.problem) });
    return undefined;
  }
}

/** Whether the field is compared, sorted and searched by its folded text. */
export function isFolded({ type }: Field): boolean {
  return type === 'text' || type === 'email' || type === 'phone' || type === 'select';
}

/** Text as it is compared: without case or accents, or for a phone number its key. */
export function foldedText({ type }: Field, text: string): string {
  return type === 'phone' ? phoneKey(text) : fold(text).whole;
}

/** A value in the form in which filters and unique fields compare it. */
export function comparable(field: Field, value: Value): Value {
  return isFolded(field) ? foldedText(field, String(value)) : value;
}

/** The issue for a name that is none of these fields. `shown` starts the message, where the path does not name it. */
export function unknownField(path: string, fields: Field[], shown?: string): Issue {
  const keys = fields.map(({ key }) => key);
  const issue = issueAt(path, 'not_a_field', 'is not a field; the fields are {keys}', { keys });
  return shown ? { ...issue, message: `${shown} ${issue.message}` } : issue;
}

interface Reading {
  /** Null for a new record. */
  before: RecordData | null;
  notation?: Notation;
  /** What the paths of issues start with. */
  prefix?: string;
}

/** A record's data after a write. A blank value clears its field, or takes the default in a new record. */
export function readData(
  fields: Field[],
  given: Record<string, unknown>,
  { before, notation = {}, prefix = '' }: Reading,
): RecordData {
  const known = new Set(fields.map(({ key }) => key));
  const issues = Object.keys(given)
    .filter((key) => !known.has(key))
    .slice(0, 20)
    .map((key) => unknownField(prefix + key.slice(0, 100), fields));
  const data = { ...before };
  for (const field of fields) {
    const { key } = field;
    if (before && given[key] === undefined) continue;
    const value = isBlank(given[key]) && !before ? field.default : given[key];
    delete data[key];
    if (isBlank(value)) {
      if (field.required) issues.push(issueAt(prefix + key, 'required', 'is required'));
      continue;
    }
    const read = tryRead(issues, prefix + key, value, () => readValue(field, value, notation));
    if (read !== undefined) data[key] = read;
  }
  if (issues.length > 0) throw invalidInput(issues);
  return data;
}

/** Every field in its order, with null where there is no value. */
export function completeData(fields: Field[], data: RecordData): Record<string, Value | null> {
  return Object.fromEntries(fields.map(({ key }) => [key, data[key] ?? null]));
}
