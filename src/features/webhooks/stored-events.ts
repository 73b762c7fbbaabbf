import type { ContactData } from '../../core/contacts/contact-data.js';
import { Event } from '../../core/events/event.js';
import type { Database } from '../../platform/database.js';

const KEEP_DAYS = 30;
/** Small statements, so that turns get the embedded database's one connection in between. */
const AT_A_TIME = 500;

/** Deletes the events of every tenant that are too old to be replayed, with their deliveries. */
export async function forgetOldEvents(database: Database, signal: AbortSignal): Promise<void> {
  const sweep = `delete from events where id in (
    select id from events where created_at < now() - interval '${KEEP_DAYS} days' limit ${AT_A_TIME}) returning 1`;
  let found = AT_A_TIME;
  while (found === AT_A_TIME && !signal.aborted) found = (await database.query(sweep)).length;
}

/** The events about a contact. */
export const eventsOfContact: ContactData = {
  async exportFor(em, { tenantId, id }) {
    const events = await em.find(Event, { tenantId, contactId: id }, { orderBy: { createdAt: 'asc' } });
    return { events: events.map(({ type, data, createdAt }) => ({ type, data, created_at: createdAt })) };
  },
  async eraseFor(em, { tenantId, id }) {
    await em.nativeDelete(Event, { tenantId, contactId: id });
  },
  async mergeInto(em, keep, { tenantId, id }) {
    await em.nativeUpdate(Event, { tenantId, contactId: id }, { contactId: keep.id });
  },
};
