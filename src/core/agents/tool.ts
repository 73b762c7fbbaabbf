import type { EntityManager } from '@mikro-orm/postgresql';
import type { z } from 'zod';
import type { Catalogue } from '../../engine/language/reading.js';
import type { ProposedWrite, ToolStep } from '../../engine/steps.js';
import type { Issue } from '../../sdk/problem.js';
import type { AgentConfig } from './agent-input.js';

/** Who a tool acts for. The server sets it, and nothing that a model passes can change it. */
export interface ToolContext {
  tenantId: string;
  agentId: string;
  contactId: string;
  conversationId: string;
  /** The channel that the message came by. Null for the API, which cannot be written to unasked. */
  channelId: string | null;
  /** The turn may see every row, not only the contact's. */
  staff: boolean;
  /** A model calls on a message that only agrees, straight after a reminder. That is no yes to an earlier question. */
  acknowledgesNotice?: boolean;
  /** The calls that the model has already made in this turn. Empty when it is not a model that calls. */
  earlierCalls?: ToolStep[];
  /** The write will be taken back, and must give a `proposal`. */
  proposing?: boolean;
  /** For receipts and labels. */
  language: 'en' | 'es';
  /** The agent's. */
  timezone: string;
  /** The same when a turn is run again after a crash. */
  idempotencyKey: string;
  signal: AbortSignal;
}

export interface ToolOutput {
  result: unknown;
  /** For a write: what was done, in a sentence for the customer. */
  receipt?: string;
  /** When the context is `proposing`: what the customer is asked to agree to. */
  proposal?: ProposedWrite;
}

interface ToolBase<Input> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The JSON Schema that a model is shown, where it cannot be made from `input`. */
  parameters?: Record<string, unknown>;
  /** What a model is shown of `input` in a customer's turn, where that is less. */
  customerInput?: z.ZodType;
  /** A flow's nodes and the engine can call it, but no model is told of it. */
  hidden?: boolean;
}

/**
 * A tool that works on Turno's database. It runs in the transaction that records its step, so it writes once or not
 * at all.
 */
export interface DatabaseTool<Input = unknown> extends ToolBase<Input> {
  reaches: 'database';
  run(input: Input, context: ToolContext, em: EntityManager): Promise<ToolOutput>;
}

/**
 * A tool that calls another system, with no transaction open. A crash can make it run again, with the same input and
 * idempotency key.
 */
export interface OutsideTool<Input = unknown> extends ToolBase<Input> {
  reaches: 'outside';
  /** It changes nothing anywhere, so a check may really call it. */
  harmless?: boolean;
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

/**
 * Something that an agent can call. A `TurnoError` that it throws is shown to the model, so that it can correct its
 * call; no other error is.
 */
export type Tool = DatabaseTool | OutsideTool;

/** How a feature gives tools to agents. Its methods may be called inside a transaction, and use `em` alone. */
export interface ToolSource {
  /** Always in the same order. The result is kept until the tenant's revision is raised. */
  tools(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Tool[]>;
  /** The tools that a config may name, where those are more than the ones that work right now. */
  names?(em: EntityManager, tenantId: string, config: AgentConfig): Promise<string[]>;
  /** The names of those that can do nothing now, for customers or for staff. It is asked in each turn of a model. */
  idle?(tenantId: string, config: AgentConfig, staff: boolean): Promise<string[]>;
  /** The resources and services that its tools know, for the reader to find in a message. */
  catalogue?(em: EntityManager, tenantId: string): Promise<Catalogue>;
  /** What is wrong with the feature's part of a config that is about to be saved. */
  check?(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Issue[]>;
}
