import { expect, test } from 'vitest';
import { eventually } from '../../support/gateway.js';
import { paired, texts, whatsappWorld } from './setup.js';

const world = whatsappWorld();

test("replies carry a disappearing chat's latest timer, whoever set it, until the contact is erased", async () => {
  const { admin, id, phone, customer } = await paired(world);
  const disappearing = (text, expiration) => ({ extendedTextMessage: { text, contextInfo: { expiration } } });
  const timer = (ephemeralExpiration) => ({ protocolMessage: { type: 3, ephemeralExpiration } });
  const timers = async (count) => {
    await texts(customer, count);
    return customer.received().map(({ expiration }) => expiration);
  };
  const kept = () =>
    world.gateway.sql(`select from channel_store where channel_id = $1 and key like 'expiration:%'`, [id]);

  await phone.customer().say(timer(60));
  await customer.say({ ephemeralMessage: { message: disappearing('uno', 86_400) } });
  await timers(1);
  expect(await phone.peer.order('getMessage', { id: customer.received()[0].id })).toEqual(
    disappearing('echo: uno', 86_400),
  );
  await customer.say('dos');
  await timers(2);
  await customer.say({ stickerMessage: { contextInfo: { expiration: 60 } } });
  expect(await timers(3)).toEqual([86_400, undefined, 60]);

  await customer.say(timer(0));
  await eventually(async () => expect(await kept()).toEqual([]));
  await customer.say(timer(604_800), { key: { fromMe: true } });
  await customer.say({ reactionMessage: { text: '👍' } });
  await eventually(async () => expect(await kept()).toHaveLength(1));
  const { conversations, contacts } = await admin.graphql(
    '{ conversations { nodes { id } } contacts { nodes { id } } }',
  );
  await admin.graphql(
    'mutation ($id: ID!) { takeOver(conversation: $id) { id } sendReply(conversation: $id, text: "Hola") { id } }',
    conversations.nodes[0],
  );
  expect((await timers(4))[3]).toBe(604_800);

  await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contacts.nodes[0]);
  expect(await kept()).toEqual([]);
});
