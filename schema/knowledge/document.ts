import type { Document as DocumentRow, Format } from '../../src/features/knowledge/entities.js';
import { builder, enumOf, present, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { byId } from '../context.js';
import { Problem } from '../problem.js';

const withContent = byId(({ use, caller }, ids) => use.documents.byIds(caller, ids, { content: true }));

const DocumentFormat = enumOf<Format>('DocumentFormat', 'How a document is written.', {
  text: 'Plain text. A blank line ends a paragraph, and a line that starts with "# " is a heading.',
  markdown: 'Markdown, with tables.',
  html: 'A web page. Its menus, and what is hidden or struck out, are left out.',
  pdf: 'A PDF that holds text. It comes from a URL or an upload.',
  docx: 'A Word document. It comes from a URL or an upload.',
  xlsx: 'An Excel workbook. It comes from a URL or an upload.',
});

export const Document = builder.objectRef<DocumentRow>('Document').implement({
  description: 'A text that agents with knowledgeEnabled can search, and quote to any customer.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    title: t.exposeString('title', { description: 'What it is called. Its passages are found by this too.' }),
    format: t.expose('format', { type: DocumentFormat, description: 'How it was written.' }),
    language: t.exposeString('language', { nullable: true, description: 'Its language, if one was given.' }),
    url: t.exposeString('url', { nullable: true, description: 'Where it was fetched from, if it was.' }),
    content: t.string({
      description: 'Text and Markdown as they were given. For the other formats, the text that was read.',
      extensions: { cost: 2000 },
      resolve: async ({ id }, _, context) => (await present(withContent(context, id))).content,
    }),
    passageCount: t.exposeInt('passageCount', { description: 'How many passages it was cut into.' }),
    warning: t.exposeString('warning', {
      nullable: true,
      description: 'The messages of its warnings, as one text.',
    }),
    warnings: t.expose('warnings', {
      type: [Problem],
      description: 'What could not be read, or is worth checking, each with its code.',
    }),
    sheet: t.exposeString('sheet', {
      nullable: true,
      description: 'The sheet that was asked for, of a workbook.',
    }),
    refreshHours: t.exposeInt('refreshHours', {
      nullable: true,
      description: 'How often its URL is fetched again, if it is.',
    }),
    fetchedAt: t.expose('fetchedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When its URL last gave a text.',
    }),
    refreshProblem: t.expose('refreshProblem', {
      type: Problem,
      nullable: true,
      description: 'Why the last refresh failed, if it did. The text from before is kept.',
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was added.' }),
    updatedAt: t.expose('updatedAt', {
      type: 'DateTime',
      description: 'When it was last added or replaced.',
    }),
  }),
});

const DocumentConnection = connectionOf(Document);

const REFRESH_HOURS = 'Fetches its URL again this often, from 1 to 744 hours. Null stops that.';

const DocumentInput = builder.inputType('DocumentInput', {
  description: 'A document, with either its content or a URL. Files go to POST /api/tenants/:slug/documents.',
  fields: (t) => ({
    title: t.string({
      description: 'What it is called. If left out, its own title or its first main heading.',
    }),
    content: t.string({ description: 'Its text.' }),
    url: t.string({ description: 'A public address to fetch it from.' }),
    format: t.field({
      type: DocumentFormat,
      description: "If left out, TEXT for content, and what a URL's server says.",
    }),
    language: t.string({
      description: '"es" or "en", for stemming. Worked out for each passage if left out.',
    }),
    sheet: t.string({ description: 'For a workbook with several sheets: the name of one, or "all".' }),
    refreshHours: t.int({ description: REFRESH_HOURS }),
  }),
});

const DocumentChanges = builder.inputType('DocumentChanges', {
  description: 'What can change without new content. What is left out stays.',
  fields: (t) => ({
    title: t.string({ description: 'What it is called.' }),
    refreshHours: t.int({ description: REFRESH_HOURS }),
  }),
});

const documentArg = { type: 'ID', required: true, description: "The document's id." } as const;

builder.queryFields((t) => ({
  document: t.field({
    type: Document,
    nullable: true,
    description: 'One document.',
    args: { document: t.arg(documentArg) },
    resolve: (_, { document }, { use, caller }) => use.documents.get(caller, document),
  }),
  documents: t.field({
    type: DocumentConnection,
    description: "The tenant's documents.",
    args: pageArgs,
    resolve: (_, page, { use, caller }) => use.documents.list(caller, page),
  }),
}));

builder.mutationFields((t) => ({
  addDocument: t.field({
    type: Document,
    description: 'Adds a document. It can be found as soon as this returns.',
    args: { input: t.arg({ type: DocumentInput, required: true, description: 'The document.' }) },
    resolve: (_, { input }, { use, caller }) => use.documents.add(caller, snakeKeys(input)),
  }),
  replaceDocument: t.field({
    type: Document,
    description:
      "Replaces a document's content. It keeps its id, and its title and language unless others are given.",
    args: {
      document: t.arg(documentArg),
      input: t.arg({ type: DocumentInput, required: true, description: 'What takes its place.' }),
    },
    resolve: (_, { document, input }, { use, caller }) =>
      use.documents.replace(caller, document, snakeKeys(input)),
  }),
  updateDocument: t.field({
    type: Document,
    description: "Changes a document's title or schedule. It keeps its text and its URL.",
    args: {
      document: t.arg(documentArg),
      input: t.arg({ type: DocumentChanges, required: true, description: 'What changes.' }),
    },
    resolve: (_, { document, input }, { use, caller }) =>
      use.documents.update(caller, document, snakeKeys(input)),
  }),
  refreshDocument: t.field({
    type: Document,
    description:
      "Fetches a document's URL again. If that fails it keeps its text, and refreshProblem says why.",
    args: { document: t.arg(documentArg) },
    resolve: (_, { document }, { use, caller }) => use.documents.refresh(caller, document),
  }),
  deleteDocument: t.id({
    description: 'Deletes a document with its passages, and returns its id.',
    args: { document: t.arg(documentArg) },
    resolve: async (_, { document }, { use, caller }) => (await use.documents.delete(caller, document)).id,
  }),
}));
