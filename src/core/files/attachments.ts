import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { invalidField } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import type { Attachment } from '../../sdk/message.js';
import { StoredFile } from './entities.js';
import { kindOf, UNKNOWN_TYPE } from './file-type.js';

// How a customer's message gets its files. One on a service is fetched by a job, and one from the widget or the run
// API is uploaded before its message.

export const KEEP_JOB = 'keep_file';
/** The `uploader` of what waits for a message of the run API. */
export const API_UPLOADER = 'api';
const KEPT_KINDS: Attachment['kind'][] = ['image', 'voice', 'audio', 'video', 'document'];

/** The id that an attachment's file has or will have, if it is of a kind that is kept. */
export function fileIdFor({ file, ref, kind }: Attachment): string | undefined {
  return file ?? (ref && KEPT_KINDS.includes(kind) ? uuid() : undefined);
}

/**
 * Parts of a `with` statement that give messages their files, and fetch nothing. `messages` is a query with the
 * columns of that table. The `any` and `is not distinct from` leave the planner only the files' primary key.
 */
export function attachFilesSql(messages: string): string {
  return `
    attached as (
      select attachment.*, id as message_id, tenant_id, contact_id, conversation_id
      from (${messages}) message,
        jsonb_to_recordset(attachments) as attachment(file uuid, ref text, kind text, name text, "mimeType" text)
      where file is not null
    ),
    expected_files as (
      insert into files (id, tenant_id, contact_id, conversation_id, message_id, name, mime_type, status)
      select file, tenant_id, contact_id, conversation_id, message_id, coalesce(nullif(name, ''), kind),
        left(coalesce("mimeType", '${UNKNOWN_TYPE}'), 200), 'pending'
      from attached where ref is not null
    ),
    keep_jobs as (
      insert into jobs (kind, key, tenant_id, run_at)
      select '${KEEP_JOB}', file, tenant_id, now() from attached where ref is not null
    ),
    uploaded_files as (
      update files set contact_id = attached.contact_id, conversation_id = attached.conversation_id,
        message_id = attached.message_id
      from attached where files.id = any(array(select file from attached)) and files.id = file
        and files.tenant_id is not distinct from attached.tenant_id and files.message_id is null
    )`;
}

/**
 * The attachments for files that this uploader has uploaded, and that no message has yet. A request that is repeated
 * may name those of its first copy, which `isRepeatOf` tells by the message's id.
 */
export async function uploadedAttachments(
  em: EntityManager,
  owner: { tenantId: string; uploader: string },
  ids: readonly string[],
  isRepeatOf: (messageId: string) => Promise<boolean>,
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  for (const [index, id] of [...new Set(ids)].entries()) {
    const file = await em.findOne(StoredFile, { ...owner, id: idOrNothing(id) });
    if (!file || (file.messageId && !(await isRepeatOf(file.messageId)))) {
      throw invalidField(
        `files[${index}]`,
        'not_an_upload',
        'is no upload of yours that waits for a message; upload the file again',
      );
    }
    attachments.push({
      kind: kindOf(file.mimeType),
      file: file.id,
      name: file.name,
      mimeType: file.mimeType,
    });
  }
  return attachments;
}
