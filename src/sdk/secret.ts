import { timingSafeEqual } from 'node:crypto';

/** Compares in constant time, which does not tell how much of a guess was right. */
export function matchesSecret(given: unknown, secret: string): boolean {
  if (typeof given !== 'string') return false;
  const [guess, expected] = [Buffer.from(given), Buffer.from(secret)];
  return guess.length === expected.length && timingSafeEqual(guess, expected);
}
