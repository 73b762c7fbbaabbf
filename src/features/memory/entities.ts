import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../platform/columns.js';

/** What one agent remembers of one contact. */
export const Memory = defineEntity({
  name: 'Memory',
  tableName: 'memories',
  properties: (p) => ({
    ...tenantRow,
    agentId: p.uuid(),
    contactId: p.uuid(),
    facts: p.json<string[]>(),
    hasFacts: p
      .boolean()
      .formula((table) => `(jsonb_array_length(${table}.facts) > 0)`)
      .lazy()
      .persist(false),
    /** How far each recent session was read. No turn is read again, so a deleted fact stays deleted. */
    bookmarks: p.json<{ sessionId: string; readUntil: string }[]>(),
    /** An extraction that began before another change fails, and is done anew. */
    revision: p.integer().version().default(1),
    updatedAt,
  }),
});
export type Memory = InferEntity<typeof Memory>;
