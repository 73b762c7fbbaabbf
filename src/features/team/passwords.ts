import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { refusal } from '../../platform/errors.js';

const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 2 ** 20 };
/** Names the cost, so that a later one can be told from it. */
const FORMAT = 'scrypt-15-8-3';
const MAX_WAITING = 30;

export const typedPassword = z.string().max(200);
export const newPassword = typedPassword.min(10);

let last: Promise<unknown> = Promise.resolve();
let waiting = 0;

/** One at a time, since scrypt shares its threads with the name lookups that replies need. */
async function derive(password: string, salt: string): Promise<Buffer> {
  if (waiting >= MAX_WAITING)
    throw refusal('unavailable', 'sign_in_busy', 'Too many people are signing in. Try again in a moment.');
  waiting++;
  const derived = last.then(
    () =>
      new Promise<Buffer>((resolve, reject) =>
        // Keyboards differ in whether "ñ" is one character or two.
        scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
          error ? reject(error) : resolve(key),
        ),
      ),
  );
  last = derived.catch(() => {}).then(() => waiting--);
  return derived;
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return [FORMAT, salt, (await derive(password, salt)).toString('base64url')].join('$');
}

/** It takes as long with no hash, so that the time does not tell whether an account exists. */
export async function isPassword(password: string, hash = ''): Promise<boolean> {
  const [, salt = '', key = ''] = hash.split('$');
  const [given, stored] = [await derive(password, salt), Buffer.from(key, 'base64url')];
  return given.length === stored.length && timingSafeEqual(given, stored);
}
