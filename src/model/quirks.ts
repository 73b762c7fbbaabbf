import type { Failure } from './failure.js';

/** Something that one model demands and others refuse, so that it can only be learned from a refusal. */
export type Quirk =
  | 'other-token-limit-name'
  | 'no-reasoning-with-tools'
  | 'needs-reasoning-content'
  | 'refuses-reasoning-content'
  | 'needs-thought-signature'
  | 'needs-alternating-roles';

const UNKNOWN_FIELD = /unsupported|not supported|unknown|unrecognized|not permitted|extra_forbidden/i;

/** The quirk that would explain why the provider refused `sent`, if any does. */
export function diagnose({ details }: Failure, sent: object): Quirk | null {
  if (details.status !== 400 && details.status !== 422) return null;
  const text = `${details.labels} ${details.said}`;

  // A limit that is merely too large is the admin's to fix, as is an effort that does not exist.
  const limit = ['max_tokens', 'max_completion_tokens'].find((name) => name in sent);
  if (limit && text.includes(limit) && UNKNOWN_FIELD.test(text)) return 'other-token-limit-name';

  if (text.includes('reasoning_effort') && 'tools' in sent) {
    if (!('reasoning_effort' in sent) || /tool/i.test(text)) return 'no-reasoning-with-tools';
  }

  if (text.includes('reasoning_content')) {
    return UNKNOWN_FIELD.test(text) ? 'refuses-reasoning-content' : 'needs-reasoning-content';
  }
  if (/thought.?signature/i.test(text)) return 'needs-thought-signature';
  if (/must alternate|successive user/i.test(text)) return 'needs-alternating-roles';
  return null;
}
