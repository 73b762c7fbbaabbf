import type { Failure } from './failure.js';

/** Something that one model demands and others refuse, so that it can only be learned from a refusal. */
export type Quirk =
  | 'other-token-limit-name'
  | 'no-reasoning-with-tools'
  | 'needs-reasoning-content'
  | 'refuses-reasoning-content'
  | 'refuses-reasoning-details'
  | 'needs-thought-signature'
  | 'needs-alternating-roles'
  | 'refuses-stream-options'
  | 'refuses-streaming'
  | 'refuses-images'
  /** It holds for one request, so that one customer's broken file blinds the model to nobody else's. */
  | 'refuses-these-images';

const UNKNOWN_FIELD = /unsupported|not supported|unknown|unrecognized|not permitted|extra_forbidden/i;

const MUST_ALTERNATE = /(must|should)( be)? alternat|(successive|consecutive) user/i;

const TAKES_NO_IMAGES =
  /only supported by certain models|unknown variant .image_url|content.{0,20} must be a string|(not|n't|that) support (image|vision|multi-?modal)|not a multi-?modal|(image inputs?|images|vision) (is|are) not (supported|enabled)|required for image input/i;

/** The quirk that would explain why the provider refused `sent`, if any does. */
export function findQuirk({ details }: Failure, sent: { messages: { content?: unknown }[] }): Quirk | null {
  // It is about what the model wrote, and quotes the names of a tool's fields, which may be anything.
  if (details.rejectedCall !== undefined) return null;

  const text = `${details.labels} ${details.said}`;
  const hasImages = sent.messages.some(({ content }) => Array.isArray(content));
  // Routers say this with a 404, and local servers with a 500.
  if (hasImages && TAKES_NO_IMAGES.test(text)) return 'refuses-images';
  // So does a local server whose chat template raises an error.
  if (MUST_ALTERNATE.test(text)) return 'needs-alternating-roles';
  if (hasImages && details.status === 413) return 'refuses-these-images';
  if (details.status !== 400 && details.status !== 422) return null;

  if ('stream_options' in sent && /stream_options|include_usage/.test(text)) return 'refuses-stream-options';
  if ('stream' in sent && /\bstream(ing)?\b/i.test(text)) return 'refuses-streaming';

  // A limit that is merely too large is the admin's to fix, as is an effort that does not exist.
  const limit = ['max_tokens', 'max_completion_tokens'].find((name) => name in sent);
  if (limit && text.includes(limit) && UNKNOWN_FIELD.test(text)) return 'other-token-limit-name';

  if (text.includes('reasoning_effort') && 'tools' in sent) {
    if (!('reasoning_effort' in sent) || /tool/i.test(text)) return 'no-reasoning-with-tools';
  }

  if (text.includes('reasoning_content')) {
    return UNKNOWN_FIELD.test(text) ? 'refuses-reasoning-content' : 'needs-reasoning-content';
  }
  if (text.includes('reasoning_details') && UNKNOWN_FIELD.test(text)) return 'refuses-reasoning-details';
  if (/thought.?signature/i.test(text)) return 'needs-thought-signature';
  return hasImages && /image/i.test(text) ? 'refuses-these-images' : null;
}
