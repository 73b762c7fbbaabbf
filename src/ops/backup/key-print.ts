import type { Cipher } from '../../platform/cipher.js';

export function keyPrintOf(cipher: Cipher): string {
  return cipher.derive('backup-key-print');
}
