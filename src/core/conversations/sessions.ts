import { z } from 'zod';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';
import { ofAgent } from '../agents/find-agent.js';
import { contactIdOf } from '../contacts/find-contact.js';
import { Conversation, Message, Session } from './entities.js';

const sessionFilter = z.object({ agent: z.string().nullish(), contact: z.string().nullish() });
const messageFilter = z.object({
  contact: z.string().nullish(),
  throttled: z.boolean().nullish(),
  truncated: z.boolean().nullish(),
});

/** Reads a tenant's sessions and messages. */
export class Sessions {
  constructor(private readonly database: Database) {}

  async get(caller: Caller, id: string): Promise<Session> {
    const [session] = await this.byIds(caller, [idOrNothing(id)]);
    if (!session) throw notFound('session', id);
    return session;
  }

  async list(caller: Caller, filter: Input<typeof sessionFilter>, page: PageRequest): Promise<Page<Session>> {
    requireRole(caller, 'operator');
    const { agent, contact } = parseInput(sessionFilter, filter);
    const em = this.database.em();
    const where = {
      tenantId: caller.tenantId,
      ...(await ofAgent(em, caller, agent)),
      ...(typeof contact === 'string' ? { contactId: await contactIdOf(em, caller.tenantId, contact) } : {}),
    };
    return findPage(em, Session, where, page);
  }

  async messages(
    caller: Caller,
    filter: Input<typeof messageFilter>,
    page: PageRequest,
  ): Promise<Page<Message>> {
    requireRole(caller, 'operator');
    const { contact, throttled, truncated } = parseInput(messageFilter, filter);
    const em = this.database.em();
    const where = {
      tenantId: caller.tenantId,
      ...(typeof contact === 'string' ? { contactId: await contactIdOf(em, caller.tenantId, contact) } : {}),
      ...(typeof throttled === 'boolean' ? { throttled } : {}),
      ...(typeof truncated === 'boolean' ? { truncated } : {}),
    };
    return findPage(em, Message, where, page);
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<Session[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Session, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async conversationsByIds(caller: Caller, ids: readonly string[]): Promise<Conversation[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Conversation, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }
}
