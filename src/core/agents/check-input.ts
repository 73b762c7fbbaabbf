import { z } from 'zod';
import { RUN_PATHS } from '../../engine/turn-types.js';
import { filledText, languageTag, NOT_BLANK } from '../../platform/input.js';
import { MAX_MESSAGE_LENGTH } from '../../sdk/message.js';

export const MAX_CHECK_TURNS = 20;

const expectation = z.strictObject({
  path: z.enum(RUN_PATHS).nullish().describe('What answers.'),
  node: filledText(100).nullish().describe("The flow's node that the turn ends at."),
  contains: z
    .union([filledText(1000), z.array(filledText(1000)).max(20)])
    .nullish()
    .describe('Text that the replies or their buttons hold, whatever the case and accents.'),
  tool: filledText(200).nullish().describe('A tool that the turn calls.'),
});

const turn = z
  .strictObject({
    message: z.string().trim().max(MAX_MESSAGE_LENGTH).default(''),
    timeout: z
      .boolean()
      .nullish()
      .describe('In place of a message: the customer stays silent until a timeout edge is taken.'),
    expect: expectation.nullish(),
  })
  .refine(({ message, timeout }) => timeout || message !== '', { path: ['message'], error: NOT_BLANK });

const check = z.strictObject({
  name: filledText(200),
  language: languageTag.nullish().describe("The customer's language."),
  turns: z.array(turn).min(1).max(MAX_CHECK_TURNS),
});

/** An agent's checks: example conversations, with what each turn must do. */
export const checks = z.array(check).max(50);

export type Check = z.infer<typeof check>;
/** What one turn of a check must do. What is left out may be anything. */
export type Expectation = z.infer<typeof expectation>;
