import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ContactData } from '../../core/contacts/contact-data.js';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { Note } from './entities.js';
import type { Handoffs } from './handoffs.js';

const noteInput = z.strictObject({ text: filledText(4000) });

/** The team's private notes on conversations. */
export class Notes {
  constructor(
    private readonly database: Database,
    private readonly handoffs: Handoffs,
  ) {}

  async list(caller: Caller, conversation: string, page: PageRequest): Promise<Page<Note>> {
    const { tenantId, id: conversationId } = await this.handoffs.get(caller, conversation);
    return findPage(this.database.em(), Note, { tenantId, conversationId }, page);
  }

  async add(caller: Caller, conversation: string, input: Input<typeof noteInput>): Promise<Note> {
    const { tenantId, id: conversationId } = await this.handoffs.get(caller, conversation);
    const { text } = parseInput(noteInput, input);
    return this.database.transaction(async (em) =>
      em.create(Note, { tenantId, conversationId, author: caller.name, text }),
    );
  }

  async delete(caller: Caller, id: string): Promise<string> {
    requireRole(caller, 'operator');
    const where = { tenantId: caller.tenantId, id: idOrNothing(id) };
    if ((await this.database.em().nativeDelete(Note, where)) === 0) throw notFound('note', id);
    return id;
  }
}

const THEIR_NOTES = `
  select author, text, to_json(note.created_at) as created_at
  from conversation_notes note join conversations c on c.id = conversation_id
  where note.tenant_id = $1 and (
    exists (select from identities where (tenant_id, external_type, sender, contact_id) = (c.tenant_id, c.external_type, external_ref, $2))
    or (last_seq = 0 and exists (select from outgoing where conversation_id = c.id and contact_id = $2)))
  order by note.created_at`;

/**
 * Notes belong to a conversation, so they need no merging. A group's can be about any member: they are in nobody's
 * export, and go with anybody's erasure.
 */
export function contactNotes(database: Database): ContactData {
  return {
    exportFor: async (em, { tenantId, id }) => ({
      conversation_notes: await database.query(THEIR_NOTES, [tenantId, id], em),
    }),
    async eraseFor(em, { tenantId }, conversationIds) {
      await em.nativeDelete(Note, { tenantId, conversationId: { $in: conversationIds } });
    },
    mergeInto: async () => {},
  };
}
