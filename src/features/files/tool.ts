import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { AgentConfig } from '../../core/agents/agent-input.js';
import type { DatabaseTool, Tool, ToolSource } from '../../core/agents/tool.js';
import { StoredFile } from '../../core/files/entities.js';
import { findFiles } from '../../core/files/find-files.js';
import { isVariableFile, MAX_FILES } from '../../engine/attached.js';
import { fileLists, SEND_FILE_TOOL } from '../../engine/reply-files.js';
import { refusal } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import type { RecordFiles } from '../records/index.js';

const input = z.strictObject({ file: z.string().trim().max(200).describe("The file's id.") });

/**
 * Gives `send_file` to an agent that has files, or can read records that have. It takes only those: the agent's
 * own, and those of records that this customer may see.
 */
export class FileTools implements ToolSource {
  constructor(private readonly records: () => RecordFiles) {}

  async tools(em: EntityManager, tenantId: string, config: AgentConfig): Promise<Tool[]> {
    const inRecords = (await this.records().entitiesWithFiles(em, tenantId, config)).length > 0;
    const forModel = inRecords || config.files.length > 0;
    if (!forModel && !fileLists(config).some(({ names }) => names.some(isVariableFile))) return [];

    // A draft that is being saved may still name its files, and is asked only for the names of its tools.
    const find = await findFiles(em, tenantId, config.files);
    const own = config.files.map(find).filter((file) => 'id' in file);
    const tool: DatabaseTool<z.infer<typeof input>> = {
      name: SEND_FILE_TOOL,
      reaches: 'database',
      hidden: !forModel,
      description: [
        'Sends the customer a photo or document together with your answer. Never write its id in the answer.',
        ...(inRecords ? ["It takes the value of a record's file field."] : []),
        ...own.map(({ id, name, description }) => `${id}: ${name}${description ? ` (${description})` : ''}`),
      ].join('\n'),
      input,
      run: async ({ file: name }, context, em) => {
        const sent = context.earlierCalls?.filter((step) => step.name === SEND_FILE_TOOL && step.ok) ?? [];
        if (sent.length >= MAX_FILES)
          throw refusal('too_large', 'too_many_files', 'An answer can have at most {maximum} files.', {
            maximum: MAX_FILES,
          });
        const id = own.find((file) => file.name === name)?.id ?? idOrNothing(name.toLowerCase());
        const file = await em.findOne(StoredFile, { tenantId, id, status: 'kept' });
        if (file && (config.files.includes(id) || (await this.records().shows(em, config, context, file))))
          return { result: { file: id, name: file.name, note: 'It goes with your answer. Write that now.' } };
        // The same for a file that does not exist, so that nobody learns which do.
        throw refusal('not_found', 'file_not_given', 'That is none of the files that this agent may send.');
      },
    };
    return [tool];
  }
}
