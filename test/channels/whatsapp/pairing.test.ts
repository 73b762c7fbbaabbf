import QRCode from 'qrcode';
import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/gateway.js';
import { testChannel } from '../whatsapp-cloud/setup.js';
import { CONNECT, connect, inState, newAgent, paired, texts, whatsappWorld } from './setup.js';

const world = whatsappWorld();
const storedKeys = (id) => world.gateway.sql('select key from channel_store where channel_id = $1', [id]);
const because = (admin, id, words) =>
  eventually(async () => expect((await inState(admin, id, 'ERROR')).reason).toContain(words));

describe('pairing', () => {
  test('shows each QR code through GraphQL and in the terminal, and connects once one is scanned', async () => {
    const { admin, agent } = await newAgent(world);
    const id = await connect(admin, agent);
    const peer = world.whatsapp.offering((await inState(admin, id, 'PAIRING')).pairing);
    await peer.nextQr();
    const drawing = await QRCode.toString(peer.qr, { type: 'terminal', small: true });
    const svg = await QRCode.toString(peer.qr, { type: 'svg' });
    await eventually(async () => {
      const { channel } = await admin.graphql(
        `{ channel(channel: "${id}") { pairing { qr qrImage qrTerminal code } } }`,
      );
      expect(channel.pairing).toEqual({
        qr: peer.qr,
        qrImage: `data:image/svg+xml;base64,${btoa(svg)}`,
        qrTerminal: drawing,
        code: null,
      });
      expect(world.gateway.output).toContain(drawing);
    });
    expect(world.gateway.output).not.toContain(peer.qr);

    const phone = world.whatsapp.addPhone();
    await phone.link(peer);
    expect(await inState(admin, id, 'CONNECTED')).toMatchObject({ name: `+${phone.number}`, pairing: null });
    expect(phone.logins).toMatchObject([{ markOnlineOnConnect: false, syncFullHistory: false }]);
  });

  test('shows a new code after a refresh, and tests well only once a phone is linked', async () => {
    const { admin, agent } = await newAgent(world);
    const id = await connect(admin, agent);
    const shown = async () => (await inState(admin, id, 'PAIRING')).pairing;
    const first = await shown();
    expect(await testChannel(admin, { id })).toEqual({
      ok: false,
      problem: expect.stringContaining('No phone'),
    });

    await world.whatsapp.offering(first).refresh();
    expect(() => world.whatsapp.offering(first)).toThrow('no longer valid');
    const phone = world.whatsapp.addPhone();
    await phone.link(await eventually(async () => world.whatsapp.offering(await shown())));
    await inState(admin, id, 'CONNECTED');
    expect(await testChannel(admin, { id })).toEqual({ ok: true, problem: null });

    await phone.peer.close(401);
    const { reason } = await inState(admin, id, 'ERROR');
    expect(await testChannel(admin, { id })).toEqual({ ok: false, problem: reason });
  });

  test('asks for one code for a typed number, and starts clean after a time-out', async () => {
    const { admin, agent } = await newAgent(world);
    const id = await connect(admin, agent, { phoneNumber: '+34 (600) 123-456' });
    const { pairing } = await inState(admin, id, 'PAIRING');
    const peer = world.whatsapp.offering(pairing);
    await peer.nextQr();
    expect(peer.codes).toEqual([{ phone: '34600123456', code: pairing.code }]);
    expect(pairing.qr).toBeNull();
    await eventually(() => expect(world.gateway.output).toContain(`type ${pairing.code}`));

    await peer.close(408);
    expect(await inState(admin, id, 'ERROR')).toMatchObject({
      pairing: null,
      reason: expect.stringMatching(/timed out.*connectWhatsApp again.*Cloud API/),
    });

    expect(await connect(admin, agent, { phoneNumber: '34600123456' })).toBe(id);
    await world.whatsapp
      .addPhone()
      .link(world.whatsapp.offering((await inState(admin, id, 'PAIRING')).pairing));
    await inState(admin, id, 'CONNECTED');
  });

  test.for([
    [{ phoneNumber: '0600 123' }, 'phone_number'],
    [{ phoneNumber: '' }, 'phone_number'],
    [{ maxAgeMinutes: 0 }, 'max_age_minutes'],
    [{ webVersion: 'latest' }, 'web_version'],
  ])('refuses %j, and saves nothing', async ([args, field]) => {
    const { admin, agent } = await newAgent(world);
    expect(await admin.graphqlError(CONNECT, { agent: agent.id, ...args })).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(field),
    });
    expect((await admin.graphql('{ channels { totalCount } }')).channels.totalCount).toBe(0);
  });

  test('keeps a working session when it is connected again', async () => {
    const { admin, agent, id, phone, customer } = await paired(world);
    await connect(admin, agent, { phoneNumber: '34600123456' });
    await inState(admin, id, 'CONNECTED');
    await customer.say('still here');
    expect(await texts(customer, 1)).toEqual(['echo: still here']);
    expect(phone).toMatchObject({ conflicts: 0, logins: { length: 2 } });
  });

  test('unlinks the device and forgets its keys on disconnecting', async () => {
    const { admin, id, phone } = await paired(world);
    await admin.graphql(`mutation { disconnectChannel(channel: "${id}") { id } }`);
    expect(phone.device).toBeNull();
    await eventually(() => expect(phone.online).toBe(false));
    expect(await storedKeys(id)).toEqual([]);
    await inState(admin, id, 'DISCONNECTED');
  });

  test('disconnects, and says so in the log, when the device could not be unlinked', async () => {
    const { admin, id, phone } = await paired(world);
    phone.failLogout = true;
    await admin.graphql(`mutation { disconnectChannel(channel: "${id}") { id } }`);
    await inState(admin, id, 'DISCONNECTED');
    await eventually(() => expect(world.gateway.output).toContain('Remove it under Linked devices'));
  });
});

describe.concurrent('a closed socket', () => {
  test.for([408, 428, 500, 503, 515, 599])(
    'is opened again after %i, and a waiting message is answered',
    async (code) => {
      const { admin, id, phone, customer } = await paired(world);
      await phone.peer.close(code);
      await customer.say('meanwhile');
      expect(await texts(customer, 1)).toEqual(['echo: meanwhile']);
      await inState(admin, id, 'CONNECTED');
    },
  );

  test('says so while WhatsApp stays unavailable', async () => {
    const { admin, id, phone } = await paired(world);
    phone.refuseWith = 503;
    await phone.peer.close(503);
    await because(admin, id, 'unavailable (503)');
    phone.refuseWith = undefined;
    await inState(admin, id, 'CONNECTED');
  });

  test.for([401, 411])('forgets the pairing after %i, and pairs anew when asked', async (code) => {
    const { admin, agent, id, phone } = await paired(world);
    await phone.peer.order('setKeys', { session: { 'a.0': Buffer.from('old') } });
    await phone.peer.close(code);
    await because(admin, id, `(${code})`);
    expect(await storedKeys(id)).toEqual([{ key: 'halted' }]);
    await connect(admin, agent);
    await inState(admin, id, 'PAIRING');
  });

  test.for([402, 403, 406, 440])('keeps the pairing after %i, and waits for the admin', async (code) => {
    const { admin, agent, id, phone } = await paired(world);
    await phone.peer.close(code);
    await because(admin, id, `(${code})`);
    // A channel that does reconnect shows that there was time to.
    const other = await paired(world);
    await other.phone.peer.close(428);
    await eventually(() => expect(other.phone.logins).toHaveLength(2));
    expect(phone.logins).toHaveLength(1);

    await connect(admin, agent);
    await inState(admin, id, 'CONNECTED');
  });

  test("takes WhatsApp Web's current version after 405, and says what to do if that is refused too", async () => {
    const { admin, id, phone } = await paired(world);
    await phone.peer.close(405);
    await eventually(() => expect(phone.online).toBe(true));
    expect(phone.logins.map(({ version }) => version)).toEqual([undefined, world.whatsapp.currentVersion]);
    await phone.peer.close(405);
    await because(admin, id, 'webVersion');
  });

  test('announces the version that the admin chose', async () => {
    const { phone } = await paired(world, {}, { webVersion: '2.3000.77' });
    expect(phone.logins[0].version).toEqual([2, 3000, 77]);
  });

  test('loses none of the messages that Baileys had buffered', async () => {
    const { phone, customer } = await paired(world);
    await phone.peer.order('buffer');
    await customer.say('buffered');
    await phone.peer.close(428);
    expect(await texts(customer, 1)).toEqual(['echo: buffered']);
  });
});
