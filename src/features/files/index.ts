import type { ContactData } from '../../core/contacts/contact-data.js';
import type { Feature, FeatureNeeds } from '../../core/feature.js';
import { StoredFile } from '../../core/files/entities.js';
import { records } from '../records/index.js';
import { Files } from './files.js';
import { fileJson } from './json.js';
import { filesPart } from './setup.js';
import { FileTools } from './tool.js';

const IN_NO_RECORD = 'not exists (select from record_files where file_id = old.id)';
const UNUSED_UPLOADS = `delete from files
  where uploader is not null and message_id is null and created_at < now() - interval '1 day'`;

/** The files of a business and of its customers: who may read, send and delete them, and when they go. */
export const files = {
  tables: [StoredFile],
  start: (needs) => ({
    use: { files: new Files(needs) },
    setup: [filesPart(needs)],
    tools: new FileTools(() => needs.features.of(records).files),
    contactData: filesOfContact(needs),
    expiring: [{ table: 'files', where: `contact_id is not null and ${IN_NO_RECORD}` }],
    chore: { everyMs: 3_600_000, run: async () => void (await needs.database.query(UNUSED_UPLOADS)) },
    agentHooks: {
      async beforeAgentDelete(em, { tenantId, id }) {
        await needs.database.query(
          `delete from files old where tenant_id = $1 and ${IN_NO_RECORD}
             and conversation_id in (select id from conversations where agent_id = $2)`,
          [tenantId, id],
          em,
        );
        return undefined;
      },
    },
  }),
} satisfies Feature;

/** Records have let go of a contact's files before these run, since that feature comes first. */
function filesOfContact({ fileLinks }: FeatureNeeds): ContactData {
  return {
    async exportFor(em, { tenantId, id: contactId }) {
      const rows = await em.find(
        StoredFile,
        { tenantId, contactId },
        { orderBy: { createdAt: 'asc', id: 'asc' } },
      );
      return {
        files: rows.map((file) => ({ ...fileJson(file, fileLinks), message_id: file.messageId ?? null })),
      };
    },
    async eraseFor(em, { tenantId, id: contactId }) {
      await em.nativeDelete(StoredFile, { tenantId, contactId });
    },
    async mergeInto(em, keep, { tenantId, id: contactId }) {
      await em.nativeUpdate(StoredFile, { tenantId, contactId }, { contactId: keep.id });
    },
  };
}
