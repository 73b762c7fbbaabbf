// Loaded into a gateway under test, this replaces every way to WhatsApp with the fake in ./baileys.ts. With no
// fake running, WhatsApp is unreachable.
import { EventEmitter } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { loadBaileys } from '../../dist/channels/whatsapp/library.js';
import { whatsappWeb } from '../../dist/channels/whatsapp/service.js';

const { FAKE_WHATSAPP_PORT: port, FAKE_WHATSAPP_HTTP: http } = process.env;

const failure = (statusCode) => Object.assign(new Error('Connection Closed'), { output: { statusCode } });

async function openSocket(config) {
  const { BufferJSON, generateWAMessage, makeEventBuffer, proto } = await loadBaileys();
  const { creds, keys } = config.auth;
  const ev = makeEventBuffer(config.logger);
  ev.on('creds.update', (update) => Object.assign(creds, update));

  const ws = new EventEmitter();
  const wire = port && connect(Number(port), '127.0.0.1').setNoDelay();
  const waiting = new Map();
  let calls = 0;
  let closed = false;

  const write = (frame) => wire.write(`${JSON.stringify(frame, BufferJSON.replacer)}\n`);
  const call = (method, args = {}) =>
    new Promise((resolve, reject) => {
      if (closed) return reject(failure(428));
      waiting.set(++calls, { resolve, reject });
      write({ call: calls, method, args });
    });
  async function end(error) {
    if (closed) return;
    closed = true;
    wire?.end();
    for (const { reject } of waiting.values()) reject(failure(428));
    ev.emit('connection.update', { connection: 'close', lastDisconnect: { error, date: new Date() } });
    ev.removeAllListeners('connection.update');
    ev.destroy();
  }

  // What the fake can make the socket do.
  const orders = {
    emit: ({ event, data }) => ev.emit(event, data),
    stanza: (node) => ws.emit(`CB:${node.tag},type:${node.attrs.type}`, node),
    secret: () => creds.advSecretKey,
    close: ({ code }) => end(failure(code)),
    buffer: () => ev.buffer(),
    upsert({ messages, type }) {
      const decoded = messages.map((one) =>
        Object.assign(proto.WebMessageInfo.fromObject(one), { key: one.key }),
      );
      ev.emit('messages.upsert', { messages: decoded, type });
    },
    setKeys: (data) => keys.set(data),
    getKeys: ({ type, ids }) => keys.get(type, ids),
    getMessage: (key) => config.getMessage(key),
  };

  if (wire) {
    const lines = createInterface({ input: wire }).on('error', () => {});
    lines.on('line', async (line) => {
      const { answer, refused, result, order, method, args } = JSON.parse(line, BufferJSON.reviver);
      if (closed) return;
      if (answer && refused) return waiting.get(answer).reject(failure(refused));
      if (answer) return waiting.get(answer).resolve(result);
      const done = await orders[method](args);
      if (!closed) write({ done: order, result: done });
    });
    wire.on('close', () => end(failure(428)));
    const { version, markOnlineOnConnect, syncFullHistory } = config;
    const hello = { pid: process.pid, me: creds.me, noiseKey: creds.noiseKey.private.toString('base64') };
    call('hello', {
      ...hello,
      version,
      markOnlineOnConnect,
      syncFullHistory,
      secret: creds.advSecretKey,
    }).catch(() => {});
  } else {
    setImmediate(() => end(failure(408)));
  }

  return {
    ev,
    ws,
    sendNode: (node) => call('node', node),
    end,
    async logout() {
      await call('logout');
      void end(failure(401));
    },
    requestPairingCode(phone) {
      ev.emit('creds.update', { me: { id: `${phone}@s.whatsapp.net`, name: '~' } });
      return call('requestCode', { phone });
    },
    onWhatsApp: (jid) => call('onWhatsApp', { jid }),
    async sendMessage(jid, content, options) {
      let fetchedPreview = false;
      const getUrlInfo = async () => {
        fetchedPreview = true;
      };
      const upload = async (path) => ({ directPath: await call('upload', { sealed: await readFile(path) }) });
      const sent = await generateWAMessage(jid, content, {
        userJid: creds.me.id,
        getUrlInfo,
        upload,
        ...options,
      });
      const [[kind, part]] = Object.entries(sent.message).filter(([field]) => field.endsWith('Message'));
      await call('send', {
        jid,
        id: sent.key.id,
        kind,
        part: kind === 'extendedTextMessage' ? undefined : { ...part },
        text: part.text ?? part.caption ?? '',
        expiration: part.contextInfo?.expiration ?? undefined,
        fetchedPreview,
      });
      ev.emit('messages.upsert', { messages: [sent], type: 'append' });
      return sent;
    },
    sendPresenceUpdate: (presence, jid) => call('presence', { presence, jid }),
    signalRepository: {
      lidMapping: {
        getPNForLID: (jid) => call('otherForm', { jid }),
        getLIDForPN: (jid) => call('otherForm', { jid }),
      },
    },
  };
}

const fakes = {
  openSocket,
  currentVersion: async () => (http ? (await fetch(`${http}/version`)).json() : undefined),
  async fetchMedia(url, signal) {
    if (!http) throw new Error('No fake of WhatsApp is running.');
    return fetch(`${http}/media?${new URLSearchParams({ url })}`, { signal });
  },
};
for (const name of Object.keys(whatsappWeb)) {
  if (!fakes[name]) throw new Error(`whatsappWeb.${name} has no fake, and would reach WhatsApp.`);
  whatsappWeb[name] = fakes[name];
}
