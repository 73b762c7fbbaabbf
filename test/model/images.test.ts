import { expect, test } from 'vitest';
import { ImagesUnsupported } from '../../src/engine/model.js';
import { fallbackChain } from '../../src/model/fallback-chain.js';
import { imagesIn } from '../fakes/openai-media.js';
import { assistant, call, connect, request, result, user } from './setup.js';

const images = [{ mimeType: 'image/png', bytes: Buffer.from('pixels') }];
const withCaption = (text) => request({ messages: [user(text)], images });
const imageCounts = (provider) => provider.requests.map(({ body }) => imagesIn(body).length);

test("images go with the last customer's message, also after a round of tools", async () => {
  const { client, sent } = await connect();
  const messages = [user('hi'), assistant('hello'), user('this'), assistant('', [call('a')]), result('a')];
  await client.complete(request({ messages, images }));
  expect(imagesIn(sent())).toHaveLength(1);
  expect(sent().messages[3].content).toEqual([
    { type: 'text', text: 'this' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,cGl4ZWxz' } },
  ]);
});

test.each([
  [400, 'Invalid content type. image_url is only supported by certain models.'],
  [400, 'messages[1]: unknown variant `image_url`, expected `text`'],
  [400, 'messages[1].content must be a string'],
  [404, 'No endpoints found that support image input'],
  [500, 'image input is not supported'],
])('a model that answers %i "%s" is sent no more images', async (status, error) => {
  const { provider, client } = await connect();
  provider.answer((body) => (imagesIn(body).length > 0 ? { status, error } : body.messages[1].content));
  await expect(client.complete(withCaption(''))).rejects.toBeInstanceOf(ImagesUnsupported);
  expect((await client.complete(withCaption('this'))).text).toBe(
    'this\n\n[The customer also sent an image, which you cannot see.]',
  );
  expect(imageCounts(provider)).toEqual([1, 0]);
});

test('one broken image does not blind the model to the next', async () => {
  const { provider, client } = await connect();
  await client.complete({ ...withCaption('this'), images: [{ ...images[0], mimeType: 'image/broken' }] });
  await client.complete(withCaption('this'));
  expect(imageCounts(provider)).toEqual([1, 0, 1]);
});

test('a chain passes an image on to a model that sees, and cannot see only when none does', async () => {
  const { client } = await connect();
  const chainOf = (...names) => fallbackChain(names.map((name) => ({ name, model: client.withModel(name) })));
  expect((await chainOf('blind', 'sighted').complete(withCaption(''))).model).toBe('sighted');
  await expect(chainOf('blind', 'blind-too').complete(withCaption(''))).rejects.toBeInstanceOf(
    ImagesUnsupported,
  );
});
