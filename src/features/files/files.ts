import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import { refuseIfInUse } from '../../core/agents/in-use.js';
import { requireContact } from '../../core/contacts/find-contact.js';
import type { Run } from '../../core/conversations/entities.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { API_UPLOADER, KEEP_JOB } from '../../core/files/attachments.js';
import { OF_BUSINESS, StoredFile } from '../../core/files/entities.js';
import { cleanName } from '../../core/files/file-type.js';
import { findFiles } from '../../core/files/find-files.js';
import type { Upload } from '../../core/files/store.js';
import { fileLists } from '../../engine/reply-files.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import { filledText, type Input, NOT_BLANK, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { forTenant } from '../../platform/tenant-work.js';
import { pause } from '../../platform/waiting.js';
import { storableText } from '../../sdk/storable.js';

/** A reader waits this long for a file that is still being fetched, so that an `<img>` of a new message loads. */
const PENDING = { looks: 60, everyMs: 250 };

export const uploadInput = z.strictObject({
  name: z
    .string()
    .max(1000)
    .refine((name) => cleanName(name) !== '', NOT_BLANK)
    .describe('What the file is called, such as menu.pdf.'),
  description: filledText(500).nullish().describe('What a model is told of it.'),
  contact: z.string().nullish().describe('The one contact whom it is for. It is erased with them.'),
});

const IN_USE = `
  select
    array(select distinct slug from record_files join entities on entities.id = entity_id where file_id = $2) as entities,
    exists (select from outbox join outgoing using (source_id, position)
      where outbox.tenant_id = $1 and reply -> 'files' @> to_jsonb($2::uuid::text)) as queued`;

/** Uploading, reading and deleting a tenant's files. */
export class Files {
  constructor(private readonly needs: FeatureNeeds) {}

  /** A run key's upload is a customer's: it waits for the run that attaches it. */
  async upload(
    caller: Caller,
    input: Partial<Input<typeof uploadInput>>,
    content: Omit<Upload, 'name'>,
  ): Promise<StoredFile> {
    requireRole(caller, 'run');
    const { name, description, contact } = parseInput(uploadInput, input);
    if (contact) requireRole(caller, 'operator');
    const { database, files } = this.needs;
    const { tenantId } = caller;
    return database.transaction(async (em) => {
      const owner = contact ? await requireContact(em, tenantId, contact) : null;
      const uploader = caller.role === 'run' ? API_UPLOADER : null;
      return files.add(em, { tenantId, description, contactId: owner?.id, uploader }, { ...content, name });
    });
  }

  get(caller: Caller, name: string): Promise<StoredFile> {
    requireRole(caller, 'operator');
    return requireFile(this.needs.database.em(), caller, name);
  }

  /** The ids come from messages that the caller has been given, and never from the caller. */
  async byIds(caller: Caller, ids: readonly string[]): Promise<StoredFile[]> {
    requireRole(caller, 'run');
    return this.needs.files.byIds(caller.tenantId, ids);
  }

  /** The files in the replies of a run that the caller has been given. */
  ofRun({ tenantId, replies }: Run): Promise<StoredFile[]> {
    return this.needs.files.byIds(
      tenantId,
      replies.flatMap(({ files = [] }) => files),
    );
  }

  /** The business's own, unless the filter asks for customers'. */
  async list(
    caller: Caller,
    { contact, ofCustomers }: { contact?: string | null; ofCustomers?: boolean | null },
    page: PageRequest,
  ): Promise<Page<StoredFile>> {
    requireRole(caller, 'operator');
    const { tenantId } = caller;
    const em = this.needs.database.em();
    const owner = contact ? await requireContact(em, tenantId, contact) : null;
    const whose = owner ? { contactId: owner.id } : ofCustomers ? { contactId: { $ne: null } } : OF_BUSINESS;
    return findPage(em, StoredFile, { tenantId, ...whose }, page);
  }

  async storage(caller: Caller): Promise<{ usedBytes: number; maxBytes: number }> {
    requireRole(caller, 'operator');
    const { files } = this.needs;
    return { usedBytes: await files.usedBytes(caller.tenantId), maxBytes: files.maxTenantBytes };
  }

  /** Asks the customer's service for a lost file once more, as after making room. Any other file stays as it is. */
  async fetchAgain(caller: Caller, name: string): Promise<StoredFile> {
    const { id, tenantId } = await this.get(caller, name);
    const { database, jobs } = this.needs;
    await database.transaction(async (em) => {
      const lost = await em.nativeUpdate(
        StoredFile,
        { id, status: 'lost' },
        { status: 'pending', problem: null },
      );
      if (lost > 0) await jobs.runAgain(em, { kind: KEEP_JOB, key: id, tenantId });
    });
    return this.get(caller, id);
  }

  async delete(caller: Caller, name: string): Promise<StoredFile> {
    requireRole(caller, 'admin');
    const { database } = this.needs;
    const { tenantId } = caller;
    const { id } = await this.get(caller, name);
    return database.transaction(async (em) => {
      await lockTenant(em, tenantId);
      // Whoever is putting the file to use holds it, so the checks below see what they did.
      const file = await em.findOne(StoredFile, { tenantId, id }, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (!file) throw notFound('file', name);
      await refuseIfInUse(em, tenantId, { noun: 'file', name: file.name }, (config) =>
        fileLists(config).some(({ names }) => names.includes(id)),
      );
      const [uses] = await database.query<{ entities: string[]; queued: boolean }>(
        IN_USE,
        [tenantId, id],
        em,
      );
      if (uses?.entities.length) {
        throw refusal(
          'conflict',
          'file_in_records',
          'Records of {entities} hold the file "{name}". Change them first.',
          {
            name: file.name,
            entities: uses.entities,
          },
        );
      }
      if (uses?.queued) {
        throw refusal('conflict', 'file_queued', 'A message with the file "{name}" has yet to leave.', {
          name: file.name,
        });
      }
      em.remove(file);
      return file;
    });
  }

  /** A file whose bytes can be read with `slices`. */
  async open(caller: Caller, name: string): Promise<StoredFile> {
    return this.whenKept((await this.get(caller, name)).id);
  }

  /** The same for whoever has a link to it. */
  async openLink(id: string, expires: string, signature: string): Promise<StoredFile> {
    if (this.needs.fileLinks.isValid(id, expires, signature)) return this.whenKept(id);
    throw refusal(
      'forbidden',
      'bad_file_link',
      'This link has expired, or is incomplete. Load its page again.',
    );
  }

  /** Of a file that `open` or `openLink` gave. */
  slices(file: StoredFile, start: number, end: number): AsyncIterable<Buffer> {
    return this.needs.files.slices(file, start, end);
  }

  /** A link for a file that the caller has been given. */
  url(file: StoredFile): string | null {
    return this.needs.fileLinks.url(file);
  }

  private async whenKept(id: string): Promise<StoredFile> {
    const read = (): Promise<StoredFile | null> => this.needs.database.em().findOne(StoredFile, id);
    let file = await read();
    for (let look = 0; file?.status === 'pending' && look < PENDING.looks; look++) {
      await pause(PENDING.everyMs);
      file = await forTenant(file, read);
    }
    if (!file) throw notFound('file', id);
    if (file.status === 'kept') return file;
    if (file.problem) throw new TurnoError('not_found', file.problem);
    throw refusal(
      'unavailable',
      'file_pending',
      'The file is still being fetched from its service. Try again soon.',
    );
  }
}

async function requireFile(em: EntityManager, { tenantId }: Caller, name: string): Promise<StoredFile> {
  const found = (await findFiles(em, tenantId, [storableText(name)]))(name);
  if ('id' in found) return found;
  throw found.code === 'unknown_file' ? notFound('file', name) : new TurnoError('invalid_input', found);
}
