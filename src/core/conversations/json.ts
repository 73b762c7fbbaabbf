import type { Tokens } from '../../engine/model.js';
import type { Step } from '../../engine/steps.js';
import { joinReplies } from '../../sdk/message.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { type Conversation, type Delivery, isHandedOff, type Run } from './entities.js';
import type { TranscriptEntry } from './transcript.js';

/** A step as admins see it. A model's reasoning is left out. */
export interface StepJson {
  type: Exclude<Step['type'], 'model_check' | 'claim_check'>;
  node?: string;
  reason?: string;
  problem?: Problem;
  duration_ms?: number;
  rule_index?: number;
  model?: string;
  text?: string;
  tokens?: Tokens;
  tool?: string;
  arguments?: unknown;
  result?: unknown;
  ok?: boolean;
  warning?: string;
  error?: string;
}

const PROPOSED = problem('only_proposed', "Not done: it is a proposal, which needs the customer's yes.");

export function stepsJson(steps: Step[]): StepJson[] {
  return steps.flatMap(stepJson);
}

function stepJson(step: Step): StepJson | [] {
  switch (step.type) {
    case 'model_check':
      return [];
    case 'claim_check':
      return step.held
        ? { type: 'warning', warning: step.held.problem.message, problem: step.held.problem }
        : [];
    case 'transcript':
      return {
        type: 'transcript',
        text: step.text,
        ok: step.error === undefined,
        error: step.error,
        duration_ms: step.durationMs,
      };
    case 'node':
      return { ...step, problem: step.problem && { ...step.problem, message: step.reason } };
    case 'warning': {
      const { type, node, message, problem } = step;
      return { type, node, warning: message, problem: problem && { ...problem, message } };
    }
    case 'rule':
      return { type: 'rule', rule_index: step.index };
    case 'model': {
      const { type, model, text, tokens, warning, error, durationMs } = step;
      return {
        type,
        model: model || undefined,
        text,
        tokens,
        ok: error === undefined,
        warning,
        error,
        duration_ms: durationMs,
      };
    }
    case 'tool': {
      const { type, name, input, result, ok, detail, durationMs } = step;
      if (step.proposal)
        return {
          type,
          tool: name,
          arguments: input,
          result,
          warning: PROPOSED.message,
          problem: PROPOSED,
          duration_ms: durationMs,
        };
      return { type, tool: name, arguments: input, result, ok, error: detail, duration_ms: durationMs };
    }
  }
}

export type RunJson = ReturnType<typeof runJson>;

/** A run as admins see it, with its reason and steps. */
export function runJson(run: Run) {
  return {
    id: run.id,
    agent_id: run.agentId,
    session_id: run.sessionId,
    version: run.version,
    path: run.path,
    status: run.status,
    reason: run.reason ?? null,
    steps_used: run.stepsUsed,
    tokens: { input: run.inputTokens, output: run.outputTokens },
    input_message: run.inputMessage,
    output_message: joinReplies(run.replies),
    steps: stepsJson(run.steps),
    duration_ms: run.durationMs,
    created_at: run.createdAt.toISOString(),
  };
}

export function conversationJson(row: Conversation) {
  const { handoffAt: since, handoffUntil: until, handoffReason: reason, handoffOperator: operator } = row;
  return {
    id: row.id,
    agent_id: row.agentId,
    external_type: row.externalType,
    external_ref: row.externalRef,
    session_id: row.sessionId ?? null,
    handoff: isHandedOff(row) ? { since, until, reason, operator } : null,
    created_at: row.createdAt,
  };
}

export function deliveryJson({
  id,
  conversationId,
  contactId,
  reply,
  shown,
  status,
  lastError,
  createdAt,
}: Delivery) {
  return {
    id,
    conversation_id: conversationId,
    contact_id: contactId ?? null,
    text: (shown ?? reply).text,
    delivery: { status, reason: lastError ?? null },
    created_at: createdAt,
  };
}

export function transcriptEntryJson(entry: TranscriptEntry) {
  const { id, from, author, text, buttons, attachments, location, delivery, about, quoted, edits, referral } =
    entry;
  return {
    id,
    from,
    author,
    text,
    buttons,
    attachments,
    // Most entries have none of these, and a long transcript should not say so each time.
    file_names: entry.fileNames.length > 0 ? entry.fileNames : undefined,
    files: entry.files.length > 0 ? entry.files : undefined,
    location: location ?? undefined,
    delivery: delivery ? { status: delivery.status, reason: delivery.reason } : undefined,
    service_id: entry.serviceId ?? undefined,
    about: about ?? undefined,
    quoted: quoted ?? undefined,
    edits: edits ?? undefined,
    referral: referral ?? undefined,
    created_at: entry.createdAt,
  };
}
