import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { Reply } from '../../sdk/message.js';
import type { Problem } from '../../sdk/problem.js';

/** How a choice reached Turno. With `flow`, `message` and `service` it came from the customer's own hand. */
export type ConsentVia = 'staff' | 'import' | 'flow' | 'message' | 'service' | 'merge';

/** One time that a contact agreed to broadcasts, or withdrew. The latest stands. */
export const ConsentEntry = defineEntity({
  name: 'ConsentEntry',
  tableName: 'consent_log',
  properties: (p) => ({
    ...tenantRow,
    contactId: p.uuid(),
    granted: p.boolean(),
    via: p.text().$type<ConsentVia>(),
    /** What they agreed to, or how they withdrew: the staff's words, a flow's question or the customer's message. */
    source: p.text(),
    /** Who of the staff recorded it. */
    author: p.text().nullable(),
  }),
});
export type ConsentEntry = InferEntity<typeof ConsentEntry>;

export type BroadcastStatus = 'draft' | 'scheduled' | 'sending' | 'paused' | 'done' | 'cancelled';

/** One message for all who have agreed, or for those of them who have a tag. */
export const Broadcast = defineEntity({
  name: 'Broadcast',
  tableName: 'broadcasts',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    name: p.text(),
    tags: p.json<string[]>(),
    /** With its placeholders. */
    reply: p.json<Reply>(),
    status: p.text().$type<BroadcastStatus>(),
    /** Its recipients are listed in the order of their ids. This is the last so far, and `listed` says that all are. */
    listedThrough: p.uuid().nullable(),
    listed: p.boolean(),
    /** Why it waits, or why Turno paused it. */
    hold: p.json<Problem>().nullable(),
    startsAt: p.datetime().nullable(),
    endedAt: p.datetime().nullable(),
  }),
});
export type Broadcast = InferEntity<typeof Broadcast>;
