import { createHash, timingSafeEqual } from 'node:crypto';

/** Digests have one length, so the time that the comparison takes reveals neither the secret nor its length. */
export function matchesSecret(given: unknown, secret: string): boolean {
  return typeof given === 'string' && timingSafeEqual(digest(given), digest(secret));
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
