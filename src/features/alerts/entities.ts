import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

/** The events that need a person. */
export const ALERT_TYPES = [
  'handoff.requested',
  'channel.failed',
  'calendar.failed',
  'integration.deactivated',
  'budget.reached',
] as const;
export type AlertType = (typeof ALERT_TYPES)[number];

/** Someone who is told of those events, by mail or in their own chat with one of the tenant's Telegram bots. */
export const AlertRecipient = defineEntity({
  name: 'AlertRecipient',
  tableName: 'alert_recipients',
  properties: (p) => ({
    ...tenantRow,
    name: p.text(),
    email: p.text().nullable(),
    channelId: p.uuid().nullable(),
    /** Null until they have opened `link`, which is then dropped. */
    chat: p.text().nullable(),
    link: p.text().nullable(),
    events: p.json<AlertType[]>(),
    language: p.text().$type<'en' | 'es'>(),
    /** Why the latest alert did not leave. */
    error: p.text().nullable(),
    problem: p.json<Problem>().nullable(),
    triedAt: p.datetime().nullable(),
  }),
});
export type AlertRecipient = InferEntity<typeof AlertRecipient>;
