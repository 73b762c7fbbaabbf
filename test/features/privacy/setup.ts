import { randomInt } from 'node:crypto';
import { beforeEach, expect } from 'vitest';
import { lastUserText } from '../../fakes/openai.js';
import { settled, storedRows } from '../../support/audit.js';
import { unique } from '../../support/client.js';
import { eventually, sharedWorld } from '../../support/gateway.js';

export const ERASE = 'mutation ($id: ID!) { eraseContact(contact: $id) { messages runs } }';
export const QUOTING_HANDOFF = {
  handoff_enabled: true,
  rules: [
    {
      type: 'contains',
      pattern: 'call me',
      response: 'Yes.',
      action: { type: 'tool', tool: 'handoff_to_human', arguments: { reason: '{{reply}}' } },
    },
  ],
};

/** Someone whose every trace can be searched for. */
export const person = () => ({ id: randomInt(2 ** 40, 2 ** 41), is_bot: false, first_name: unique('name') });

/** A gateway whose model echoes, and the means to leave traces in it and to look for them. */
export function privacyWorld(options = {}) {
  const world = sharedWorld(options);
  beforeEach(() => world.provider.answer((body) => `echo: ${lastUserText(body)}`));

  async function tenantWithBot(fields = {}) {
    const admin = await world.root.newTenant();
    const { agent, bot } = await world.botWith(fields, admin);
    const contactOf = async (sender) =>
      (await admin.graphql(`{ contacts(sender: "${sender}") { nodes { id } } }`)).contacts.nodes[0].id;
    const post = (from, text, chat = from.id) =>
      bot.post(bot.text(chat, `${chat < 0 ? `@${bot.username} ` : ''}${text} ${from.first_name}`, { from }));
    return {
      admin,
      agent,
      bot,
      post,
      contactOf,
      async say(...message) {
        await post(...message);
        await settled(world.gateway);
      },
      exportOf: async ({ id }) =>
        (await admin.graphql(`{ exportContact(contact: "${await contactOf(id)}") }`)).exportContact,
      erase: async ({ id }) => (await admin.graphql(ERASE, { id: await contactOf(id) })).eraseContact,
    };
  }

  async function rowsWith(...traces) {
    return (await storedRows(world.gateway)).filter((row) => traces.some((trace) => row.includes(trace)));
  }

  /** Keeps the model from answering until `release` is called. */
  function holdModel() {
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const before = world.provider.requests.length;
    world.provider.answer((body) => released.then(() => `echo: ${lastUserText(body)}`));
    return {
      release,
      asked: () => eventually(() => expect(world.provider.requests.length).toBeGreaterThan(before)),
    };
  }

  return { world, tenantWithBot, rowsWith, holdModel };
}
