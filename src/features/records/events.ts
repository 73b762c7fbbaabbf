import type { EntityManager } from '@mikro-orm/postgresql';
import type { EventLog, NewEvent } from '../../core/events/event-log.js';
import type { Entity } from './entities.js';
import { recordJson } from './json.js';
import { inBatches, type RecordWrite } from './store.js';

/** Raises an event for each of these writes, in the transaction that saved them. */
export async function raiseRecordEvents(
  eventLog: EventLog,
  em: EntityManager,
  { tenantId, slug }: Entity,
  writes: RecordWrite[],
): Promise<void> {
  if (!(await eventLog.isHeard(em, tenantId, ['record.created', 'record.updated']))) return;
  const eventOf = (write: RecordWrite): NewEvent => ({
    tenantId,
    type: write.before ? 'record.updated' : 'record.created',
    contactId: write.contactId,
    data: { entity: slug, ...recordJson(write), previous: write.before },
  });
  for (const batch of inBatches(writes)) await eventLog.raise(em, ...batch.map(eventOf));
}
