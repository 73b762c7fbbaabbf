import { createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { connect } from '../../channels/whatsapp-cloud/setup.js';
import { business, field } from '../../features/records/setup.js';
import { settled } from '../../support/audit.js';

export const MERGE =
  'mutation ($keep: ID!, $merge: ID!) { mergeContacts(keep: $keep, merge: $merge) { id } }';

/** An agent that tells a customer who they are and what their orders are. */
export const DESK = {
  tools_scope: { orders: ['query', 'create'] },
  rules: [
    { type: 'contains', pattern: 'who', response: '{{$contact.name}}/{{$contact.phone}}/{{$channel}}' },
    {
      type: 'contains',
      pattern: 'orders',
      response: 'Orders: {{query_orders}}',
      action: { type: 'tool', tool: 'query_orders', arguments: {} },
    },
  ],
};

/** A JSON Web Token as a site makes it. */
export function signed(secret, claims) {
  const parts = [
    { alg: 'HS256', typ: 'JWT' },
    { exp: Math.floor(Date.now() / 1000) + 600, ...claims },
  ];
  const body = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${body}.${createHmac('sha256', secret).update(body).digest('base64url')}`;
}

/** A new tenant in Mexico, whose customers each see their own orders. */
export async function shop(world) {
  const records = await business(world);
  const { admin } = records;
  await admin.graphql('mutation { updateTenant(input: { country: "mx" }) { country } }');
  await records.define('orders', [field('item')], { access: 'CUSTOMER', customersMayWrite: true });
  const path = `/api/tenants/${admin.tenant}/contacts`;
  const everyone = async (query = {}) =>
    (await admin.rest('GET', `${path}?${new URLSearchParams(query)}`)).contacts.reverse();
  return {
    admin,
    records,
    path,
    everyone,
    names: async (query) => (await everyone(query)).map(({ name }) => name),
    add: (fields) => admin.rest('POST', path, fields),
    get: (contact) => admin.rest('GET', `${path}/${encodeURIComponent(contact)}`),
    edit: (contact, fields) => admin.rest('PATCH', `${path}/${contact}`, fields),
    upload: (file, options = '') =>
      admin.request('POST', `${path}/import?${options}`, file, { 'content-type': 'text/csv' }),

    /** Each `say` gives the last reply. */
    async telegram(fields = DESK) {
      const { agent, bot } = await world.botWith(fields, admin);
      async function say(from, content) {
        const sender = { from: { is_bot: false, ...from } };
        await bot.post(
          typeof content === 'string'
            ? bot.text(from.id, content, sender)
            : bot.message(from.id, { ...sender, ...content }),
        );
        await settled(world.gateway);
        return bot.sent(from.id).at(-1)?.text;
      }
      return { agent, bot, say };
    },
    async whatsApp(fields = DESK) {
      const agent = await admin.createAgent(fields);
      const number = world.meta.addNumber({
        templates: [{ name: 'hello', language: 'es', components: [{ type: 'BODY', text: 'Hola' }] }],
      });
      await connect(admin, agent, number);
      async function say(person, text) {
        expect(await number.post(number.text(person, text))).toBe(200);
        await settled(world.gateway);
        return number.sent(person).at(-1)?.text;
      }
      return { agent, number, say };
    },
  };
}
