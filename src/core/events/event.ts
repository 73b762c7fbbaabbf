import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';

/** Everything that Turno tells of. */
export const EVENT_TYPES = [
  'message.received',
  'message.failed',
  'contact.created',
  'handoff.requested',
  'handoff.closed',
  'booking.created',
  'booking.moved',
  'booking.confirmed',
  'booking.cancelled',
  'record.created',
  'record.updated',
  'channel.failed',
  'calendar.failed',
  'integration.deactivated',
  'budget.reached',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** Something that happened in a tenant. It is stored only if something listened for its type. */
export const Event = defineEntity({
  name: 'Event',
  tableName: 'events',
  properties: (p) => ({
    ...tenantRow,
    /** `webhook.test` is what a webhook's test sends. */
    type: p.text().$type<EventType | 'webhook.test'>(),
    /** Whose data it holds, so that it goes when they are erased. */
    contactId: p.uuid().nullable(),
    /** In snake_case, as a webhook's receiver gets it. */
    data: p.json<Record<string, unknown>>(),
  }),
});
export type Event = InferEntity<typeof Event>;
