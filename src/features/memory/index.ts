import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds, Recollection } from '../../core/feature.js';
import { Memory } from './entities.js';
import { Memories } from './memories.js';
import { REMEMBER, Remembering } from './remembering.js';

export const MEMORY_TABLES: EntitySchema[] = [Memory];

export interface MemoryUseCases {
  memories: Memories;
}

export function memoryFeature({
  database,
  jobs,
  models,
}: FeatureNeeds): Feature<MemoryUseCases> & { recollection: Recollection } {
  const remembering = new Remembering(database, models);
  jobs.handle(REMEMBER, (job) => remembering.extract(job));
  return {
    use: { memories: new Memories(database) },
    recollection: remembering,
    contactData: {
      async exportFor(em, { tenantId, id: contactId }) {
        const memories = await em.find(Memory, { tenantId, contactId });
        return { memories: memories.map(({ agentId, facts }) => ({ agent_id: agentId, facts })) };
      },
      async eraseFor(em, { tenantId, id: contactId }) {
        await em.nativeDelete(Memory, { tenantId, contactId });
        await database.query(
          'delete from jobs where tenant_id = $1 and kind = $2 and key like $3',
          [tenantId, REMEMBER, `% ${contactId}`],
          em,
        );
      },
    },
  };
}
