import { randomBytes } from 'node:crypto';
import * as baileys from '@whiskeysockets/baileys';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { contentOf } from '../../../channels/whatsapp/content.js';
import { download, mediaRef } from '../../../channels/whatsapp/media.js';
import { startWhatsApp } from '../../fakes/baileys.js';

const whatsapp = await startWhatsApp();
afterAll(() => whatsapp.close());

const service = {
  fetchMedia: (url, signal) =>
    fetch(`${whatsapp.env.FAKE_WHATSAPP_HTTP}/media?${new URLSearchParams({ url })}`, { signal }),
};
const attachmentOf = (message) => contentOf(baileys, { key: {}, message }).attachments[0];
const fetched = (attachment, maxBytes, signal = new AbortController().signal) =>
  download(service, attachment, { maxBytes, signal });

async function voiceNote(bytes) {
  const media = await whatsapp.upload('audio', bytes);
  return attachmentOf({ audioMessage: { ...media, ptt: true, mimetype: 'audio/ogg; codecs=opus' } });
}

test('a voice note is decrypted, up to the limit and not a byte more', async () => {
  const bytes = randomBytes(100_000);
  const voice = await voiceNote(bytes);
  expect(voice).toMatchObject({ kind: 'voice', mimeType: 'audio/ogg' });
  expect((await fetched(voice, 100_000)).equals(bytes)).toBe(true);
  await expect(fetched(voice, 99_999)).rejects.toThrow('larger than the limit');
});

test('a file with no end is cut off at the limit', async () => {
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1024)) });
  const limits = { maxBytes: 10_000, signal: new AbortController().signal };
  await expect(
    download({ fetchMedia: async () => new Response(endless) }, await voiceNote(randomBytes(1)), limits),
  ).rejects.toThrow('larger than the limit');
});

test('a file that is damaged, gone or given up on is refused with its cause', async () => {
  const voice = await voiceNote(randomBytes(100));
  const { url } = JSON.parse(voice.ref);
  await expect(fetched(voice, 1000, AbortSignal.abort())).rejects.toMatchObject({ kind: 'unreachable' });
  whatsapp.files.get(url)[0] ^= 1;
  await expect(fetched(voice, 1000)).rejects.toThrow('damaged');
  whatsapp.files.delete(url);
  await expect(fetched(voice, 1000)).rejects.toThrow('(404)');
});

test("an album's photo names its album", async () => {
  const bytes = randomBytes(100);
  const photo = attachmentOf({
    messageContextInfo: { messageAssociation: { parentMessageKey: { id: 'ALBUM' } } },
    associatedChildMessage: {
      message: { imageMessage: { ...(await whatsapp.upload('image', bytes)), mimetype: 'image/jpeg' } },
    },
  });
  expect(photo).toMatchObject({ kind: 'image', mimeType: 'image/jpeg', album: 'ALBUM' });
  expect(await fetched(photo, 100)).toEqual(bytes);
});

test('a view-once message that only the phone can open is unreadable, not ignored', () => {
  expect(contentOf(baileys, { key: { isViewOnce: true } })).toEqual({
    text: '',
    pressedButton: false,
    attachments: [{ kind: 'other' }],
  });
});

test("no address but one of WhatsApp's media hosts becomes a ref", () => {
  const mediaKey = randomBytes(32);
  const pieces = [
    'https://',
    'http://',
    'mmg.whatsapp.net',
    'other.invalid',
    '.',
    '@',
    ':8443',
    '/',
    '\\',
    '#',
    '?',
  ];
  const address = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.constantFrom('url', 'directPath'), address, (field, text) => {
      const ref = mediaRef('image', { mediaKey, [field]: text });
      if (ref) expect(JSON.parse(ref).url).toMatch(/^https:\/\/mmg\.whatsapp\.net\//);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(mediaRef('image', { mediaKey, url: 'https://media-mad1-1.cdn.whatsapp.net/v/a.enc' })).toBeDefined();
});
