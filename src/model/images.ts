import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import { type Image, ImagesUnsupported, type ModelRequest } from '../engine/model.js';
import type { Quirk } from './quirks.js';

/** The types that providers take, by how their files begin. */
const SIGNATURES: [mimeType: string, start: RegExp][] = [
  ['image/jpeg', /^ffd8ff/],
  ['image/png', /^89504e470d0a1a0a/],
  ['image/gif', /^47494638/],
  ['image/webp', /^52494646.{8}57454250/],
];

/**
 * Recognises an image by its bytes, or gives null. The type that a sender states is ignored, since providers check.
 */
export function imageFrom(bytes: Buffer): Image | null {
  const start = bytes.toString('hex', 0, 12);
  const mimeType = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  return mimeType ? { mimeType, bytes } : null;
}

/** Adds the images to the last customer's message, or a note of them for a model that refused them. */
export function withImages(
  wire: ChatCompletionMessageParam[],
  { images = [], messages }: ModelRequest,
  quirks: ReadonlySet<Quirk>,
): ChatCompletionMessageParam[] {
  const index = wire.findLastIndex(({ role }) => role === 'user');
  const text = wire[index]?.content;
  if (images.length === 0 || typeof text !== 'string') return wire;

  if (!quirks.has('refuses-images') && !quirks.has('refuses-these-images')) {
    const parts = images.map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrl(image) } }));
    return wire.with(index, { role: 'user', content: [{ type: 'text', text }, ...parts] });
  }

  if (!messages.findLast((message) => message.role === 'user')?.text.trim()) {
    const cause = quirks.has('refuses-images')
      ? 'the model takes no images'
      : 'the provider refused the image';
    throw new ImagesUnsupported(`${cause}, and the message has no text`);
  }
  const what = images.length === 1 ? 'an image' : `${images.length} images`;
  return wire.with(index, {
    role: 'user',
    content: `${text}\n\n[The customer also sent ${what}, which you cannot see.]`,
  });
}

function dataUrl({ mimeType, bytes }: Image): string {
  return `data:${mimeType};base64,${Buffer.from(bytes).toString('base64')}`;
}
