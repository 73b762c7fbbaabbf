import { z } from 'zod';
import { AGENT_STATUSES, agentConfig } from '../../core/agents/agent-input.js';
import type { Agent, AgentVersion } from '../../core/agents/entities.js';
import type { Run } from '../../core/conversations/entities.js';
import { flowWarnings } from '../../engine/flow/validate.js';
import { RUN_PATHS, RUN_STATUSES } from '../../engine/turn-types.js';
import { HTTP_STATUS } from '../../platform/errors.js';
import { joinReplies } from '../../sdk/message.js';

// Each response's schema, for the OpenAPI document, beside the function that the compiler holds to it.

const problemShape = z.object({
  code: z.string().describe('The exact cause.'),
  params: z.record(z.string(), z.unknown()),
});
const issueShape = z.object({ path: z.string(), message: z.string() });

export const errorShape = z.object({
  error: z.object({
    code: z.enum(Object.keys(HTTP_STATUS)),
    message: z.string(),
    problem: problemShape,
    issues: z.array(issueShape.extend(problemShape.shape)),
  }),
});

export const agentShape = z.object({
  id: z.uuid(),
  slug: z.string(),
  name: z.string(),
  status: z.enum(AGENT_STATUSES),
  current_version: z.int().describe('The latest saved version: the draft.'),
  published_version: z.int().describe('The version that customers get.'),
  config: agentConfig.describe('The config of current_version.'),
  warnings: z
    .array(issueShape)
    .describe('What its flow may have but probably should not, such as an unreachable node.'),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});

export function agentJson(agent: Agent, draft: AgentVersion): z.infer<typeof agentShape> {
  return {
    id: agent.id,
    slug: agent.slug,
    name: agent.name,
    status: agent.status,
    current_version: agent.currentVersion,
    published_version: agent.publishedVersion,
    config: draft.config,
    warnings: draft.config.flow ? flowWarnings(draft.config.flow) : [],
    created_at: agent.createdAt.toISOString(),
    updated_at: agent.updatedAt.toISOString(),
  };
}

export const versionShape = z.object({
  version: z.int(),
  published: z.boolean().describe('Whether customers get this version now.'),
  author: z.string().describe('The name of the key that saved it, or "root".'),
  restored_from: z.int().nullable().describe('The version that a rollback copied.'),
  published_by: z.string().nullable(),
  published_at: z.iso.datetime().nullable(),
  created_at: z.iso.datetime(),
  shared_prompt: z.string().nullable().describe('The text of prompt_template, as it was when saved.'),
  ...agentConfig.shape,
});

export function versionJson(agent: Agent, version: AgentVersion): z.infer<typeof versionShape> {
  return {
    version: version.version,
    published: version.version === agent.publishedVersion,
    author: version.author,
    restored_from: version.restoredFrom ?? null,
    published_by: version.publishedBy ?? null,
    published_at: version.publishedAt?.toISOString() ?? null,
    created_at: version.createdAt.toISOString(),
    shared_prompt: version.sharedPrompt ?? null,
    ...version.config,
  };
}

export const answerShape = z.object({
  response: z.string().nullable().describe("The turn's replies as one text, or null when there is none."),
  replies: z.array(z.object({ text: z.string(), buttons: z.array(z.string()) })),
  session_id: z.uuid(),
  run_id: z.uuid(),
  path: z.enum(RUN_PATHS),
  status: z.enum(RUN_STATUSES),
  steps_used: z.int().describe('Rounds of tool calls.'),
  tokens: z.object({ input: z.int(), output: z.int() }),
  total_tokens: z.int(),
});

/** It may be passed on to a customer, so it holds no reason and no step. */
export function answerJson(run: Run): z.infer<typeof answerShape> {
  return {
    response: joinReplies(run.replies),
    replies: run.replies,
    session_id: run.sessionId,
    run_id: run.id,
    path: run.path,
    status: run.status,
    steps_used: run.stepsUsed,
    tokens: { input: run.inputTokens, output: run.outputTokens },
    total_tokens: run.inputTokens + run.outputTokens,
  };
}
