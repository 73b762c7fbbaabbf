import { afterAll, beforeAll, expect } from 'vitest';
import { startWhatsApp } from '../../fakes/baileys.js';
import { eventually, World } from '../../support/gateway.js';

export const CONNECT = `mutation ($agent: ID!, $phoneNumber: String, $maxAgeMinutes: Int, $webVersion: String) {
  connectWhatsApp(agent: $agent, phoneNumber: $phoneNumber, maxAgeMinutes: $maxAgeMinutes, webVersion: $webVersion) { id }
}`;
const CHANNEL = 'query ($id: ID!) { channel(channel: $id) { id name state reason pairing { qr code } } }';

export const MENU = {
  type: 'exact',
  pattern: 'menu',
  response: 'Pick one',
  buttons: ['Horarios', 'Precios'],
};

/** One world for a file, with a fake WhatsApp as `world.whatsapp`. */
export function whatsappWorld(options = {}) {
  const world = new World();
  beforeAll(async () => {
    world.whatsapp = await startWhatsApp();
    await world.open({ ...options, env: { ...world.whatsapp.env, ...options.env } });
  });
  afterAll(async () => {
    await world.close();
    await world.whatsapp.close();
  });
  return world;
}

export async function connect(admin, agent, args = {}) {
  return (await admin.graphql(CONNECT, { agent: agent.slug, ...args })).connectWhatsApp.id;
}

/** The channel, once it is in that state. */
export function inState(admin, id, state) {
  return eventually(async () => {
    const { channel } = await admin.graphql(CHANNEL, { id });
    expect(channel).toMatchObject({ state });
    return channel;
  });
}

export async function pair(whatsapp, admin, agent, args = {}) {
  const id = await connect(admin, agent, args);
  const phone = whatsapp.addPhone();
  await phone.link(whatsapp.offering((await inState(admin, id, 'PAIRING')).pairing));
  await inState(admin, id, 'CONNECTED');
  return { id, phone };
}

export async function newAgent(world, fields = {}) {
  const admin = await world.root.newTenant();
  return { admin, agent: await admin.createAgent({ rules: [MENU], ...fields }) };
}

/** A new tenant whose agent has a paired phone, and a customer of it. */
export async function paired(world, fields = {}, args = {}) {
  const { admin, agent } = await newAgent(world, fields);
  const { id, phone } = await pair(world.whatsapp, admin, agent, args);
  return { admin, agent, id, phone, customer: phone.customer() };
}

/** The texts that a customer has been sent, once there are at least `count`. */
export function texts(customer, count) {
  return eventually(() => {
    expect(customer.received().length).toBeGreaterThanOrEqual(count);
    return customer.received().map(({ text }) => text);
  });
}

export async function inputs(admin, agent) {
  return (await admin.runs(agent)).map(({ inputMessage }) => inputMessage);
}
