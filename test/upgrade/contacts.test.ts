import { createHash, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { migrations } from '../../migrations/index.js';
import { emptyStorage, inside, migrateOnly } from '../ops/backup/support.js';
import { USUAL_STORAGE } from '../support/storage.js';

const TENANT = randomUUID();
const digest = (key) => createHash('sha256').update(key).digest('base64url');
const PHONES = ['+52 55 1234 5678', '521 55 1234 5678', '5491155551234.0', '+55 11 98765-4321'];
const digitsOf = (phone) => phone.replace(/\D/g, '');

const RELEASED_ROWS = [
  `insert into tenant_registry.tenants (id, slug, name, created_at) values ('${TENANT}', 't', 'T', now())`,
  `insert into contacts (id, tenant_id, external_type, sender, name, minute_started_at, minute_count)
   select gen_random_uuid(), '${TENANT}', type, sender, name, now() - days * interval '1 day', 1 from (values
     ('whatsapp', '5215512345678', 'Earlier', 2), ('whatsapp', '525512345678', 'Later', 1),
     ('whatsapp', '90001@lid', 'Linked', 1), ('whatsapp', '90002@lid', 'Hidden', 1),
     ('telegram', '34612345678', 'Núñez', 1)) given(type, sender, name, days)`,
  `insert into contact_aliases values ('${TENANT}', 'whatsapp', '5491155551234', '90001@lid')`,
  `insert into entities (id, tenant_id, slug, name, access, customers_may_write, source, fields, created_at, updated_at)
   values ('${TENANT}', '${TENANT}', 'leads', 'Leads', 'shared', false, 'records',
     '[{"key": "tel", "type": "phone", "unique": true}]', now(), now())`,
  ...PHONES.map(
    (phone) => `with added as (
      insert into records values ('${TENANT}', gen_random_uuid(), '${TENANT}', null, '{"tel": "${phone}"}',
        '{"tel": "${digitsOf(phone)}"}', clock_timestamp(), now()) returning entity_id, id)
      insert into record_keys select *, 'tel', '${digest(digitsOf(phone))}' from added`,
  ),
];

test("the release's contacts become people with identities, and its phones get their keys", async () => {
  const env = await emptyStorage(USUAL_STORAGE, {});
  await migrateOnly(env, migrations.slice(0, 9));
  await inside(env, async (sql) => {
    for (const statement of RELEASED_ROWS) await sql(statement);
  });
  await migrateOnly(env, migrations);

  await inside(env, async (sql) => {
    const people = await sql(
      `select concat_ws(' ', c.name, i.sender, c.phone, p.key) as line
       from contacts c join identities i on i.contact_id = c.id left join contact_phones p on p.contact_id = c.id
       order by c.name`,
    );
    expect(people.map(({ line }) => line)).toEqual([
      'Earlier 5215512345678 +525512345678',
      'Hidden 90002@lid',
      'Later 525512345678 +525512345678 525512345678',
      'Linked 90001@lid +5491155551234 541155551234',
      'Núñez 34612345678',
    ]);
    expect(await sql(`select name from contacts where terms @@ 'nun:*'::tsquery`)).toEqual([
      { name: 'Núñez' },
    ]);

    const records = await sql(
      `select data ->> 'tel' as tel, folded ->> 'tel' as key, digest from records join record_keys on record_id = id`,
    );
    expect(PHONES.map((phone) => records.find(({ tel }) => tel === phone))).toMatchObject([
      { key: '525512345678', digest: digest('525512345678') },
      { key: '525512345678', digest: digest('5215512345678') },
      { key: '541155551234', digest: digest('541155551234') },
      { key: '551187654321', digest: digest('551187654321') },
    ]);
  });
});
