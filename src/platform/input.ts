import { z } from 'zod';
import { invalidInput, TurnoError } from './errors.js';

const MAX_JSON_DEPTH = 32;
const MAX_ISSUES = 200;

/** PostgreSQL refuses NUL in any text, and half of a surrogate pair in JSON. */
export function storableText(text: string): string {
  return text.replaceAll('\0', '').toWellFormed();
}

export function storableJson(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return storableText(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (depth >= MAX_JSON_DEPTH) {
    throw new TurnoError('too_large', `The input is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  }
  if (Array.isArray(value)) return value.map((item) => storableJson(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [storableText(key), storableJson(item, depth + 1)]),
  );
}

/** Checks a caller's input, and reports every fault with its path. */
export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const result = schema.safeParse(storableJson(input), {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({ path: [...issue.path, key], message: 'is not a known field' }));
    }
    const message = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue).message : issue.message;
    return [{ path: issue.path, message }];
  });
  throw invalidInput(
    issues.slice(0, MAX_ISSUES).map(({ path, message }) => ({ path: z.core.toDotPath(path), message })),
  );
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
