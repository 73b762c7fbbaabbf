import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { findAgent } from '../../core/agents/find-agent.js';
import type { Contact } from '../../core/contacts/entities.js';
import { contactIdOf } from '../../core/contacts/find-contact.js';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { Memory } from './entities.js';

/** Where an agent remembers both, it keeps the facts of both. Its next extraction brings them down to the limit. */
export async function mergeMemories(em: EntityManager, keep: Contact, merged: Contact): Promise<void> {
  const where = { tenantId: keep.tenantId, contactId: { $in: [keep.id, merged.id] } };
  const memories = await em.find(Memory, where, { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true });
  for (const memory of memories.filter(({ contactId }) => contactId === merged.id)) {
    const kept = memories.find((other) => other !== memory && other.agentId === memory.agentId);
    if (kept) {
      kept.facts = [...new Set([...kept.facts, ...memory.facts])];
      kept.bookmarks = [...kept.bookmarks, ...memory.bookmarks];
      em.remove(memory);
    } else memory.contactId = keep.id;
  }
}

/** The use cases that list and delete what agents remember. */
export class Memories {
  constructor(private readonly database: Database) {}

  async list(
    caller: Caller,
    filter: { agent?: string | null; contact?: string | null },
    page: PageRequest,
  ): Promise<Page<Memory>> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const where = {
      tenantId: caller.tenantId,
      hasFacts: true,
      ...(typeof filter.agent === 'string'
        ? { agentId: (await findAgent(em, caller, filter.agent)).id }
        : {}),
      ...(typeof filter.contact === 'string'
        ? { contactId: await contactIdOf(em, caller.tenantId, filter.contact) }
        : {}),
    };
    return findPage(em, Memory, where, page);
  }

  /** Deletes one fact, or with none named all of them. */
  async forget(caller: Caller, id: string, fact: string | null): Promise<Memory> {
    requireRole(caller, 'admin');
    return this.database.transaction(async (em) => {
      const where = { tenantId: caller.tenantId, id: idOrNothing(id) };
      const memory = await em.findOne(Memory, where, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (!memory) throw notFound('memory', id);
      if (fact !== null && !memory.facts.includes(fact)) throw notFound('remembered fact', fact);
      memory.facts = fact === null ? [] : memory.facts.filter((kept) => kept !== fact);
      return memory;
    });
  }
}
