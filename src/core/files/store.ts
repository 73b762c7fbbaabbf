import type { EntityManager } from '@mikro-orm/postgresql';
import { validate as isUuid } from 'uuid';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { forTenant } from '../../platform/tenant-work.js';
import type { OutgoingFile } from '../../sdk/channel.js';
import { MIB } from '../../sdk/outgoing-file.js';
import { StoredFile } from './entities.js';
import { cleanName, typeOf, withEnding } from './file-type.js';

/** The most that Telegram lets a bot fetch. */
export const MAX_FILE_BYTES = 20 * MIB;
const SLICE_BYTES = MIB;
/** Of the tenant's storage. The rest is for staff, whom customers must not be able to shut out. */
const CUSTOMERS_SHARE = 0.9;
const CUSTOMER_MIB_A_DAY = 100;

/** A file as its sender gave it. Neither its name nor its type is trusted. */
export interface Upload {
  name: string;
  statedType?: string;
  bytes: Buffer;
}

type Owner = Pick<StoredFile, 'tenantId'> &
  Partial<Pick<StoredFile, 'contactId' | 'messageId' | 'uploader' | 'description'>>;

/** Keeps files' bytes in the database, in slices, within each tenant's limit. */
export class FileStore {
  constructor(
    private readonly database: Database,
    /** For each tenant. */
    readonly maxTenantBytes: number,
  ) {}

  /** Stores a new file in the caller's transaction. Past a limit it throws `too_large`. */
  async add(em: EntityManager, owner: Owner, upload: Upload): Promise<StoredFile> {
    if (upload.bytes.length === 0)
      throw refusal('invalid_input', 'empty_upload', 'The file is empty. Send its bytes as the body.');
    if (upload.statedType?.startsWith('multipart/'))
      throw refusal(
        'invalid_input',
        'upload_in_form',
        "Send the file's own bytes as the body, and not a form.",
      );
    const file = em.create(StoredFile, { ...owner, name: '', mimeType: '', size: 0, status: 'pending' });
    await em.flush();
    await this.fill(em, file, upload);
    return file;
  }

  /** Gives a file its bytes. The caller's transaction has made or locked the row. */
  async fill(em: EntityManager, file: StoredFile, { name: given, statedType, bytes }: Upload): Promise<void> {
    await this.requireRoom(file, bytes.length, em);
    for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
      await this.database.query(
        'insert into file_slices (file_id, position, bytes) values ($1, $2, $3)',
        [file.id, start / SLICE_BYTES, bytes.subarray(start, start + SLICE_BYTES)],
        em,
      );
    }
    // Files are written side by side, and counted one at a time, so that together they cannot pass the limit.
    await this.database.query(
      'select pg_advisory_xact_lock(hashtextextended($1, 0))',
      [`files ${file.tenantId}`],
      em,
    );
    await this.requireRoom(file, bytes.length, em);
    const name = cleanName(given) || 'file';
    const mimeType = typeOf(bytes, name, statedType);
    if (file.status === 'lost') file.problem = null;
    em.assign(file, { name: withEnding(name, mimeType), mimeType, size: bytes.length, status: 'kept' });
    await em.flush();
  }

  /** Throws `too_large` unless this many more bytes fit in what the tenant, and the customer who sent them, may store. */
  async requireRoom(owner: Owner, bytes: number, em?: EntityManager): Promise<void> {
    const byCustomer = Boolean(owner.messageId ?? owner.uploader);
    const most = this.maxTenantBytes * (byCustomer ? CUSTOMERS_SHARE : 1);
    if ((await this.usedBytes(owner.tenantId, em)) + bytes > most) {
      throw refusal(
        'too_large',
        'storage_full',
        'There is no room for the file in the {mib} MiB that a tenant may store. Delete files, or raise TURNO_FILE_STORAGE_MIB.',
        { mib: this.maxTenantBytes / MIB },
      );
    }
    if (!byCustomer || !owner.contactId) return;
    const today = `contact_id = $1 and message_id is not null and created_at > now() - interval '1 day'`;
    if ((await this.sum(today, owner.contactId, em)) + bytes > CUSTOMER_MIB_A_DAY * MIB) {
      throw refusal(
        'too_large',
        'customer_storage_full',
        'The customer has sent over {mib} MiB of files in one day.',
        {
          mib: CUSTOMER_MIB_A_DAY,
        },
      );
    }
  }

  /** Those of these files that exist, in no order. */
  async byIds(tenantId: string, ids: readonly string[]): Promise<StoredFile[]> {
    return ids.length > 0 ? this.database.em().find(StoredFile, { tenantId, id: { $in: [...ids] } }) : [];
  }

  usedBytes(tenantId: string, em?: EntityManager): Promise<number> {
    return this.sum('tenant_id = $1', tenantId, em);
  }

  /** The bytes from `start` up to `end`, a slice at a time. No connection is held while the reader is slow. */
  async *slices({ id, tenantId, size }: StoredFile, start = 0, end = size): AsyncGenerator<Buffer> {
    for (let position = Math.floor(start / SLICE_BYTES); position * SLICE_BYTES < end; position++) {
      const [slice] = await forTenant({ tenantId }, () =>
        this.database.query<{ bytes: Buffer }>(
          'select bytes from file_slices where file_id = $1 and position = $2',
          [id, position],
        ),
      );
      if (!slice) throw new FileGone();
      const offset = position * SLICE_BYTES;
      yield slice.bytes.subarray(Math.max(0, start - offset), end - offset);
    }
  }

  /** A whole file, for a service or a model that takes it in one piece. Null unless it is kept. */
  async read(tenantId: string, id: string): Promise<OutgoingFile | null> {
    const file =
      isUuid(id) && (await this.database.em().findOne(StoredFile, { tenantId, id, status: 'kept' }));
    if (!file) return null;
    const slices: Buffer[] = [];
    try {
      for await (const slice of this.slices(file)) slices.push(slice);
    } catch (error) {
      if (error instanceof FileGone) return null;
      throw error;
    }
    return { name: file.name, mimeType: file.mimeType, bytes: Buffer.concat(slices) };
  }

  private async sum(where: string, value: string, em?: EntityManager): Promise<number> {
    const text = `select coalesce(sum(size), 0)::float8 as bytes from files where ${where}`;
    return (await this.database.query<{ bytes: number }>(text, [value], em))[0]?.bytes ?? 0;
  }
}

class FileGone extends Error {
  override message = 'The file was deleted while it was read';
}
