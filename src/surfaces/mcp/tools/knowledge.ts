import { z } from 'zod';
import type { Upload } from '../../../features/knowledge/documents.js';
import { documentChanges, documentInput } from '../../../features/knowledge/inputs.js';
import { documentJson } from '../../../features/knowledge/json.js';
import { searchInput } from '../../../features/knowledge/knowledge.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

/** A document may have two million characters, which is more than a model can take in. */
const CHARACTERS_AT_ONCE = 20_000;

const id = z.string().describe("A document's id.");

const file = z.base64().optional().describe('A PDF, .docx or .xlsx in base64, in place of content or url.');
const uploadOf = (base64: string | undefined): Upload | undefined =>
  base64 === undefined ? undefined : { bytes: Buffer.from(base64, 'base64'), contentType: undefined };

// Three are listed without their limits, as they were released. The use case applies those.
const source = {
  ...documentInput.shape,
  title: z.string().optional(),
  url: z.string().optional().describe('A public page, PDF, .docx or .xlsx to download.'),
  language: z.string().optional().describe('es or en. Worked out if left out.'),
};

export const knowledgeTool: Tool = {
  name: 'knowledge',
  title: 'Keep and search the documents that agents answer from',
  guide: 'An agent searches them once it has knowledge_enabled.',
  actions: {
    search: action({
      summary: 'The passages that fit best, as an agent would get them.',
      passes: { ...searchInput.shape, query: z.string() },
      run: async ({ use, caller }, _own, input) => ({
        passages: (await use.knowledge.search(caller, input)).map(
          ({ documentId, title, heading, content, score }) => ({
            document_id: documentId,
            title,
            heading,
            content,
            score,
          }),
        ),
      }),
    }),
    list: action({
      summary: 'Newest first.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('documents', await use.documents.list(caller, page), documentJson),
    }),
    get: action({
      summary: `With ${CHARACTERS_AT_ONCE} characters of its content.`,
      takes: { id, offset: z.int().min(0).optional().describe('The next_offset of the part before.') },
      async run({ use, caller }, { id, offset = 0 }) {
        const document = await use.documents.get(caller, id, { content: true });
        const { content = '' } = document;
        const end = offset + CHARACTERS_AT_ONCE;
        const part = content.slice(offset, end).toWellFormed();
        return { ...documentJson(document), content: part, next_offset: end < content.length ? end : null };
      },
    }),
    add: action({
      summary: 'It can be searched at once.',
      takes: { file },
      passes: source,
      run: async ({ use, caller }, { file }, input) =>
        documentJson(await use.documents.add(caller, input, uploadOf(file))),
    }),
    replace: action({
      summary: 'Gives a document new content.',
      takes: { id, file },
      passes: source,
      run: async ({ use, caller }, { id, file }, input) =>
        documentJson(await use.documents.replace(caller, id, input, uploadOf(file))),
    }),
    update: action({
      summary: 'Its title or schedule.',
      takes: { id },
      passes: { ...documentChanges.shape, title: source.title },
      run: async ({ use, caller }, { id }, input) =>
        documentJson(await use.documents.update(caller, id, input)),
    }),
    refresh: action({
      summary: 'Fetches its url again. On failure it keeps its text, and has refresh_error.',
      takes: { id },
      run: async ({ use, caller }, { id }) => documentJson(await use.documents.refresh(caller, id)),
    }),
    delete: action({
      summary: 'With its passages.',
      takes: { id },
      run: async ({ use, caller }, { id }) => ({ deleted: (await use.documents.delete(caller, id)).id }),
    }),
  },
};
