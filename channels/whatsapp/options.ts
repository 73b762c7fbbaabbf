import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Problem, problem } from '../../src/sdk/problem.js';

const MAX_AGE_MINUTES = 7 * 24 * 60;

/** A text that fits the pattern. `parseInput` reports `found` for one that does not. */
const shaped = (pattern: RegExp, found: Problem): z.ZodString =>
  z.string().refine((text) => pattern.test(text), { error: found.message, params: { found } });

/** What an admin chooses when connecting. Parsing its result again changes nothing. */
export const whatsappOptions = z.object({
  phone_number: z
    .string()
    .transform((typed) => typed.replace(/[\s().-]/g, '').replace(/^\+/, ''))
    .pipe(
      shaped(
        /^[1-9]\d{6,14}$/,
        problem('bad_phone_number', 'give the whole number with its country code, as +34 600 123 456'),
      ),
    )
    .nullish(),
  // Dedupe keys are kept for a week, so an older message could be answered twice.
  max_age_minutes: z
    .int()
    .min(1)
    .max(MAX_AGE_MINUTES)
    .nullish()
    .transform((minutes) => minutes ?? 24 * 60),
  web_version: shaped(
    /^\d{1,4}\.\d{1,6}\.\d{1,12}$/,
    problem('bad_web_version', 'give three numbers with dots between them, as 2.3000.1043857760'),
  ).nullish(),
  /** New with each connecting, which is how an admin restarts a channel that has halted. */
  attempt: z.string().default(randomUUID),
});

export type Options = z.output<typeof whatsappOptions>;
