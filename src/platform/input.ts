import { z } from 'zod';
import { type Issue, type Params, type Problem, problem, problemSaying, says } from '../sdk/problem.js';
import { storableJson } from '../sdk/storable.js';
import { invalidInput, messageOf, refusal } from './errors.js';

const MAX_ISSUES = 200;

/** The keys of Zod's own issues that say which rule was broken. */
const ZOD_PARAMS = ['origin', 'minimum', 'maximum', 'inclusive', 'expected', 'values', 'format'];

/**
 * What a use case takes: a schema's input, which the compiler checks and the use case then parses. GraphQL lets a
 * caller send null for whatever they may leave out, so the type does too, and the schema decides.
 */
export type Input<Schema extends z.ZodType> = Nullable<z.input<Schema>>;
type Nullable<Value> = Value extends Date | Uint8Array
  ? Value
  : Value extends readonly (infer Item)[]
    ? readonly Nullable<Item>[]
    : Value extends object
      ? { [Key in keyof Value]: Nullable<Value[Key]> | (undefined extends Value[Key] ? null : never) }
      : Value;

export { says };

/** For `context.addIssue` in a refinement, where the problem depends on the value. */
export function zodIssue(
  found: Problem,
  path: PropertyKey[] = [],
): { code: 'custom'; message: string; path: PropertyKey[]; params: { found: Problem } } {
  return { code: 'custom', message: found.message, path, params: { found } };
}

const REQUIRED = says('required', 'is required');

function problemOf(issue: z.core.$ZodIssue): Problem {
  const { code, message } = issue;
  if (issue.code === 'invalid_key' && issue.issues[0]) return problemOf(issue.issues[0]);
  const params: Params = Object.fromEntries(
    Object.entries(issue).filter(([key]) => ZOD_PARAMS.includes(key)),
  );
  return (
    (issue.code === 'custom' && issue.params?.found) || problemSaying(message) || { code, params, message }
  );
}

/** Checks a caller's input, and reports every fault with its path. */
export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const checked = checkInput(schema, input);
  if (!checked.success) throw invalidInput(checked.issues);
  return checked.data;
}

/** As `parseInput`, but gives the issues and does not throw them. */
export function checkInput<Output>(
  schema: z.ZodType<Output>,
  input: unknown,
): z.ZodSafeParseResult<Output> & { issues: Issue[] } {
  let storable: unknown;
  try {
    storable = storableJson(input);
  } catch (error) {
    throw refusal('too_large', 'too_deep', '{cause}', { cause: messageOf(error) });
  }
  const result = schema.safeParse(storable, {
    error: (issue) => (issue.input === undefined ? REQUIRED : undefined),
  });
  const issues = (result.error?.issues ?? []).flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({
          ...problem('unknown_field', 'is not a known field'),
          path: [...issue.path, key],
        }))
      : [{ ...problemOf(issue), path: issue.path }],
  );
  return {
    ...result,
    issues: issues.slice(0, MAX_ISSUES).map((issue) => ({ ...issue, path: z.core.toDotPath(issue.path) })),
  };
}

export const NOT_BLANK = says('blank', 'must not be blank');

/** A text that is trimmed, and not empty then. */
export function filledText(maxLength: number): z.ZodString {
  return z.string().trim().min(1, NOT_BLANK).max(maxLength);
}

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

export const languageTag = z
  .string()
  .regex(
    /^[a-z]{2,3}([-_][a-z0-9]{2,8}){0,3}$/i,
    says('bad_language', 'must be a language tag such as "es" or "es-MX"'),
  );

export function isEmail(text: string): boolean {
  return z.regexes.unicodeEmail.test(text) && /@[^.].*\.[\p{L}\p{N}-]{2,}$/u.test(text);
}

export const timeZone = z
  .string()
  .refine(
    (zone) => succeeds(() => new Intl.DateTimeFormat('en', { timeZone: zone })),
    says('bad_time_zone', 'must be a time zone such as "America/Mexico_City"'),
  );

export const httpUrl = z
  .url({ protocol: /^https?$/, error: says('bad_url', 'must be a URL that starts with https:// or http://') })
  .max(2000)
  .transform((url) => url.replace(/\/+$/, ''));
