import { makeWASocket } from '@whiskeysockets/baileys';
import { expect, onTestFinished, test, vi } from 'vitest';
import { whatsappNetwork } from '../../../channels/whatsapp/network.js';
import { node, startWhatsAppWeb } from '../../fakes/whatsapp-web-server.js';

// The channel runs on the real Baileys here, over a WebSocket on loopback.

const NUMBER = '34600123456';
const SERVER = '@s.whatsapp.net';

const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });
const refOf = (qr) => qr.split(',')[0].split('#')[1];
const secretOf = (qr) => qr.split(',')[3];

async function startPairing(options = {}, socketOptions = {}) {
  const server = await startWhatsAppWeb();
  const stored = {};
  const reports = [];
  const host = {
    report: (health) => reports.push(health),
    warn() {},
    store: { get: async () => stored, set: async (values) => Object.assign(stored, values), clear() {} },
  };
  const openSocket = async (config) =>
    makeWASocket({ ...config, ...socketOptions, waWebSocketUrl: server.url, agent: undefined });
  const channel = whatsappNetwork({ openSocket }).open({ account: { id: 'agent' }, options }, host);
  const printing = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const stop = new AbortController();
  const listening = channel.listen(stop.signal);
  onTestFinished(async () => {
    stop.abort();
    await listening;
    await server.close();
    printing.mockRestore();
  });

  await until(() => expect(server.connections[0].ready).toBe(true));
  const [whatsapp] = server.connections;
  const refs = Array.from({ length: 500 }, (_, index) => node('ref', {}, Buffer.from(`ref${index}`)));
  whatsapp.send(node('iq', { id: 'offer', type: 'set', from: SERVER }, [node('pair-device', {}, refs)]));
  await until(() => expect(reports[0].state).toBe('pairing'));

  const acks = (id) => whatsapp.received.filter(({ tag, attrs }) => tag === 'ack' && attrs.id === id);
  return {
    whatsapp,
    stored,
    reports,
    acks,
    shown: () => reports.at(-1).qr,
    async refresh(id) {
      const type = 'companion_reg_refresh';
      whatsapp.send(node('notification', { id, type, from: SERVER }, [node(type)]));
      await until(() => expect(acks(id)).not.toEqual([]));
    },
  };
}

test('each refresh is acknowledged and shows the same code with a new secret, which pairs a phone', async () => {
  const { whatsapp, stored, acks, shown, refresh } = await startPairing();
  const first = shown();
  await refresh('r1');
  const second = shown();
  await refresh('r2');
  const third = shown();

  expect(acks('r1').map(({ attrs }) => attrs)).toEqual([
    { id: 'r1', to: SERVER, class: 'notification', type: 'companion_reg_refresh' },
  ]);
  expect(new Set([first, second, third].map(secretOf)).size).toBe(3);
  expect(third).toBe(first.replace(secretOf(first), secretOf(third)));
  expect(stored).toEqual({});

  whatsapp.scan(third, NUMBER);
  const paired = { me: { id: `${NUMBER}:7@s.whatsapp.net` }, advSecretKey: secretOf(third) };
  await until(() => expect(JSON.parse(stored.creds)).toMatchObject(paired));

  await refresh('r3');
  expect([acks('r3').length, shown()]).toEqual([1, third]);
});

test('the code from before a refresh pairs nothing', async () => {
  const { whatsapp, stored, reports, shown, refresh } = await startPairing();
  const retired = shown();
  await refresh('r1');
  whatsapp.scan(retired, NUMBER);
  await until(() => expect(reports.at(-1).state).toBe('error'));
  expect(stored.creds).toBeUndefined();
});

test('later codes carry the new secret', async () => {
  const { shown, refresh } = await startPairing({}, { qrTimeout: 100 });
  const retired = secretOf(shown());
  await refresh('r1');
  const refreshed = shown();
  await until(() => expect(refOf(shown())).not.toBe(refOf(refreshed)));
  expect(secretOf(shown())).toBe(secretOf(refreshed));
  expect(secretOf(shown())).not.toBe(retired);
});

test('a code that is being typed stays, and the refresh is acknowledged once', async () => {
  const { reports, acks, refresh } = await startPairing({ phone_number: NUMBER });
  await refresh('r1');
  await refresh('r2');
  expect(acks('r1')).toHaveLength(1);
  expect(reports.at(-1)).toEqual({ state: 'pairing', code: reports[0].code });
});
