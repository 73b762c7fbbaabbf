import { expect } from 'vitest';
import { connect } from '../../channels/whatsapp-cloud/setup.js';
import { eventually } from '../../support/gateway.js';

export const CREATE = 'mutation ($input: BroadcastInput!) { createBroadcast(input: $input) { id } }';
export const START =
  'mutation ($id: ID!, $at: DateTime) { startBroadcast(broadcast: $id, at: $at) { status } }';
export const STOPPED = expect.stringMatching(/no more offers|no te enviaremos más ofertas/);

export const OFFER = {
  name: 'offer',
  language: 'es',
  category: 'MARKETING',
  components: [
    { type: 'BODY', text: 'Hola {{1}}, hay rebajas.' },
    { type: 'BUTTONS', buttons: [{ type: 'QUICK_REPLY', text: 'Detener promociones' }] },
  ],
};
export const TEMPLATE = { name: 'offer', language: 'es', parameters: ['{{first_name}}'] };

let lastChat = 1000;

/** A new tenant whose agent has a Telegram bot, and says "What?" to all that it has no rule for. */
export async function shop(world, fields = {}) {
  const admin = await world.root.newTenant();
  const config = { fallback_mode: 'message', fallback_messages: { en: 'What?' }, ...fields };
  const { agent, bot, channel } = await world.botWith(config, admin);
  const answered = () =>
    eventually(async () => {
      const waiting = 'select from inbox union all select from outbox';
      expect(await world.gateway.sql(waiting)).toEqual([]);
    });

  const agree = (contact, granted = true, source = 'Form at the desk') =>
    admin.graphql(
      'mutation ($contact: ID!, $granted: Boolean!, $source: String!) { setConsent(contact: $contact, granted: $granted, source: $source) { id } }',
      { contact, granted, source },
    );
  const logOf = async (contact) =>
    (await admin.graphql(`{ contact(contact: "${contact}") { consentLog { granted via source } } }`)).contact
      .consentLog;
  const edit = (id, input) =>
    admin.graphql(
      'mutation ($id: ID!, $input: ContactPatch!) { updateContact(contact: $id, input: $input) { id } }',
      { id, input },
    );

  /** Someone who has written to the bot. `got` has what they were sent after its first answer. */
  async function customer({ name = 'Ana', agreed = true, tags = undefined } = {}) {
    const chat = ++lastChat;
    const from = { id: chat, is_bot: false, first_name: name };
    const write = (text) => bot.post(bot.text(chat, text, { from }));
    await write('hola');
    await answered();
    const [{ id }] = (await admin.graphql(`{ contacts(sender: "${chat}") { nodes { id } } }`)).contacts.nodes;
    if (agreed) await agree(id);
    if (tags) await edit(id, { tags });
    const greeted = bot.sent(chat).length;
    const got = () =>
      bot
        .sent(chat)
        .slice(greeted)
        .map(({ text }) => text);
    return {
      id,
      chat,
      got,
      write,
      /** Gives what the message was answered with. */
      async say(text) {
        const before = got().length;
        await write(text);
        await answered();
        return got().slice(before);
      },
      log: () => logOf(id),
      granted: async () => (await logOf(id))[0]?.granted,
    };
  }

  async function draft(input = {}) {
    const given = { agent: agent.slug, name: 'Sale', text: 'Sale!', ...input };
    const { id } = (await admin.graphql(CREATE, { input: given })).createBroadcast;
    const read = async (selection) =>
      (await admin.graphql(`{ broadcast(broadcast: "${id}") { ${selection} } }`)).broadcast;
    const until = (expected) =>
      eventually(async () => expect(await read('status hold { code }')).toMatchObject(expected));
    const results = async () =>
      (await read('results { recipients pending sent delivered read answered optedOut failed skipped }'))
        .results;
    const start = (at?) => admin.graphql(START, { id, at });
    return {
      id,
      read,
      until,
      results,
      start,
      act: (verb) => admin.graphql(`mutation { ${verb}Broadcast(broadcast: "${id}") { status } }`),
      async send() {
        await start();
        await until({ status: 'DONE' });
        return results();
      },
      recipients: async (filter = '') =>
        (
          await admin.graphql(
            `{ broadcastRecipients(broadcast: "${id}", ${filter}) { nodes { contact { id } status problem { code message } } } }`,
          )
        ).broadcastRecipients.nodes,
    };
  }

  /** Connects a Cloud API number too. Its `known` have agreed and never written. Of a template, `got` has the parameter. */
  async function whatsApp(settings = {}) {
    const number = world.meta.addNumber({ templates: [OFFER, { name: 'notice', language: 'es_MX' }] });
    const cloud = await connect(admin, agent, number, settings);
    let count = 0;
    async function known(name = 'Eva Ruiz') {
      const person = number.person({ phone: `34612${String(++count).padStart(6, '0')}` });
      const { id } = await admin.rest('POST', `/api/tenants/${admin.tenant}/contacts`, {
        name,
        phone: `+${person.phone}`,
      });
      await agree(id);
      return Object.assign(person, { id, got: () => number.sent(person).map(({ text }) => text) });
    }
    return { number, cloud, known };
  }

  const limit = ({ id }, limits) =>
    admin.graphql(`mutation { setBroadcastLimits(channel: "${id}", ${limits}) { perSecond } }`);
  const merge = (keep, merged) =>
    admin.graphql(`mutation { mergeContacts(keep: "${keep.id}", merge: "${merged.id}") { id } }`);
  return {
    admin,
    agent,
    bot,
    channel,
    agree,
    logOf,
    edit,
    customer,
    draft,
    whatsApp,
    limit,
    merge,
    answered,
  };
}

export async function several(count, make) {
  const made = [];
  while (made.length < count) made.push(await make());
  return made;
}
