import type { Attachment, Reply } from '../sdk/message.js';
import type { CompiledAgent } from './agent.js';
import type { Customer } from './contact.js';
import type { Timeout } from './flow/compile.js';
import type { FlowState } from './flow/state.js';
import type { PastTurn } from './history.js';
import type { Image, Model, ToolSpec } from './model.js';
import type { References } from './references.js';
import type { ToolRequest, ToolStep, Trace, TranscriptStep } from './steps.js';
import type { Languages } from './texts.js';

/** What can answer a message. */
export const RUN_PATHS = ['rule', 'flow', 'llm', 'fallback', 'human'] as const;
export type RunPath = (typeof RUN_PATHS)[number];

export const RUN_STATUSES = ['success', 'error', 'timeout', 'max_steps'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

const REASON_CODES = [
  'no_text',
  'no_provider',
  'over_budget',
  'provider_error',
  'empty_answer',
  'tool_error',
  'timeout',
  'max_steps',
  'match_limit',
  'agent_inactive',
  'throttled',
  'internal',
  'set_aside',
  'no_answer',
  'reply_held',
] as const;

/** Why a turn did not end in an ordinary answer. It is for the admin, and never reaches the customer. */
export interface Reason {
  code: (typeof REASON_CODES)[number];
  message: string;
}

/** The state of one turn: the agent, the customer's message, and what has been done about it so far. */
export interface Turn extends Customer {
  agent: CompiledAgent;
  agentName: string;
  /** The engine changes the rest as it goes, so a turn that fails keeps what it has done. */
  message: {
    text: string;
    language: string | null;
    attachments: Attachment[];
    /** It was accepted before the last replies of the flow or of a proposal existed, so it is no yes to them. */
    early?: boolean;
  } & References;
  flow: FlowState;
  replies: Reply[];
  trace: Trace;
  /** Set when no message started the turn, but this edge. */
  timeout?: Timeout;
  /** Set by whatever tells the customer "I don't know". The run then has the reason `no_answer`. */
  unanswered?: boolean;
}

/** A model to ask, or the reason why there is none. */
export type ModelAccess =
  | {
      model: Model;
      /** Why every provider has just failed. Whatever can do without a model should, for now. */
      failing?: string;
    }
  | { model: null; reason: Reason & { code: 'no_provider' | 'over_budget' } };

/** All that the engine can do to the world. The first four are asked only when a turn needs them. */
export interface Ports {
  model(): Promise<ModelAccess>;
  /** The session's earlier turns, newest first. */
  history(): Promise<PastTurn[]>;
  tools(): Promise<ToolSpec[]>;
  /** The tools that can do nothing for this customer now, and are not worth their tokens. */
  idleTools?(): Promise<string[]>;
  /** Sections of the prompt about this customer. */
  background(): Promise<string[]>;
  /**
   * Runs a tool, and records its step together with the steps before it. A tool's failure is a step too.
   * It returns soon after the signal fires. With `proposing` it writes nothing, and the step has a `proposal`.
   */
  runTool(request: ToolRequest, options?: { proposing: boolean }): Promise<ToolStep>;
  /** Neither rejects: what cannot be had is a step with an error, or is left out. */
  transcribe(attachment: Attachment): Promise<TranscriptStep>;
  images(): Promise<Image[]>;
  now(): Date;
  /** Fires when the turn's time is up. */
  readonly signal: AbortSignal;
}

/** How a turn ended, and what the customer is to be sent. */
export interface Outcome {
  path: RunPath;
  status: RunStatus;
  replies: Reply[];
  reason?: Reason;
  /** A person has the conversation from here. */
  handoff?: { reason: string | null };
}

/** The customer's and the agent's languages in this turn. */
export function languagesOf({ agent, message }: Turn): Languages {
  return { customer: message.language, agent: agent.config.language };
}
