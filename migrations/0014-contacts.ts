import { Migration } from '@mikro-orm/migrations';

/** `phoneKey` of src/engine/phone.ts, as it was when this was written. */
const keyOf = (digits: string): string => String.raw`regexp_replace(
  regexp_replace(${digits}, '^(?:(52)1|(54)9)(\d{10})$', '\1\2\3'), '^(55\d\d)9([016-9]\d{7})$', '\1\2')`;

const folded = (text: string): string =>
  String.raw`lower(regexp_replace(normalize(${text}, nfkd), '[\u0300-\u036f''\u2019]', '', 'g'))`;

export class Contacts extends Migration {
  override up(): void {
    this.addSql(`
      alter table tenant_registry.tenants add country text;

      create table identities (
        tenant_id uuid not null,
        external_type text collate "C" not null,
        sender text collate "C" not null,
        contact_id uuid not null,
        name text,
        language text,
        minute_started_at timestamptz(3) not null default now(),
        minute_count integer not null default 0,
        created_at timestamptz(3) not null default now(),
        primary key (tenant_id, external_type, sender)
      ) with (fillfactor = 80);
      insert into identities
        select tenant_id, external_type, sender, id, name, language, minute_started_at, minute_count, created_at from contacts;
      create index on identities (contact_id);

      alter table contacts
        drop constraint contacts_tenant_id_external_type_sender_key,
        drop minute_started_at,
        drop minute_count,
        alter external_type drop not null,
        alter sender drop not null,
        add name_fixed boolean not null default false,
        add language_fixed boolean not null default false,
        add phone text,
        add email text,
        add tags jsonb not null default '[]',
        add notes text;

      create index on contacts (tenant_id, lower(email)) where email is not null;

      create table contact_phones (
        tenant_id uuid not null,
        key text collate "C" not null,
        phone text not null,
        contact_id uuid not null,
        primary key (tenant_id, key)
      );
      create index on contact_phones (contact_id);

      create table contact_merges (
        id uuid primary key,
        tenant_id uuid not null,
        contact_id uuid not null
      );
      create index on contact_merges (contact_id);

      create table web_signing_secrets (
        agent_id uuid primary key references agents on delete cascade,
        tenant_id uuid not null,
        sealed text not null
      );
    `);

    // A WhatsApp id of digits is a number that WhatsApp vouched for. Where two contacts are two spellings of one,
    // the one who wrote last holds it, and the two are merged when the other writes.
    this.addSql(String.raw`
      update contacts set phone = '+' || regexp_replace(known.id, '^521(\d{10})$', '52\1')
      from (
        select tenant_id, sender, sender as id from identities where external_type = 'whatsapp'
        union select tenant_id, sender, alias from contact_aliases where external_type = 'whatsapp') known
      where (contacts.tenant_id, external_type, contacts.sender) = (known.tenant_id, 'whatsapp', known.sender)
        and known.id ~ '^\d{5,20}$';
      insert into contact_phones
        select distinct on (1, 2) contacts.tenant_id, ${keyOf('substr(phone, 2)')}, phone, id
        from contacts join identities on contact_id = id where phone is not null
        order by 1, 2, minute_started_at desc;
    `);

    // Records' phones are compared by the same key from now on. Of two that turn out to be one number in a unique
    // field, one keeps its old digest, so both stay until somebody edits one.
    this.addSql(`
      create temporary table rekeyed as
        select * from (
          select entity_id, records.id, field ->> 'key' as field, folded ->> (field ->> 'key') as old_key,
            ${keyOf(String.raw`regexp_replace(regexp_replace(data ->> (field ->> 'key'), '^(\+?\d{7,})\.0{1,2}$', '\1'), '\D', '', 'g')`)} as key
          from entities, jsonb_array_elements(fields) as field, records
          where field ->> 'type' = 'phone' and records.entity_id = entities.id) phones
        where key <> old_key;
      update records set folded = folded || keys
        from (select entity_id, id, jsonb_object_agg(field, key) as keys from rekeyed group by 1, 2) changed
        where (records.entity_id, records.id) = (changed.entity_id, changed.id);
      update record_keys set digest = wanted.digest
        from (
          select distinct on (entity_id, field, key) entity_id, field, id,
            rtrim(translate(encode(sha256(convert_to(key, 'utf8')), 'base64'), '+/', '-_'), '=') as digest
          from rekeyed) wanted
        where (record_keys.entity_id, record_id, record_keys.field) = (wanted.entity_id, wanted.id, wanted.field)
          and not exists (select from record_keys taken
            where (taken.digest, taken.field, taken.entity_id) = (wanted.digest, wanted.field, wanted.entity_id));
      drop table rekeyed;
    `);

    // What a contact is found by: words without case or accents, "#" and each tag, "@" and the email, and the
    // endings of the phone. It is SQL so that the statement that accepts a message can make a contact, and it names
    // the characters between words since a database's locale may know no letter outside ASCII.
    this.addSql(String.raw`
      create function contact_terms(name text, email text, phone text, tags jsonb) returns text[]
      language plpgsql immutable as $$
      declare
        terms text[] := array['@' || lower(email), substr(phone, 2)];
        words text := concat_ws(' ', left(name, 200), email);
        tag text;
      begin
        for place in 0 .. jsonb_array_length(tags) - 1 loop
          tag := tags ->> place;
          terms := terms || ('#' || ${folded('tag')});
          words := words || ' ' || tag;
        end loop;
        for size in 4 .. coalesce(length(phone), 0) - 2 loop
          terms := terms || right(phone, size);
        end loop;
        foreach tag in array regexp_split_to_array(${folded('words')},
          '[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u00bf\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]+') loop
          terms := terms || nullif(left(tag, 100), '');
        end loop;
        return array_remove(terms, null);
      end $$;

      alter table contacts
        add terms tsvector generated always as (array_to_tsvector(contact_terms(name, email, phone, tags))) stored;
      create index on contacts using gin (terms) with (gin_pending_list_limit = 256);
    `);
  }
}
