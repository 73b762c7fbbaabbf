import { z } from 'zod';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { EXTERNAL_TYPES } from '../../sdk/message.js';
import { type Caller, requireRole } from '../access/caller.js';
import { ofAgent } from '../agents/find-agent.js';
import { Contact, Conversation, Message, Session } from './entities.js';

const idFilter = z.string().transform(idOrNothing).nullish();
const sessionFilter = z.object({ agent: z.string().nullish(), contact: idFilter });
const contactFilter = z.object({
  externalType: z.enum(EXTERNAL_TYPES).nullish(),
  sender: z.string().nullish(),
});
const messageFilter = z.object({
  contact: idFilter,
  throttled: z.boolean().nullish(),
  truncated: z.boolean().nullish(),
});

/** Reads a tenant's sessions, contacts and messages. */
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
      ...(contact ? { contactId: contact } : {}),
    };
    return findPage(em, Session, where, page);
  }

  async contact(caller: Caller, id: string): Promise<Contact> {
    const [contact] = await this.contactsByIds(caller, [idOrNothing(id)]);
    if (!contact) throw notFound('contact', id);
    return contact;
  }

  async contacts(
    caller: Caller,
    filter: Input<typeof contactFilter>,
    page: PageRequest,
  ): Promise<Page<Contact>> {
    requireRole(caller, 'operator');
    const { externalType, sender } = parseInput(contactFilter, filter);
    const where = {
      tenantId: caller.tenantId,
      // Naming every type lets a search by sender use the index.
      externalType: { $in: externalType ? [externalType] : [...EXTERNAL_TYPES] },
      ...(typeof sender === 'string' ? { sender } : {}),
    };
    return findPage(this.database.em(), Contact, where, page);
  }

  async messages(
    caller: Caller,
    filter: Input<typeof messageFilter>,
    page: PageRequest,
  ): Promise<Page<Message>> {
    requireRole(caller, 'operator');
    const { contact, throttled, truncated } = parseInput(messageFilter, filter);
    const where = {
      tenantId: caller.tenantId,
      ...(contact ? { contactId: contact } : {}),
      ...(typeof throttled === 'boolean' ? { throttled } : {}),
      ...(typeof truncated === 'boolean' ? { truncated } : {}),
    };
    return findPage(this.database.em(), Message, where, page);
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<Session[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Session, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async contactsByIds(caller: Caller, ids: readonly string[]): Promise<Contact[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Contact, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async conversationsByIds(caller: Caller, ids: readonly string[]): Promise<Conversation[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Conversation, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }
}
