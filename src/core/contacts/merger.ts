import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import type { ContactData } from './contact-data.js';
import { distinctTags } from './contact-input.js';
import { Contact } from './entities.js';
import type { ContactRow, ContactStore } from './store.js';

const moved = (table: string): string =>
  `moved_${table} as (update ${table} set contact_id = $2 where tenant_id = $1 and contact_id = $3)`;

const MERGE = `
  with ${['identities', 'contact_phones', 'contact_merges'].map(moved).join(', ')},
    remembered as (insert into contact_merges (id, tenant_id, contact_id) values ($3, $1, $2)),
    spent as (delete from token_usage where tenant_id = $1 and spender_id = $3 returning period, tokens),
    charged as (
      insert into token_usage as old (spender_id, period, tenant_id, tokens) select $2, period, $1, tokens from spent
      on conflict (spender_id, period) do update set tokens = old.tokens + excluded.tokens)
  update contacts set external_type = $4, sender = $5 where id = $2 and sender is null`;

/** Makes one contact of two. */
export class ContactMerger {
  constructor(
    private readonly database: Database,
    private readonly store: ContactStore,
    /** The conversations come first, since they stop the turns that are running. */
    private readonly holders: () => Pick<ContactData, 'mergeInto'>[],
  ) {}

  /** The caller has both from `seizeContacts`. */
  async merge(em: EntityManager, keep: Contact, merged: Contact): Promise<void> {
    const { tenantId } = keep;
    for (const holder of this.holders()) await holder.mergeInto(em, keep, merged);
    await em.flush();
    await this.database.query(MERGE, [tenantId, keep.id, merged.id, merged.externalType, merged.sender], em);
    await this.store.update(em, tenantId, [combined(keep, merged)]);
    await em.nativeDelete(Contact, { tenantId, id: merged.id });
  }
}

/** The kept contact's details win, except that what staff set wins over a profile. A second email goes to the notes. */
function combined(keep: Contact, merged: Contact): ContactRow {
  const named = !keep.name || (merged.nameFixed && !keep.nameFixed) ? merged : keep;
  const spoken = !keep.language || (merged.languageFixed && !keep.languageFixed) ? merged : keep;
  const email = keep.email ?? merged.email;
  const otherEmail = merged.email?.toLowerCase() === email?.toLowerCase() ? null : merged.email;
  return {
    id: keep.id,
    name: named.name,
    nameFixed: named.nameFixed,
    language: spoken.language,
    languageFixed: spoken.languageFixed,
    phone: keep.phone ?? merged.phone,
    email,
    tags: distinctTags([...keep.tags, ...merged.tags]),
    notes: [...new Set([keep.notes, merged.notes, otherEmail])].filter(Boolean).join('\n\n') || null,
  };
}
