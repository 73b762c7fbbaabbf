import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { validate as isUuid } from 'uuid';
import { invalidInput } from '../../platform/errors.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { OF_BUSINESS, StoredFile } from './entities.js';

/** Gives the file that an id or a name stands for, or the reason why there is none. */
export type FileFinder = (name: string) => StoredFile | Problem;

function unknownFile(name: string): Problem {
  return problem('unknown_file', 'there is no file "{name}"; upload it first', { name: name.slice(0, 200) });
}

export const ANOTHERS_FILE = problem(
  'file_of_another',
  "is a customer's file, which nobody else may be given",
);

/**
 * Reads files by id, or by name if they are the business's own. Inside a transaction they cannot be deleted until it
 * ends. An upload that waits for its message is not found.
 */
export async function findFiles(em: EntityManager, tenantId: string, names: string[]): Promise<FileFinder> {
  const distinct = [...new Set(names)];
  const ids = { id: { $in: distinct.filter((name) => isUuid(name)) } };
  const named = { ...OF_BUSINESS, name: { $in: distinct.map((name) => name.normalize()) } };
  const lockMode = em.isInTransaction() ? LockMode.PESSIMISTIC_READ : undefined;
  const rows =
    names.length > 0
      ? await em.find(StoredFile, { tenantId, $or: [ids, named] }, { lockMode, disableIdentityMap: true })
      : [];
  const byId = new Map(rows.filter((row) => row.contactId || !row.uploader).map((row) => [row.id, row]));
  const byName = new Map<string, StoredFile | null>();
  for (const row of byId.values())
    if (!row.contactId) byName.set(row.name, byName.has(row.name) ? null : row);

  return (name) => {
    const found = byId.get(name.toLowerCase()) ?? byName.get(name.normalize());
    if (found === null)
      return problem('ambiguous_file', 'several files are called "{name}"; use the id of one', { name });
    return found ?? unknownFile(name);
  };
}

/**
 * The ids of files that staff want to send. It refuses one that has no bytes, or that belongs to a customer for whom
 * `isRecipient` does not hold.
 */
export async function sendableFiles(
  em: EntityManager,
  tenantId: string,
  names: string[],
  isRecipient: (contactId: string) => boolean | Promise<boolean>,
): Promise<string[]> {
  const find = await findFiles(em, tenantId, names);
  const ids: string[] = [];
  for (const [index, name] of names.entries()) {
    const refuse = (found: Problem): Error => invalidInput([{ path: `files[${index}]`, ...found }]);
    const file = find(name);
    if (!('id' in file)) throw refuse(file);
    if (file.contactId && !(await isRecipient(file.contactId))) throw refuse(ANOTHERS_FILE);
    if (file.status !== 'kept')
      throw refuse(problem('file_not_kept', 'has not been kept, so it cannot be sent'));
    ids.push(file.id);
  }
  return ids;
}
