import type { Cipher } from '../../platform/cipher.js';

/** A fingerprint of the secret key, by which a restore notices another key. */
export function keyPrintOf(cipher: Cipher): string {
  return cipher.derive('backup-key-print');
}
