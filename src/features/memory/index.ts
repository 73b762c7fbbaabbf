import type { Feature } from '../../core/feature.js';
import { Memory } from './entities.js';
import { MEMORY_JOB, MemoryExtractor } from './extractor.js';
import { Memories, mergeMemories } from './memories.js';

/** What an agent remembers of a contact from one session to the next. */
export const memory = {
  tables: [Memory],
  start({ database, models }) {
    const extractor = new MemoryExtractor(database, models);
    return {
      use: { memories: new Memories(database) },
      turnHooks: extractor,
      jobs: { [MEMORY_JOB]: (job) => extractor.extract(job) },
      contactData: {
        async exportFor(em, { tenantId, id: contactId }) {
          const memories = await em.find(Memory, { tenantId, contactId });
          return { memories: memories.map(({ agentId, facts }) => ({ agent_id: agentId, facts })) };
        },
        mergeInto: mergeMemories,
        async eraseFor(em, { tenantId, id: contactId }) {
          await em.nativeDelete(Memory, { tenantId, contactId });
          await database.query(
            'delete from jobs where tenant_id = $1 and kind = $2 and key like $3',
            [tenantId, MEMORY_JOB, `% ${contactId}`],
            em,
          );
        },
      },
    };
  },
} satisfies Feature;
