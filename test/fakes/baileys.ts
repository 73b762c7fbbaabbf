import { createDecipheriv, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import {
  BufferJSON,
  encryptedStream,
  getMediaKeys,
  type proto,
  type WAMessage,
} from '@whiskeysockets/baileys';

// WhatsApp's side of the socket that ./baileys-socket.mjs puts in a gateway.

const digits = (start) => `${start}${randomInt(1e9, 1e10 - 1)}`;
const refusal = (code) => Object.assign(new Error('refused'), { code });

/** The WhatsApp id of each number that has one, also by the form in which people dial it. */
const accounts = new Map();

/** A socket that a gateway has opened. */
class Peer {
  hello;
  phone;
  qr;
  codes = [];
  /** Secrets that a refresh has retired, and the ids of refreshes that wait for their ack. */
  retired = [];
  unacknowledged = new Set();
  closed = false;
  private orders = 0;
  private readonly waiting = new Map();

  constructor(
    private readonly wire,
    answer,
  ) {
    wire.setNoDelay().on('close', () => {
      this.closed = true;
      for (const resolve of this.waiting.values()) resolve();
    });
    const lines = createInterface({ input: wire }).on('error', () => {});
    lines.on('line', (line) => {
      const { call, method, args, done, result } = JSON.parse(line, BufferJSON.reviver);
      if (done) return this.waiting.get(done)(result);
      try {
        this.write({ answer: call, result: answer(this, method, args) });
      } catch (error) {
        if (!error.code) throw error;
        this.write({ answer: call, refused: error.code });
      }
    });
    wire.on('error', () => {});
  }

  /** Resolves once the socket has done it, or has closed. */
  order(method, args = {}) {
    return new Promise((resolve) => {
      if (this.closed) return resolve(undefined);
      this.waiting.set(++this.orders, resolve);
      this.write({ order: this.orders, method, args });
    });
  }

  emit(event, data) {
    return this.order('emit', { event, data });
  }

  async close(code) {
    const closing = this.order('close', { code });
    this.closed = true;
    await closing;
  }

  /** Like Baileys, it writes the secret that the socket began with. */
  nextQr() {
    const [ref, noise, identity] = [60, 32, 32].map((size) => randomBytes(size).toString('base64'));
    this.qr = `https://wa.me/settings/linked_devices#2@${ref},${noise},${identity},${this.hello.secret},1`;
    return this.emit('connection.update', { qr: this.qr });
  }

  /** Retires the secret in the QR code. */
  async refresh() {
    const id = randomBytes(4).toString('hex');
    this.retired.push(await this.order('secret'));
    this.unacknowledged.add(id);
    const attrs = { id, from: '@s.whatsapp.net', type: 'companion_reg_refresh' };
    await this.order('stanza', { tag: 'notification', attrs });
  }

  accepts(qr) {
    const [ref, , , secret] = qr.split(',');
    return this.qr?.startsWith(`${ref},`) && !this.retired.includes(secret) && this.unacknowledged.size === 0;
  }

  private write(frame) {
    if (this.wire.writable) this.wire.write(`${JSON.stringify(frame, BufferJSON.replacer)}\n`);
  }
}

/** The business's phone. */
class Phone {
  readonly number = digits('34');
  readonly lid = `${digits('9000')}@lid`;
  /** The linked device's private key. Null when none is linked. */
  device = null;
  peer;
  logins = [];
  /** How often a login pushed out a socket that was still open. */
  conflicts = 0;
  /** Closes each login with this code. */
  refuseWith;
  failSends = 0;
  failLogout = false;
  sent = [];
  presences = [];
  /** What Baileys has learned of phone ids and LIDs. */
  readonly mapping = new Map();
  private readonly queued = [];

  get online() {
    return Boolean(this.peer && !this.peer.closed);
  }

  async link(peer) {
    this.device = peer.hello.noiseKey;
    await peer.emit('creds.update', {
      me: { id: `${this.number}:7@s.whatsapp.net`, lid: this.lid.replace('@', ':7@') },
      account: { details: randomBytes(16) },
    });
    await peer.close(515);
  }

  async logIn(peer) {
    this.logins.push(peer.hello);
    if (this.refuseWith) return peer.close(this.refuseWith);
    if (this.online) {
      this.conflicts++;
      void this.peer.close(440);
    }
    this.peer = Object.assign(peer, { phone: this });
    void peer.emit('connection.update', { connection: 'open' });
    await peer.order('upsert', { messages: this.queued.splice(0), type: 'append' });
  }

  /** Delivered once, as Baileys acknowledges at once. With no socket open they wait. */
  async deliver(...messages: WAMessage[]) {
    if (this.online) await this.peer.order('upsert', { messages, type: 'notify' });
    else this.queued.push(...messages);
  }

  /** With `dialled`, people know their number in another form than WhatsApp does. */
  customer({ number = digits('52'), dialled = number } = {}) {
    const customer = new Customer(this, number);
    accounts.set(number, customer.jid).set(dialled, customer.jid);
    return customer;
  }
}

class Customer {
  readonly jid: string;
  readonly lid = `${digits('8000')}@lid`;

  constructor(
    private readonly phone,
    readonly number: string,
  ) {
    this.jid = `${number}@s.whatsapp.net`;
  }

  message(content: string | proto.IMessage | undefined, { key = {}, ...rest } = {}): WAMessage {
    return {
      key: {
        remoteJid: this.jid,
        fromMe: false,
        participant: '',
        id: randomBytes(16).toString('hex').toUpperCase(),
        ...key,
      },
      message: typeof content === 'string' ? { conversation: content } : content,
      messageTimestamp: Math.floor(Date.now() / 1000),
      pushName: 'Ana',
      ...rest,
    };
  }

  async say(content, fields?) {
    const message = this.message(content, fields);
    await this.phone.deliver(message);
    return message;
  }

  /** Their phone tells how far a message has come: 3 is delivered, 4 read, and 0 refused. */
  report({ id, jid }, status: number, update = {}) {
    return this.phone.peer.emit('messages.update', [
      { key: { remoteJid: jid, fromMe: true, id }, update: { status, ...update } },
    ]);
  }

  received() {
    return this.phone.sent.filter(({ jid }) => jid === this.jid || jid === this.lid);
  }
}

export async function startWhatsApp() {
  const peers = [];
  const phones = [];
  const files = new Map();
  const state = { currentVersion: [2, 3000, 1099999999] };

  const methods = {
    hello(peer, hello) {
      peer.hello = hello;
      const phone = phones.find(({ device }) => device === hello.noiseKey);
      if (!hello.me) void peer.nextQr();
      else if (phone) void phone.logIn(peer);
      else void peer.close(401);
    },
    requestCode(peer, { phone }) {
      if (!/^\d+$/.test(phone)) throw refusal(400);
      peer.codes.push({ phone, code: randomBytes(4).toString('hex').toUpperCase() });
      return peer.codes.at(-1).code;
    },
    send({ phone, hello, closed }, message) {
      if (!phone || closed) throw refusal(428);
      if (phone.failSends > 0) {
        phone.failSends--;
        throw refusal(408);
      }
      if (!/^\d+@(s\.whatsapp\.net|lid)$/.test(message.jid) || !/^3EB0[0-9A-F]{18}$/.test(message.id))
        throw refusal(400);
      if (message.kind === 'documentMessage' && !message.part.mimetype) throw refusal(400);
      phone.sent.push({ ...message, pid: hello.pid });
    },
    onWhatsApp(_, { jid }) {
      const known = accounts.get(jid.split('@')[0]);
      return known ? [{ jid: known, exists: true }] : [];
    },
    upload(_, { sealed }) {
      const directPath = `/v/t62/${randomBytes(8).toString('hex')}.enc?oh=1`;
      files.set(`https://mmg.whatsapp.net${directPath}`, sealed);
      return directPath;
    },
    node: (peer, { tag, attrs }) => void (tag === 'ack' && peer.unacknowledged.delete(attrs.id)),
    presence: ({ phone }, presence) => void phone.presences.push(presence),
    otherForm: ({ phone }, { jid }) => phone.mapping.get(jid) ?? null,
    logout({ phone }) {
      if (phone.failLogout) throw refusal(408);
      phone.device = null;
    },
  };

  const wires = new Set();
  const sockets = createServer((wire) => {
    wires.add(wire);
    peers.push(new Peer(wire, (peer, method, args) => methods[method](peer, args)));
  }).listen(0, '127.0.0.1');
  const http = createHttpServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    if (pathname === '/version') return response.end(JSON.stringify(state.currentVersion));
    const file = files.get(searchParams.get('url'));
    response.writeHead(file ? 200 : 404).end(file);
  }).listen(0, '127.0.0.1');
  await Promise.all([once(sockets, 'listening'), once(http, 'listening')]);

  return Object.assign(state, {
    env: {
      FAKE_WHATSAPP_PORT: String(sockets.address().port),
      FAKE_WHATSAPP_HTTP: `http://127.0.0.1:${http.address().port}`,
    },
    peers,
    files,
    addPhone() {
      phones.push(new Phone());
      return phones.at(-1);
    },
    /** The open socket that offers this QR code, or this code. */
    offering({ qr, code }) {
      const peer = peers.find(
        (one) => !one.closed && (qr ? one.accepts(qr) : one.codes.at(-1)?.code === code),
      );
      if (!peer) throw new Error('That code is no longer valid.');
      return peer;
    },
    /** Encrypts a file as a sender's app does, and gives the fields of its message. */
    async upload(type, bytes) {
      const { mediaKey, encFilePath } = await encryptedStream(bytes, type);
      const directPath = methods.upload(null, { sealed: await readFile(encFilePath) });
      await rm(encFilePath);
      return { mediaKey, directPath };
    },
    /** Decrypts the file of a sent message, as the customer's app does. */
    async open({ kind, part }) {
      const { iv, cipherKey } = await getMediaKeys(part.mediaKey, kind.replace('Message', ''));
      const cipher = createDecipheriv('aes-256-cbc', cipherKey, iv);
      const sealed = files.get(`https://mmg.whatsapp.net${part.directPath}`).subarray(0, -10);
      return Buffer.concat([cipher.update(sealed), cipher.final()]);
    },
    async close() {
      for (const wire of wires) wire.destroy();
      http.closeAllConnections();
      await Promise.all([sockets, http].map((server) => new Promise((resolve) => server.close(resolve))));
    },
  });
}
