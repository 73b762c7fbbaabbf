import { expect, onTestFinished, test } from 'vitest';
import { mayHoldMedia } from '../../../channels/whatsapp-cloud/media.js';
import { whatsappCloudNetwork } from '../../../channels/whatsapp-cloud/network.js';
import { startWhatsAppCloud } from '../../fakes/whatsapp-cloud.js';

const BYTES = Buffer.from('OggS and a voice');

async function startMeta() {
  const meta = await startWhatsAppCloud();
  onTestFinished(() => meta.close());
  return meta;
}

async function setUp() {
  const meta = await startMeta();
  const number = meta.addNumber();
  const { id, accessToken, appSecret, verifyToken } = number;
  const secrets = { phoneNumberId: id, accessToken, appSecret, verifyToken };
  const channel = whatsappCloudNetwork({ apiRoot: meta.url }).open({ secrets, webhook: null }, {});
  const download = (ref, maxBytes = BYTES.length, signal = new AbortController().signal) =>
    channel.download({ kind: 'voice', ref }, { maxBytes, signal });
  return { meta, number, download };
}

test('downloads a file of exactly the limit', async () => {
  const { number, download } = await setUp();
  expect(await download(number.addFile(BYTES))).toEqual(BYTES);
});

test('does not fetch a file that is said to be too large, and stops one that turns out to be', async () => {
  const { meta, number, download } = await setUp();
  await expect(download(number.addFile(BYTES), 5)).rejects.toThrow('larger than the limit of 5 bytes');
  expect(meta.requests).toHaveLength(1);
  await expect(download(number.addFile(BYTES, { file_size: 1 }), 5)).rejects.toThrow('larger than the limit');
});

test('says why a file could not be had', async () => {
  const { meta, number, download } = await setUp();
  await expect(download('404')).rejects.toThrow('does not exist');
  await expect(download(number.addFile(BYTES, { url: `${meta.url}/files/1` }))).rejects.toThrow('HTTP 400');
  await expect(download(number.addFile(BYTES), 99, AbortSignal.abort())).rejects.toThrow('no answer in time');
});

test('sends the token to no other server', async () => {
  const [{ number, download }, other] = await Promise.all([setUp(), startMeta()]);
  const file = number.addFile(BYTES, { url: `${other.url}/files/1` });
  await expect(download(file)).rejects.toThrow("not a host of Meta's");
  expect(other.requests).toEqual([]);
});

test.each([
  ['https://lookaside.fbsbx.com/a', true],
  ['https://proxy.example/a', true],
  ['http://lookaside.fbsbx.com/a', false],
  ['https://notfbsbx.com/a', false],
  ['https://fbsbx.com.example/a', false],
  ['https://lookaside.fbsbx.com@files.example/a', false],
])('whether %s may hold media is %s', (address, expected) => {
  expect(mayHoldMedia(address, 'https://proxy.example/meta')).toBe(expected);
});
