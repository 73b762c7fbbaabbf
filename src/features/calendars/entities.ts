import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { Problem } from '../../sdk/problem.js';

export const CALENDAR_KINDS = ['ics', 'caldav', 'google'] as const;
export type CalendarKind = (typeof CALENDAR_KINDS)[number];

/** An outside calendar whose events make a resource busy. CalDAV's and Google's also get its bookings. */
export const Calendar = defineEntity({
  name: 'Calendar',
  tableName: 'calendars',
  properties: (p) => ({
    ...tenantRow,
    resourceId: p.uuid(),
    kind: p.text().$type<CalendarKind>(),
    /** What may be shown of it. An address is often its own password. */
    name: p.text(),
    /** Its `Account`, as JSON. */
    sealedAccount: p.text(),
    /** Why the latest sync failed. */
    error: p.text().nullable(),
    /** The error with its code. Read it through `storedProblem`. */
    problem: p.json<Problem>().nullable(),
    /** When the busy times that it has were read. */
    readAt: p.datetime(),
  }),
});
export type Calendar = InferEntity<typeof Calendar>;

/** The label that a calendar's account is encrypted under, so that it opens for no other row. */
export function accountOwner({ id, tenantId }: Pick<Calendar, 'id' | 'tenantId'>): string {
  return `calendar:${tenantId}:${id}`;
}
