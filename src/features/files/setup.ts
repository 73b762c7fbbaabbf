import { z } from 'zod';
import { Agent, AgentVersion } from '../../core/agents/entities.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { OF_BUSINESS, StoredFile } from '../../core/files/entities.js';
import { cleanName } from '../../core/files/file-type.js';
import { MAX_FILE_BYTES } from '../../core/files/store.js';
import { refuseIfOver } from '../../core/setup/limits.js';
import { type SetupPart, setupPart, type Thing } from '../../core/setup/part.js';
import { fileLists } from '../../engine/reply-files.js';
import { says } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { MIB } from '../../sdk/outgoing-file.js';
import { problem } from '../../sdk/problem.js';
import { Files, uploadInput } from './files.js';

const schema = z.strictObject({
  name: uploadInput.shape.name.refine(
    (name) => cleanName(name) === name.normalize(),
    says('setup_file_name', 'must be a name with no slash, such as menu.pdf'),
  ),
  description: uploadInput.shape.description,
  content: z
    .string()
    .refine(
      (base64) => Buffer.byteLength(base64, 'base64') <= MAX_FILE_BYTES,
      says('setup_file_too_large', 'is over {mib} MiB', { mib: MAX_FILE_BYTES / MIB }),
    ),
});

/** `menu.pdf` as `menu (old).pdf`. */
const marked = (name: string, mark: string | number): string =>
  name.replace(/(\.\w{1,10})?$/, ` (${mark})$1`);

/** The files that agents send. The business's other files belong to its records and its conversations. */
export function filesPart(needs: FeatureNeeds): SetupPart {
  const { database, files: store } = needs;
  const files = new Files(needs);
  return setupPart({
    kind: 'files',
    layout: 'list',
    schema,
    bytes: 'content',
    nameOf: ({ name }) => name.normalize(),

    async read({ tenantId }, wanted) {
      const em = database.em();
      const live = (await em.find(Agent, { tenantId })).map(({ id, publishedVersion }) => ({
        agentId: id,
        version: publishedVersion,
      }));
      const versions = live.length > 0 ? await em.find(AgentVersion, { tenantId, $or: live }) : [];
      const used = new Set(versions.flatMap(({ config }) => fileLists(config).flatMap(({ names }) => names)));
      const $or = [{ id: { $in: [...used].map(idOrNothing) } }, { name: { $in: wanted } }];
      const rows = await em.find(StoredFile, { tenantId, ...OF_BUSINESS, $or }, { orderBy: { id: 'desc' } });
      refuseIfOver(
        rows.length,
        rows.reduce((sum, { size }) => sum + size, 0),
      );

      const things = new Map<string, Thing>();
      for (const row of rows.sort((one, other) => Number(used.has(other.id)) - Number(used.has(one.id)))) {
        if (things.has(row.name) && !used.has(row.id)) continue;
        let name = row.name;
        for (let number = 2; things.has(name); number++) name = marked(row.name, number);
        const content = (await store.read(tenantId, row.id))?.bytes.toString('base64');
        things.set(name, { id: row.id, data: { name, description: row.description ?? null, content } });
      }
      return [...things].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, thing]) => thing);
    },

    async save({ name, description = null, content }, { caller, tell }, old) {
      const where = { tenantId: caller.tenantId, id: old?.id };
      if (old?.data.content === content)
        return database.em().nativeUpdate(StoredFile, where, { description });
      if (old) {
        // Sent messages and earlier versions of agents still show it.
        const kept = marked(name, 'old');
        await database.em().nativeUpdate(StoredFile, where, { name: kept });
        tell(
          problem('setup_file_replaced', 'The file that it replaces is kept as "{name}".', { name: kept }),
        );
      }
      const made = await files.upload(
        caller,
        { name, description },
        { bytes: Buffer.from(content, 'base64') },
      );
      // An upload adds an ending to a name that has none, and the set-up's agents would then miss it.
      return database.em().nativeUpdate(StoredFile, { ...where, id: made.id }, { name: name.normalize() });
    },
    remove: ({ id }, { caller }) => files.delete(caller, id),
  });
}
