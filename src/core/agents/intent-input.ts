import { z } from 'zod';
import { filledText, zodIssue } from '../../platform/input.js';
import { problem } from '../../sdk/problem.js';

export const MAX_EXAMPLE_LENGTH = 1000;
/** Of all of an agent's examples together. It bounds the time and the memory that learning takes. */
const MAX_CHARACTERS = 1_000_000;

export const intentName = filledText(100);

const intent = z.strictObject({
  name: intentName,
  examples: z.array(filledText(MAX_EXAMPLE_LENGTH)).min(1).max(200),
});

/** An agent's intents, each with its own name. */
export const intents = z
  .array(intent)
  .max(200)
  .superRefine((list, context) => {
    const names = new Set<string>();
    let characters = 0;
    for (const [index, { name, examples }] of list.entries()) {
      if (names.has(name)) context.addIssue(zodIssue(problem('taken', 'is taken'), [index, 'name']));
      names.add(name);
      for (const example of examples) characters += example.length;
    }
    if (characters <= MAX_CHARACTERS) return;
    context.addIssue(
      zodIssue(
        problem('examples_too_long', 'must have at most {maximum} characters of examples in all', {
          maximum: MAX_CHARACTERS,
        }),
      ),
    );
  });
