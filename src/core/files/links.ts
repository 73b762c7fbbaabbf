import type { Cipher } from '../../platform/cipher.js';
import { matchesSecret } from '../../sdk/secret.js';
import type { StoredFile } from './entities.js';

const HOUR_S = 3600;

/** When a link that is made now expires, in seconds. It changes once an hour, so a browser's cache is of use. */
export function linkExpiry(): number {
  return (Math.floor(Date.now() / 1000 / HOUR_S) + 2) * HOUR_S;
}

/** Addresses that open one file with no token, as an `<img>` must. Each is signed, and lasts one to two hours. */
export class FileLinks {
  constructor(
    private readonly cipher: Cipher,
    private readonly baseUrl: () => string,
  ) {}

  /** Relative to the gateway's address. */
  path(id: string): string {
    const expires = linkExpiry();
    return `files/${id}?expires=${expires}&signature=${this.sign(id, String(expires))}`;
  }

  /** Null for a file that has no bytes, and will have none. */
  url({ id, status }: Pick<StoredFile, 'id' | 'status'>): string | null {
    return status === 'lost' ? null : `${this.baseUrl()}/${this.path(id)}`;
  }

  isValid(id: string, expires: string, signature: string): boolean {
    return matchesSecret(signature, this.sign(id, expires)) && Number(expires) * 1000 > Date.now();
  }

  private sign(id: string, expires: string): string {
    return this.cipher.derive(`file-link:${id}:${expires}`);
  }
}
