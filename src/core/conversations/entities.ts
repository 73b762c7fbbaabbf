import { BigIntType, defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import type { FlowState } from '../../engine/flow/state.js';
import type { Step } from '../../engine/steps.js';
import type { Reason, RunPath, RunStatus } from '../../engine/turn-types.js';
import { tenantRow } from '../../platform/columns.js';
import type { Attachment, ExternalType, Reply } from '../../sdk/message.js';
import { type Problem, problem } from '../../sdk/problem.js';
import type { DeliveryStatus, OutgoingKind } from './outgoing.js';
import type { Refers } from './referred.js';

// The statements in `src/turns/sql` write these rows. The entities are how everything else reads them.

/** Who a conversation is with. Staff and admins' trials have their own, so no customer inherits their history. */
export type Audience = 'customer' | 'staff' | 'trial';

export const Conversation = defineEntity({
  name: 'Conversation',
  tableName: 'conversations',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    externalType: p.text().$type<ExternalType>(),
    externalRef: p.text(),
    audience: p.text().$type<Audience>(),
    sessionId: p.uuid().nullable(),
    /** The number of its latest message from a customer. */
    lastSeq: p.integer(),
    activeAt: p.datetime(),
    /** A group's name. */
    title: p.text().nullable(),
    /** A person has the conversation until then. The other three describe the latest handoff. */
    handoffUntil: p.datetime().nullable(),
    handoffAt: p.datetime().nullable(),
    handoffReason: p.text().nullable(),
    handoffOperator: p.text().nullable(),
  }),
});
export type Conversation = InferEntity<typeof Conversation>;

/** Whether a person has the conversation now, or is awaited, so that the agent is silent. */
export function isHandedOff({ handoffUntil }: Conversation): boolean {
  return Number(handoffUntil) > Date.now();
}

/** The handoff's reason with a code. A rule's is stored in a fixed form, and any other is a model's own words. */
export function handoffProblem({ handoffReason: reason }: Conversation): Problem | null {
  if (!reason) return null;
  const index = /^rules\[(\d+)\] matched\.$/.exec(reason)?.[1];
  return index ? problem('handoff_rule', reason, { index: Number(index) }) : problem('unspecified', reason);
}

/** A stretch of a conversation, with one history. A long silence ends it. */
export const Session = defineEntity({
  name: 'Session',
  tableName: 'sessions',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    conversationId: p.uuid(),
    /** Who wrote its first message. */
    contactId: p.uuid(),
    turnCount: p.integer(),
    /** By contact, so that in a group nobody gets another's variables. */
    flows: p.json<Record<string, FlowState>>(),
    lastMessageAt: p.datetime(),
  }),
});
export type Session = InferEntity<typeof Session>;

export const Message = defineEntity({
  name: 'Message',
  tableName: 'messages',
  properties: (p) => ({
    ...tenantRow,
    conversationId: p.uuid(),
    seq: p.integer(),
    contactId: p.uuid(),
    channelId: p.uuid().nullable(),
    dedupeKey: p.text().nullable(),
    text: p.text(),
    pressedButton: p.boolean(),
    attachments: p.json<Attachment[]>(),
    refers: p.json<Refers>().nullable(),
    throttled: p.boolean(),
    truncated: p.boolean(),
    /** The first message of the burst that it was answered with. */
    mergedInto: p.uuid().nullable(),
  }),
});
export type Message = InferEntity<typeof Message>;

/** The record of one turn. It has the id of the message that it answers, so no message can have two. */
export const Run = defineEntity({
  name: 'Run',
  tableName: 'runs',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    version: p.integer(),
    sessionId: p.uuid(),
    contactId: p.uuid(),
    audience: p.text().$type<Audience>(),
    path: p.text().$type<RunPath>(),
    status: p.text().$type<RunStatus>(),
    reasonCode: p.text().$type<Reason['code']>().nullable(),
    reason: p.text().nullable(),
    inputMessage: p.text(),
    replies: p.json<Reply[]>(),
    steps: p.json<Step[]>(),
    stepsUsed: p.integer(),
    inputTokens: p.type(new BigIntType('number')).$type<number>(),
    outputTokens: p.type(new BigIntType('number')).$type<number>(),
    durationMs: p.integer(),
  }),
});
export type Run = InferEntity<typeof Run>;

/** A message to a customer, with how far it has come. See `outgoing.ts`. */
export const Delivery = defineEntity({
  name: 'Delivery',
  tableName: 'outgoing',
  properties: (p) => ({
    /** Its id in the list of failures. Only those that are listed can be found by it. */
    id: p.uuid(),
    /** The run that wrote it, or else an id of its own. */
    sourceId: p.uuid().primary(),
    position: p.integer().primary(),
    tenantId: p.uuid(),
    conversationId: p.uuid(),
    contactId: p.uuid().nullable(),
    /** Null only for one that was sent: by the API, or outside a turn by an earlier release. */
    channelId: p.uuid(),
    kind: p.text().$type<OutgoingKind>(),
    reply: p.json<Reply>(),
    /** What the customer sees, where a template goes in the reply's place. */
    shown: p.json<Reply>().nullable(),
    status: p.text().$type<DeliveryStatus>(),
    /** It has failed, and nobody has sent it again or dismissed it. */
    unresolved: p.boolean(),
    /** What it is about has changed or gone since, so it must not be sent again. */
    withdrawn: p.boolean(),
    attempts: p.integer(),
    lastError: p.text().nullable(),
    lastProblem: p.json<Problem>().nullable(),
    /** When it was written, or when the service took it back. The list of failures is in this order. */
    createdAt: p.datetime().fieldName('listed_at'),
  }),
});
export type Delivery = InferEntity<typeof Delivery>;
