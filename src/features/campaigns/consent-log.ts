import { createHash } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { ConsentBook } from '../../core/contacts/consent-book.js';
import { ContactPhone } from '../../core/contacts/entities.js';
import { lockContacts } from '../../core/contacts/find-contact.js';
import { phoneKey } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { cutText, storableText } from '../../sdk/storable.js';
import { ConsentEntry } from './entities.js';

export const MAX_SOURCE_LENGTH = 1000;
/** A withdrawal counts against the latest broadcast that the contact got within this time. */
const BLAMED_FOR = '7 days';

/** A choice to record. One whose id is in the log already is left out, so a turn can be run again. */
export type Choice = Pick<ConsentEntry, 'contactId' | 'granted' | 'via' | 'source'> & {
  id?: string;
  author?: string;
};

// The state is written first, and the log takes its time afterwards: two choices that race for one contact's row
// are then logged in the order in which they took effect. No file overrides a withdrawal, or repeats what is known.
const RECORD = `
  with given as (
    select * from jsonb_to_recordset($2) as choice(id uuid, "contactId" uuid, granted boolean, via text, source text, author text)
    where not exists (select from consent_log where id = choice.id)
  ),
  changed as (
    insert into consents as old (contact_id, tenant_id, granted) select "contactId", $1, granted from given order by 1
    on conflict (contact_id) do update set granted = excluded.granted where not $3 or (old.granted and not excluded.granted)
    returning contact_id
  ),
  blamed as (
    update broadcast_recipients set opted_out_by = given.id from given, lateral (
      select r.id from broadcast_recipients r join outgoing o on (o.source_id, o.position) = (r.id, 0)
      where r.contact_id = given."contactId" and o.created_at > now() - interval '${BLAMED_FOR}'
        and (via = 'service' or o.status not in ('queued', 'failed'))
      order by o.created_at desc limit 1) latest
    where not granted and via in ('message', 'service') and broadcast_recipients.id = latest.id and opted_out_by is null
  )
  insert into consent_log (id, tenant_id, contact_id, granted, via, source, author)
  select id, $1, contact_id, granted, via, source, author from changed join given on "contactId" = contact_id`;

// $3 has the digests of their phones. One who has agreed since an earlier erasure is off that list again.
const ERASE = `
  with gone_log as (delete from consent_log where tenant_id = $1 and contact_id = $2),
    gone as (delete from consents where tenant_id = $1 and contact_id = $2 returning granted),
    lifted as (delete from erased_withdrawals where tenant_id = $1 and phone_digest = any($3) and (select granted from gone))
  insert into erased_withdrawals (tenant_id, phone_digest)
  select $1, unnest($3::text[]) from gone where not granted on conflict do nothing`;

/** It does not depend on the server's key, so that it outlasts a new one. */
function digestOf(tenantId: string, key: string): string {
  return createHash('sha256').update(`${tenantId} ${key}`).digest('base64url');
}

/** Who has agreed to broadcasts, and the log of how they did. */
export class ConsentLog implements ConsentBook {
  constructor(private readonly database: Database) {}

  /** Their latest choice is a no. Someone who was never asked has not withdrawn. */
  async hasWithdrawn(tenantId: string, contactId: string): Promise<boolean> {
    const text = 'select from consents where tenant_id = $1 and contact_id = $2 and not granted';
    return (await this.database.query(text, [tenantId, contactId])).length > 0;
  }

  /** Records at most one choice for each contact, in the caller's transaction. */
  async record(em: EntityManager, tenantId: string, choices: Choice[]): Promise<void> {
    const current = await lockContacts(
      em,
      tenantId,
      choices.map(({ contactId }) => contactId),
    );
    const rows = choices.flatMap(({ id = uuid(), source, ...choice }) => {
      const contactId = current.get(choice.contactId);
      return contactId
        ? { ...choice, id, contactId, source: cutText(storableText(source), MAX_SOURCE_LENGTH) }
        : [];
    });
    const imported = choices.some(({ via }) => via === 'import');
    await this.database.query(RECORD, [tenantId, JSON.stringify(rows), imported], em);
  }

  async standing(em: EntityManager, tenantId: string, contactIds: string[]): Promise<Map<string, boolean>> {
    const rows = await this.database.query<{ id: string; granted: boolean }>(
      'select contact_id as id, granted from consents where tenant_id = $1 and contact_id = any($2)',
      [tenantId, contactIds],
      em,
    );
    return new Map(rows.map(({ id, granted }) => [id, granted]));
  }

  /** Of one who had withdrawn, a digest of each phone stays, so that an old file cannot sign them up again. */
  async erase(em: EntityManager, tenantId: string, contactId: string): Promise<void> {
    const phones = await em.find(ContactPhone, { tenantId, contactId });
    await this.database.query(
      ERASE,
      [tenantId, contactId, phones.map(({ key }) => digestOf(tenantId, key))],
      em,
    );
  }

  async withdrawnAndErased(em: EntityManager, tenantId: string, phones: string[]): Promise<Set<string>> {
    const digests = phones.map((phone) => digestOf(tenantId, phoneKey(phone)));
    const rows = await this.database.query<{ digest: string }>(
      'select phone_digest as digest from erased_withdrawals where tenant_id = $1 and phone_digest = any($2)',
      [tenantId, digests],
      em,
    );
    const found = new Set<string | undefined>(rows.map(({ digest }) => digest));
    return new Set(phones.filter((_, index) => found.has(digests[index])));
  }

  /** These contacts' entries, newest first. */
  entries(em: EntityManager, tenantId: string, contactIds: readonly string[]): Promise<ConsentEntry[]> {
    return em.find(
      ConsentEntry,
      { tenantId, contactId: { $in: [...contactIds] } },
      { orderBy: { createdAt: 'desc', id: 'desc' }, disableIdentityMap: true },
    );
  }
}
