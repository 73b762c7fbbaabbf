import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import {
  aesDecryptGCM,
  aesEncryptGCM,
  Curve,
  decodeBinaryNode,
  encodeBinaryNode,
  hkdf,
  NOISE_MODE,
  NOISE_WA_HEADER,
  proto,
  sha256,
  WA_ADV_ACCOUNT_SIG_PREFIX,
  WA_CERT_DETAILS,
} from '@whiskeysockets/baileys';

// WhatsApp's WebSocket on loopback, as far as pairing goes, for the real Baileys in the test's own process.

const { WebSocketServer } = createRequire(import.meta.resolve('@whiskeysockets/baileys'))('ws');
const NOTHING = Buffer.alloc(0);

export const node = (tag, attrs = {}, content = undefined) => ({ tag, attrs, content });

function nonce(count) {
  const bytes = Buffer.alloc(12);
  bytes.writeUInt32BE(count, 8);
  return bytes;
}

function keysFrom(secret, salt) {
  const keys = Buffer.from(hkdf(secret, 64, { salt, info: '' }));
  return [keys.subarray(0, 32), keys.subarray(32)];
}

/** One client's connection. The handshake is Noise XX, after which each stanza is encrypted. */
class Connection {
  /** The stanzas that the client has sent. */
  readonly received = [];
  private readonly ephemeral = Curve.generateKeyPair();
  private hash = Buffer.from(NOISE_MODE);
  private salt = this.hash;
  private key;
  private transport;
  private reads = 0;
  private writes = 0;

  constructor(
    private readonly wire,
    private readonly root,
  ) {
    wire.on('message', async (data) => {
      if (!this.key) return this.greet(data.subarray(NOISE_WA_HEADER.length + 3));
      if (!this.transport) return this.finish(data.subarray(3));
      const stanza = aesDecryptGCM(data.subarray(3), this.transport[0], nonce(this.reads++), NOTHING);
      this.received.push(await decodeBinaryNode(stanza));
    });
  }

  get ready() {
    return Boolean(this.transport);
  }

  send(stanza) {
    this.write(aesEncryptGCM(encodeBinaryNode(stanza), this.transport[1], nonce(this.writes++), NOTHING));
  }

  /** A phone scans this code, and signs the new device with the secret that it holds. */
  scan(qr, number) {
    const [, , identity, secret] = qr.split(',').map((field) => Buffer.from(field, 'base64'));
    const phone = Curve.generateKeyPair();
    const device = proto.ADVDeviceIdentity.encode({ rawId: 1, keyIndex: 1 }).finish();
    const details = proto.ADVSignedDeviceIdentity.encode({
      details: device,
      accountSignatureKey: phone.public,
      accountSignature: Curve.sign(
        phone.private,
        Buffer.concat([WA_ADV_ACCOUNT_SIG_PREFIX, device, identity]),
      ),
    }).finish();
    const hmac = createHmac('sha256', secret).update(details).digest();
    const success = node('pair-success', {}, [
      node('device-identity', {}, proto.ADVSignedDeviceIdentityHMAC.encode({ details, hmac }).finish()),
      node('device', { jid: `${number}:7@s.whatsapp.net`, lid: '9000:7@lid' }),
    ]);
    this.send(node('iq', { id: 'scan', type: 'set', from: '@s.whatsapp.net' }, [success]));
  }

  private greet(frame) {
    const theirs = proto.HandshakeMessage.decode(frame).clientHello.ephemeral;
    const own = Curve.generateKeyPair();
    for (const part of [NOISE_WA_HEADER, theirs, this.ephemeral.public]) this.mixHash(part);
    this.mixKey(this.ephemeral, theirs);
    const sealedKey = this.seal(own.public);
    this.mixKey(own, theirs);
    const details = proto.CertChain.NoiseCertificate.Details.encode({
      issuerSerial: 0,
      key: this.root.public,
    }).finish();
    const certificate = { details, signature: Curve.sign(this.root.private, details) };
    const payload = this.seal(
      proto.CertChain.encode({ leaf: certificate, intermediate: certificate }).finish(),
    );
    const serverHello = { ephemeral: this.ephemeral.public, static: sealedKey, payload };
    this.write(proto.HandshakeMessage.encode({ serverHello }).finish());
  }

  private finish(frame) {
    const sealedKey = proto.HandshakeMessage.decode(frame).clientFinish.static;
    this.mixKey(this.ephemeral, aesDecryptGCM(sealedKey, this.key, nonce(1), this.hash));
    this.transport = keysFrom(NOTHING, this.salt);
  }

  private mixHash(data) {
    this.hash = sha256(Buffer.concat([this.hash, data]));
  }

  private mixKey(own, theirs) {
    [this.salt, this.key] = keysFrom(Curve.sharedKey(own.private, theirs), this.salt);
  }

  private seal(data) {
    const sealed = aesEncryptGCM(data, this.key, nonce(0), this.hash);
    this.mixHash(sealed);
    return sealed;
  }

  private write(frame) {
    const length = Buffer.alloc(3);
    length.writeUIntBE(frame.length, 0, 3);
    this.wire.send(Buffer.concat([length, frame]));
  }
}

/** Until it is closed, Baileys in this process trusts this server's certificate in place of WhatsApp's. */
export async function startWhatsAppWeb() {
  const root = Curve.generateKeyPair();
  const trusted = WA_CERT_DETAILS.PUBLIC_KEY;
  WA_CERT_DETAILS.PUBLIC_KEY = root.public;
  const connections = [];
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (wire) => connections.push(new Connection(wire, root)));
  await once(server, 'listening');

  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    connections,
    async close() {
      WA_CERT_DETAILS.PUBLIC_KEY = trusted;
      for (const wire of server.clients) wire.terminate();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
