import type { Command } from 'commander';
import { handle, repeated, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';
import {
  type ExportFlags,
  exportFile,
  type FileFlags,
  importFile,
  withExportFlags,
  withFileFlags,
} from '../spreadsheets.js';

const CONTACT =
  'id name phone otherPhones email language tags notes identities { externalType sender name } createdAt';

interface DetailFlags {
  name?: string;
  phone?: string;
  email?: string;
  language?: string;
  tag?: string[];
  notes?: string;
}

function withDetails(command: Command): Command {
  return command
    .option('--name <name>', 'no profile name replaces it')
    .option('--phone <number>', "with its country code, or local to the tenant's country")
    .option('--email <address>', 'their email')
    .option('--language <tag>', 'such as es')
    .option('--tag <tag>', 'repeat it for several; they replace the tags that there were', repeated)
    .option('--notes <text>', 'for staff');
}

function inputOf({
  name,
  phone,
  email,
  language,
  tag,
  notes,
}: DetailFlags): Omit<DetailFlags, 'tag'> & { tags?: string[] } {
  return { name, phone, email, language, tags: tag?.filter(Boolean), notes };
}

export function addContactCommands(program: Command): void {
  const contacts = subcommand(program, 'contacts', 'Find, add, edit, merge, import and export people.', [
    'turno contacts list --search garcia',
  ]);

  handle<{ search?: string; tag?: string; limit: number }>(
    subcommand(contacts, 'list', 'List contacts, newest first.', ['turno contacts list --tag vip'])
      .option('--search <text>', 'part of a name, a phone, an email or a tag')
      .option('--tag <tag>', 'only those who have it')
      .option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags: { search, tag, limit }, showTable }) => {
      const rows = await api.list(
        `query ($search: String, $tag: String, $first: Int, $after: String) {
          result: contacts(search: $search, tag: $tag, first: $first, after: $after) { nodes { ${CONTACT} } ${PAGE_INFO} } }`,
        { search, tag, first: limit },
      );
      showTable(
        rows,
        ({ id, name, phone, email, tags }) => ({ id, name, phone, email, tags: tags.join(', ') }),
        'There are no such contacts.',
      );
    },
  );

  handle<DetailFlags>(
    withDetails(
      subcommand(contacts, 'create', 'Add a person who has not written yet.', [
        'turno contacts create --name "Ana López" --phone "+52 55 1234 5678"',
      ]),
    ),
    async ({ api, flags, show }) => {
      const contact = await api.graphql(
        `mutation ($input: ContactInput!) { result: createContact(input: $input) { ${CONTACT} } }`,
        { input: inputOf(flags) },
      );
      show(contact, `Created the contact ${contact.id}.`);
    },
  );

  handle<DetailFlags>(
    withDetails(
      subcommand(
        contacts,
        'update <contact>',
        'Change a contact, named by id, phone, email or name. An empty value clears.',
        ['turno contacts update +525512345678 --tag vip'],
      ),
    ),
    async ({ api, flags, show }, id) => {
      const contact = await api.graphql(
        `mutation ($id: ID!, $input: ContactPatch!) { result: updateContact(contact: $id, input: $input) { ${CONTACT} } }`,
        { id, input: inputOf(flags) },
      );
      show(contact, `Updated the contact ${contact.id}.`);
    },
  );

  handle(
    subcommand(contacts, 'merge <keep> <merge>', 'Make one contact of two. It cannot be undone.', [
      'turno contacts merge +525512345678 $VISITOR_ID',
    ]),
    async ({ api, show }, keep, merge) => {
      const contact = await api.graphql(
        `mutation ($keep: ID!, $merge: ID!) { result: mergeContacts(keep: $keep, merge: $merge) { ${CONTACT} } }`,
        { keep, merge },
      );
      show(contact, `Both are now the contact ${contact.id}.`);
    },
  );

  handle<FileFlags & { tag?: string }>(
    withFileFlags(
      subcommand(
        contacts,
        'import <file>',
        'Import a CSV or .xlsx file; - is standard input. With any fault, nothing is saved.',
        ['turno contacts import patients.csv --tag patient'],
      ),
    ).option('--tag <tag>', 'for everyone in the file'),
    async ({ api, flags, show }, file) => {
      const path = await api.tenantPath('/contacts/import');
      show(...(await importFile(api, { path, file }, flags, { tag: flags.tag })));
    },
  );

  handle<ExportFlags>(
    withExportFlags(
      subcommand(contacts, 'export', 'Write the contacts as a CSV or .xlsx file that import takes.', [
        'turno contacts export -o contacts.csv',
      ]),
    ),
    async ({ api, flags }) => exportFile(api, await api.tenantPath('/contacts/export'), flags),
  );
}
