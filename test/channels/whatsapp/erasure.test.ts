import { DEFAULT_CONNECTION_CONFIG } from '@whiskeysockets/baileys';
import { expect, test } from 'vitest';
import { settled, storedRows } from '../../support/audit.js';
import { paired, texts, whatsappWorld } from './setup.js';

const world = whatsappWorld();
const { makeSignalRepository, logger } = DEFAULT_CONNECTION_CONFIG;
const { jidToSignalProtocolAddress: addressOf } = makeSignalRepository({ creds: {}, keys: {} }, logger);
const BYTES = Buffer.from('a key');
const lidOf = (customer) => customer.lid.replace('@lid', '');

/** What Baileys keeps on a person, under each of their ids and for two devices. */
function keysOf(customer) {
  const { number, jid, lid } = customer;
  const devices = [jid, lid].flatMap((id) => [id, id.replace('@', ':3@')]);
  const forEach = (names, value) => Object.fromEntries(names.map((name) => [name, value]));
  return {
    session: forEach(devices.map(addressOf), BYTES),
    'identity-key': forEach(devices.map(addressOf), BYTES),
    'sender-key': { [`120363000000000001@g.us::${addressOf(lid).replace('.', '::')}`]: BYTES },
    'lid-mapping': { [number]: lidOf(customer), [`${lidOf(customer)}_reverse`]: number },
    'device-list': forEach([number, lidOf(customer)], ['0', '3']),
    tctoken: forEach([jid, lid], { token: BYTES }),
  };
}

test.for(['before', 'after'])(
  "erasing a contact takes their Signal keys, stored %s their first message, and nobody else's",
  async (when) => {
    const { admin, phone, customer } = await paired(world);
    const other = phone.customer();
    const storeKeys = () => phone.peer.order('setKeys', { ...keysOf(customer), 'pre-key': { 7: BYTES } });
    await phone.peer.order('setKeys', keysOf(other));
    if (when === 'before') await storeKeys();
    await customer.say('hi', { key: { remoteJid: customer.lid, remoteJidAlt: customer.jid } });
    await texts(customer, 1);
    if (when === 'after') await storeKeys();
    await settled(world.gateway);

    const { contacts, tenant } = await admin.graphql('{ contacts { nodes { id } } tenant { id } }');
    const rowsNaming = async (...parts) =>
      (await storedRows(world.gateway, tenant.id)).filter((row) => parts.some((part) => row.includes(part)));
    const kept = await rowsNaming(other.number, lidOf(other), 'signal:pre-key:7');
    expect(kept).toHaveLength(16);
    await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contacts.nodes[0]);

    expect(await rowsNaming(customer.number, lidOf(customer))).toEqual([]);
    expect(await rowsNaming(other.number, lidOf(other), 'signal:pre-key:7')).toEqual(kept);
  },
);

test('erasing a contact who never showed a phone number takes their list of devices', async () => {
  const { admin, phone, customer } = await paired(world);
  await customer.say('hi', { key: { remoteJid: customer.lid } });
  await texts(customer, 1);
  await phone.peer.order('setKeys', { 'device-list': { [lidOf(customer)]: ['0'] } });
  await settled(world.gateway);
  const { contacts } = await admin.graphql('{ contacts { nodes { id } } }');
  await admin.graphql('mutation ($id: ID!) { eraseContact(contact: $id) { runs } }', contacts.nodes[0]);
  expect((await storedRows(world.gateway)).filter((row) => row.includes(lidOf(customer)))).toEqual([]);
});
