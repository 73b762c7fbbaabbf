import { basename } from 'node:path';
import type { Command } from 'commander';
import type { FileJson } from '../../../features/files/json.js';
import { handle, queryOf, subcommand } from '../command.js';
import { PAGE_INFO } from '../graphql.js';
import { confirm, readBytes, writeOutput } from '../input.js';
import { localTime, note, progress, table, uploadProgress } from '../output.js';

function filesText(files: Pick<FileJson, 'id' | 'name' | 'mime_type' | 'size' | 'created_at'>[]): string {
  return table(
    files,
    ({ id, name, mime_type, size, created_at }) => ({
      id,
      name,
      type: mime_type,
      bytes: size,
      added: localTime(created_at),
    }),
    'There are no files.',
  );
}

export function addFileCommands(program: Command): void {
  const files = subcommand(program, 'files', 'Keep the images and documents that are sent and received.', [
    'turno files upload menu.pdf photos/*.jpg',
    'turno files download menu.pdf -o menu.pdf',
  ]);

  handle<{ description?: string; contact?: string }>(
    subcommand(files, 'upload <files...>', 'Store files, each under its own name.', [
      'turno files upload menu.pdf --description "This week\'s menu"',
    ])
      .option('--description <text>', 'what a model is told of it')
      .option('--contact <id>', 'the one contact whom it is for'),
    async ({ api, flags: { description, contact }, show }, ...paths) => {
      const stored: FileJson[] = [];
      try {
        for (const path of paths) {
          const bytes = await readBytes(path);
          const route = await api.tenantPath(
            `/files${queryOf({ name: basename(path), description, contact })}`,
          );
          const body = { bytes, type: 'application/octet-stream', onProgress: uploadProgress(path, bytes) };
          stored.push(await api.upload<FileJson>(route, body));
        }
      } finally {
        progress('');
        const failed = paths[stored.length];
        if (failed) note(`Stored ${stored.length} of ${paths.length}, and stopped at ${failed}.`);
      }
      show(stored, filesText(stored));
    },
  );

  handle<{ contact?: string; customers?: boolean }>(
    subcommand(files, 'list', "List the business's files.", [
      'turno files list',
      'turno files list --customers',
    ])
      .option('--customers', "customers' files instead")
      .option('--contact <id>', "one contact's files instead"),
    async ({ api, flags: { contact, customers }, show }) => {
      const rows = await api.list(
        `query ($contact: ID, $customers: Boolean, $first: Int, $after: String) {
          result: files(contact: $contact, ofCustomers: $customers, first: $first, after: $after) {
            nodes { id name mimeType size status reason url description transcript createdAt } ${PAGE_INFO} } }`,
        { contact, customers },
      );
      show(rows, filesText(rows));
    },
  );

  handle<{ output?: string }>(
    subcommand(files, 'download <file>', "Write a file's bytes.", [
      'turno files download $FILE_ID -o receipt.jpg',
    ]).option('-o, --output <file>', 'a file, in place of standard output'),
    async ({ api, flags }, file) => {
      writeOutput(
        flags.output,
        await api.send('GET', await api.tenantPath(`/files/${encodeURIComponent(file)}`)),
      );
    },
  );

  handle<{ yes?: boolean }>(
    subcommand(files, 'delete <file>', 'Delete a file that nothing uses.', [
      'turno files delete menu.pdf',
    ]).option('-y, --yes', 'do not ask first'),
    async ({ api, flags, show }, file) => {
      await confirm('Delete the file?', flags.yes);
      const deleted = await api.graphql('mutation ($file: ID!) { result: deleteFile(file: $file) }', {
        file,
      });
      show({ deleted }, `Deleted ${file}.`);
    },
  );
}
