import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

const FORMAT = 'v1';
const TAG_BYTES = 16;

/** Encrypts stored secrets with AES-256-GCM, under keys derived from `TURNO_SECRET_KEY`. */
export class Cipher {
  private readonly encryptionKey: Buffer;
  private readonly derivationKey: Buffer;

  constructor(secretKey: string) {
    this.encryptionKey = Buffer.from(hkdfSync('sha256', secretKey, 'turno', 'encryption', 32));
    this.derivationKey = Buffer.from(hkdfSync('sha256', secretKey, 'turno', 'derivation', 32));
  }

  /** `owner` names the row that holds the result, so that a copy in another row does not open. */
  seal(secret: string, owner: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv('aes-256-gcm', this.encryptionKey, nonce).setAAD(Buffer.from(owner));
    const body = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
    return [FORMAT, ...[nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64url'))].join(
      '.',
    );
  }

  /** Null when it was sealed under another key or for another owner. */
  open(sealed: string, owner: string): string | null {
    const [nonce, tag, body] = sealed
      .split('.')
      .slice(1)
      .map((part) => Buffer.from(part, 'base64url'));
    if (!nonce || !tag || !body) return null;
    try {
      const decipher = createDecipheriv('aes-256-gcm', this.encryptionKey, nonce, {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(tag);
      return Buffer.concat([decipher.update(body), decipher.final()]).toString('utf8');
    } catch {
      return null;
    }
  }

  /** A secret that every process works out alike, so that it need not be stored. */
  derive(purpose: string): string {
    return createHmac('sha256', this.derivationKey).update(purpose).digest('base64url');
  }
}

export interface SealedRow {
  tenantId: string;
  id: string;
  name: string;
  sealed: string;
}

/** A column that holds results of `Cipher.seal`, in a table that has a `tenant_id`. */
export interface SealedColumn {
  table: string;
  column: string;
  /** The columns that become a row's `id` and `name`. */
  id: string;
  name: string;
  /** The column that says when an admin entered the secret, if admins do. */
  savedAt?: string;
  /** What the row's secret was sealed for. */
  owner(row: SealedRow): string;
}
