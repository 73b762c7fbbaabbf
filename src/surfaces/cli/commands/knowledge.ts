import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { DocumentJson } from '../../../features/knowledge/json.js';
import type { Api } from '../api.js';
import { type Context, handle, queryOf, subcommand, wholeNumber } from '../command.js';
import { Failure, report } from '../failure.js';
import { PAGE_INFO } from '../graphql.js';
import { confirm, readBytes } from '../input.js';
import { counted, localTime, note, oneLine, progress, table, uploadProgress } from '../output.js';

const POLL_MS = 500;
const DOCUMENT =
  'id title format language url passageCount warning sheet refreshHours fetchedAt refreshProblem { code params message } createdAt updatedAt';
const MEDIA_TYPES = new Map([
  ['.txt', 'text/plain'],
  ['.md', 'text/markdown'],
  ['.markdown', 'text/markdown'],
  ['.html', 'text/html'],
  ['.htm', 'text/html'],
  ['.pdf', 'application/pdf'],
  ['.docx', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document'],
  ['.xlsx', 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet'],
]);
const ENDINGS = '.txt, .md, .html, .pdf, .docx or .xlsx';
/** The errors that concern a single file, so that the upload goes on with the next. */
const FILE_ERRORS = ['invalid_input', 'too_large', 'usage'];

interface UploadFlags {
  title?: string;
  language?: string;
  format?: string;
  encoding?: string;
  sheet?: string;
  replace?: string;
  wait: boolean;
}

function documentsText(documents: Omit<DocumentJson, 'refresh_error'>[]): string {
  return table(
    documents,
    ({ id, title, format, passage_count, updated_at }) => ({
      id,
      title,
      format,
      passages: passage_count,
      updated: localTime(updated_at),
    }),
    'There are no documents.',
  );
}

export function addKnowledgeCommands(program: Command): void {
  const knowledge = subcommand(program, 'knowledge', 'Keep the documents that agents answer from.', [
    'turno knowledge upload prices.pdf faq.md',
    'turno knowledge search "do you open on Sundays"',
  ]);

  handle<UploadFlags>(
    subcommand(
      knowledge,
      'upload <files...>',
      'Add text, Markdown, HTML, PDF, Word or Excel files, or folders of them.',
      ['turno knowledge upload prices.pdf docs/', 'turno knowledge upload prices.pdf --replace $DOCUMENT_ID'],
    )
      .option('--title <title>', "of a single file; the file's name if left out")
      .option('--language <tag>', 'es or en; worked out if left out')
      .option(
        '--format <format>',
        "text, markdown, html, pdf, docx or xlsx; by the file's ending if left out",
      )
      .option('--encoding <name>', 'such as windows-1252; UTF-8 if left out')
      .option('--sheet <name>', 'of a workbook with several: the name of one, or all')
      .option('--replace <document>', "put a single file in place of this document's content")
      .option('--no-wait', 'do not wait for the embeddings'),
    upload,
  );

  handle(
    subcommand(knowledge, 'list', 'List the documents.', ['turno knowledge list']),
    async ({ api, show }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) {
      result: documents(first: $first, after: $after) { nodes { ${DOCUMENT} } ${PAGE_INFO} } }`,
      );
      show(rows, documentsText(rows));
    },
  );

  handle(
    subcommand(knowledge, 'show <document>', 'Show the text that was read from a document.', [
      'turno knowledge show $DOCUMENT_ID',
    ]),
    async ({ api, show }, id) => {
      const document = await api.graphql(
        `query ($id: ID!) { result: document(document: $id) { ${DOCUMENT} content } }`,
        { id },
      );
      show(document, document.content);
      if (document.warning) note(document.warning);
    },
  );

  handle(
    subcommand(knowledge, 'refresh <document>', "Fetch a document's URL again.", [
      'turno knowledge refresh $DOCUMENT_ID',
    ]),
    async ({ api, show }, id) => {
      const document = await api.graphql(
        `mutation ($id: ID!) { result: refreshDocument(document: $id) { ${DOCUMENT} } }`,
        { id },
      );
      const failure = document.refresh_problem;
      if (failure) throw new Failure('unavailable', `The last text is kept: ${failure.message}`);
      show(document, documentsText([document]));
    },
  );

  handle<{ limit: number }>(
    subcommand(knowledge, 'search <query...>', 'Show the passages that an agent would get.', [
      'turno knowledge search "do you open on Sundays"',
    ]).option('--limit <number>', 'how many', wholeNumber, 5),
    async ({ api, flags: { limit }, show }, ...words) => {
      const passages = await api.graphql(
        `query ($query: String!, $limit: Int) {
          result: searchKnowledge(query: $query, limit: $limit) { content heading score document { id title } } }`,
        { query: words.join(' '), limit },
      );
      const texts = passages.map(
        ({ content, heading, document }, index) =>
          `${index + 1}. ${oneLine([document.title, heading].filter(Boolean).join(' > '))}\n${content}`,
      );
      show(passages, texts.join('\n\n') || 'No passage fits.');
    },
  );

  handle<{ yes?: boolean }>(
    subcommand(knowledge, 'delete <document>', 'Delete a document.', [
      'turno knowledge delete $DOCUMENT_ID',
    ]).option('-y, --yes', 'do not ask first'),
    async ({ api, flags, show }, id) => {
      await confirm('Delete the document?', flags.yes);
      const deleted = await api.graphql('mutation ($id: ID!) { result: deleteDocument(document: $id) }', {
        id,
      });
      show({ deleted }, `Deleted ${id}.`);
    },
  );
}

function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return (
    readdirSync(path, { withFileTypes: true })
      // Office keeps a lock file, which starts with ~$, beside each file that is open.
      .filter((entry) => !/^(?:\.|~\$)/.test(entry.name))
      .filter((entry) => entry.isDirectory() || MEDIA_TYPES.has(extname(entry.name).toLowerCase()))
      .flatMap(({ name }) => filesIn(join(path, name)))
      .sort()
  );
}

async function upload({ api, flags, show }: Context<UploadFlags>, ...paths: string[]): Promise<void> {
  const files = paths.flatMap(filesIn);
  if (files.length === 0) throw new Failure('usage', `There is no ${ENDINGS} file in that folder.`);
  if (files.length > 1 && (flags.title || flags.replace)) {
    throw new Failure('usage', '--title and --replace are for a single file.');
  }

  const documents: DocumentJson[] = [];
  for (const [index, file] of files.entries()) {
    const label = `[${index + 1}/${files.length}] ${file}`;
    try {
      const document = await uploadOne(api, file, label, flags);
      documents.push(document);
      progress('');
      const warning = document.warning ? `. ${document.warning}` : '';
      if (!flags.json) note(`${label}: ${counted(document.passage_count, 'passage')}${warning}`);
    } catch (error) {
      if (!(error instanceof Failure && FILE_ERRORS.includes(error.code))) throw error;
      progress('');
      const message = error.message.includes(file) ? error.message : `${file}: ${error.message}`;
      report(new Failure(error.code, message, error.issues, error.problem), Boolean(flags.json));
    }
  }
  if (documents.length === 0) return;
  show(documents, documentsText(documents));
  if (flags.wait) await waitForEmbeddings(api);
}

async function uploadOne(api: Api, file: string, label: string, flags: UploadFlags): Promise<DocumentJson> {
  const { language, format, encoding, sheet, replace } = flags;
  const type = MEDIA_TYPES.get(extname(file).toLowerCase()) ?? (format && 'application/octet-stream');
  if (!type)
    throw new Failure('usage', `It is not a ${ENDINGS} file. If it holds one of those, give --format.`);
  const bytes = await readBytes(file);
  const title = flags.title ?? (replace || file === '-' ? undefined : basename(file, extname(file)));
  const path = await api.tenantPath(replace ? `/documents/${encodeURIComponent(replace)}` : '/documents');
  return api.upload(path + queryOf({ title, language, format, sheet }), {
    bytes,
    type: encoding ? `${type}; charset=${encodeURIComponent(encoding)}` : type,
    onProgress: uploadProgress(label, bytes),
  });
}

async function waitForEmbeddings(api: Api): Promise<void> {
  for (let isFirst = true; ; isFirst = false) {
    const { passages, embedded_passages, embedding_model, embedding_error } = await api.graphql(
      '{ result: knowledgeStatus { passages embeddedPassages embeddingModel embeddingError } }',
    );
    progress('');
    if (!embedding_model || embedded_passages >= passages) return;
    if (embedding_error)
      return note(`The documents can be found by their words. Embedding failed: ${embedding_error}`);
    if (isFirst) note('The documents can be found by their words already. Embedding goes on if you leave.');
    progress(`Embedded ${embedded_passages} of ${counted(passages, 'passage')}`);
    await sleep(POLL_MS);
  }
}
