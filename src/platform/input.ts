import { z } from 'zod';
import { storableJson } from '../sdk/storable.js';
import { type Issue, invalidInput, messageOf, TurnoError } from './errors.js';

const MAX_ISSUES = 200;

/** Checks a caller's input, and reports every fault with its path. */
export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const checked = checkInput(schema, input);
  if (!checked.success) throw invalidInput(checked.issues);
  return checked.data;
}

export function checkInput<Output>(
  schema: z.ZodType<Output>,
  input: unknown,
): z.ZodSafeParseResult<Output> & { issues: Issue[] } {
  let storable: unknown;
  try {
    storable = storableJson(input);
  } catch (error) {
    throw new TurnoError('too_large', messageOf(error));
  }
  const result = schema.safeParse(storable, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  const issues = (result.error?.issues ?? []).flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({ path: [...issue.path, key], message: 'is not a known field' }));
    }
    const message = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue).message : issue.message;
    return [{ path: issue.path, message }];
  });
  return {
    ...result,
    issues: issues
      .slice(0, MAX_ISSUES)
      .map(({ path, message }) => ({ path: z.core.toDotPath(path), message })),
  };
}

export function filledText(maxLength: number): z.ZodString {
  return z.string().trim().min(1, 'must not be blank').max(maxLength);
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
  .regex(/^[a-z]{2,3}([-_][a-z0-9]{2,8}){0,3}$/i, 'must be a language tag such as "es" or "es-MX"');

export const timeZone = z
  .string()
  .refine(
    (zone) => succeeds(() => new Intl.DateTimeFormat('en', { timeZone: zone })),
    'must be a time zone such as "America/Mexico_City"',
  );

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with https:// or http://' })
  .max(2000)
  .transform((url) => url.replace(/\/+$/, ''));
