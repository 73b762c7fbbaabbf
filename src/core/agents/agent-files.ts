import type { EntityManager } from '@mikro-orm/postgresql';
import { isVariableFile } from '../../engine/attached.js';
import { fileLists } from '../../engine/reply-files.js';
import { invalidInput } from '../../platform/errors.js';
import type { Issue } from '../../sdk/problem.js';
import { ANOTHERS_FILE, findFiles } from '../files/find-files.js';
import type { AgentConfig } from './agent-input.js';

/** Checks that each file which a config names is the business's own, and puts its id in the place of a name. */
export async function settleFileNames(
  em: EntityManager,
  tenantId: string,
  config: AgentConfig,
): Promise<void> {
  const lists = fileLists(config);
  const fixed = lists.flatMap(({ names }) => names).filter((name) => !isVariableFile(name));
  const find = await findFiles(em, tenantId, fixed);
  const issues: Issue[] = [];
  for (const { path, names } of lists) {
    for (const [index, name] of names.entries()) {
      if (path !== 'files' && isVariableFile(name)) continue;
      const file = find(name);
      if ('id' in file && !file.contactId) names[index] = file.id;
      else issues.push({ path: `${path}[${index}]`, ...('id' in file ? ANOTHERS_FILE : file) });
    }
  }
  if (issues.length > 0) throw invalidInput(issues.slice(0, 200));
}
