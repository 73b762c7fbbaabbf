import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import { textKey } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';
import { invalidField, notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { SavedReply } from './entities.js';

export const MAX_SAVED_REPLIES = 200;

export const replyInput = z.strictObject({ name: filledText(60), text: filledText(4000) });

/** Texts that the team sends often. They are the whole team's. */
export class SavedReplies {
  constructor(private readonly database: Database) {}

  list(caller: Caller, em: EntityManager = this.database.em()): Promise<SavedReply[]> {
    requireRole(caller, 'operator');
    return em.find(SavedReply, { tenantId: caller.tenantId }, { orderBy: { name: 'asc' } });
  }

  /** Changes the one that `reference` names, or else adds one. */
  async save(caller: Caller, reference: string | null, input: Input<typeof replyInput>): Promise<SavedReply> {
    requireRole(caller, 'operator');
    const fields = parseInput(replyInput, input);
    return this.database.transaction(async (em) => {
      await lockTenant(em, caller.tenantId);
      const all = await this.list(caller, em);
      const old = reference === null ? undefined : named(all, reference);
      if (all.some((other) => other !== old && textKey(other.name) === textKey(fields.name)))
        throw invalidField('name', 'saved_reply_taken', 'is the name of another saved reply');
      if (old) return em.assign(old, fields);
      if (all.length >= MAX_SAVED_REPLIES)
        throw refusal(
          'conflict',
          'too_many_saved_replies',
          'There can be {maximum} saved replies. Delete one first.',
          {
            maximum: MAX_SAVED_REPLIES,
          },
        );
      return em.create(SavedReply, { tenantId: caller.tenantId, ...fields });
    });
  }

  async delete(caller: Caller, reference: string): Promise<string> {
    const { id } = named(await this.list(caller), reference);
    await this.database.em().nativeDelete(SavedReply, { id });
    return id;
  }
}

function named(all: SavedReply[], reference: string): SavedReply {
  const found = all.find(({ id, name }) => id === reference || textKey(name) === textKey(reference));
  if (!found) throw notFound('saved reply', reference);
  return found;
}
