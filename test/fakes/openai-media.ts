import type { ChatBody } from './openai-rules.js';

export interface Upload {
  model: string;
  fileName: string;
  type: string;
  bytes: Buffer;
}

/** The image links of a request, in order. */
export function imagesIn(body: ChatBody): string[] {
  return (body.messages ?? [])
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .flatMap((part) => (part.type === 'image_url' ? [part.image_url.url] : []));
}

export function textOf(content) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : content;
}

/** A model whose name has "blind" in it takes no images. */
export function imageRefusal(body: ChatBody): string | undefined {
  const images = imagesIn(body);
  if (images.length > 0 && body.model.includes('blind')) {
    return 'Invalid content type. image_url is only supported by certain models.';
  }
  const readable = images.every((url) => /^data:image\/(png|jpeg|gif|webp);base64,[\w+/]+=*$/.test(url));
  return readable ? undefined : 'You uploaded an unsupported image.';
}

export async function readUpload(contentType: string, body: Buffer): Promise<Upload> {
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData();
  const file = form.get('file');
  const bytes = Buffer.from(await file.arrayBuffer());
  return { model: form.get('model'), fileName: file.name, type: file.type, bytes };
}

export function uploadRefusal({ model, fileName }: Upload): string | undefined {
  if (!model) return 'You must provide a model parameter.';
  return /\.(flac|mp3|mp4|mpeg|mpga|m4a|ogg|wav|webm)$/.test(fileName)
    ? undefined
    : 'Unsupported file format.';
}
