import { z } from 'zod';
import type { Run } from '../../core/conversations/entities.js';
import { locationShape } from '../../engine/attached.js';
import { RUN_PATHS, RUN_STATUSES } from '../../engine/turn-types.js';
import { fileJson, fileShape } from '../../features/files/json.js';
import { HTTP_STATUS } from '../../platform/errors.js';
import { joinReplies } from '../../sdk/message.js';
import type { UseCases } from '../use-cases.js';

// Each response's schema, for the OpenAPI document, beside the function that the compiler holds to it.

const problemShape = z.object({
  code: z.string().describe('The exact cause.'),
  params: z.record(z.string(), z.unknown()),
});

export const errorShape = z.object({
  error: z.object({
    code: z.enum(Object.keys(HTTP_STATUS)),
    message: z.string(),
    problem: problemShape,
    issues: z.array(z.object({ path: z.string(), message: z.string(), ...problemShape.shape })),
  }),
});

export const answerShape = z.object({
  response: z.string().nullable().describe("The turn's replies as one text, or null when there is none."),
  replies: z.array(
    z.object({
      text: z.string(),
      buttons: z.array(z.string()),
      files: z
        .array(fileShape.pick({ id: true, name: true, mime_type: true, size: true, url: true }))
        .optional(),
      location: locationShape.optional(),
    }),
  ),
  session_id: z.uuid(),
  run_id: z.uuid(),
  path: z.enum(RUN_PATHS),
  status: z.enum(RUN_STATUSES),
  steps_used: z.int().describe('Rounds of tool calls.'),
  tokens: z.object({ input: z.int(), output: z.int() }),
  total_tokens: z.int(),
});

/** It may be passed on to a customer, so it holds no reason and no step. */
export async function answerJson(run: Run, use: UseCases): Promise<z.infer<typeof answerShape>> {
  const files = (await use.files.ofRun(run)).map((file) => fileJson(file, use.files));
  return {
    response: joinReplies(run.replies),
    replies: run.replies.map((reply) => ({
      ...reply,
      files: reply.files
        ?.flatMap((id) => files.find((file) => file.id === id) ?? [])
        .map(({ id, name, mime_type, size, url }) => ({ id, name, mime_type, size, url })),
    })),
    session_id: run.sessionId,
    run_id: run.id,
    path: run.path,
    status: run.status,
    steps_used: run.stepsUsed,
    tokens: { input: run.inputTokens, output: run.outputTokens },
    total_tokens: run.inputTokens + run.outputTokens,
  };
}
