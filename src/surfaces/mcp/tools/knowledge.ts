import { z } from 'zod';
import { FORMATS } from '../../../features/knowledge/entities.js';
import { documentJson } from '../../../features/knowledge/json.js';
import { MAX_RESULTS } from '../../../features/knowledge/limits.js';
import { notFound } from '../../../platform/errors.js';
import { action, pageJson, paging, type Tool } from '../tool.js';

/** A document may have two million characters, which is more than a model can take in. */
const CHARACTERS_AT_ONCE = 20_000;

const id = z.string().describe("A document's id.");
const source = {
  title: z.string().optional(),
  content: z.string().optional().describe('Its text. Give this or url.'),
  url: z.string().optional().describe('A public page or PDF to download.'),
  format: z.enum(FORMATS).optional().describe('Of content, text if left out.'),
  language: z.string().optional().describe('es or en. Worked out if left out.'),
};

export const knowledgeTool: Tool = {
  name: 'knowledge',
  title: 'Keep and search the documents that agents answer from',
  guide: 'An agent searches them once it has knowledge_enabled.',
  actions: {
    search: action({
      summary: 'The passages that fit best, as an agent would get them.',
      passes: { query: z.string(), limit: z.int().min(1).max(MAX_RESULTS).optional() },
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
        const found = await use.documents.get(caller, id);
        const [document] = await use.documents.byIds(caller, [found.id], { content: true });
        if (!document) throw notFound('document', id);
        const { content = '' } = document;
        const end = offset + CHARACTERS_AT_ONCE;
        const part = content.slice(offset, end).toWellFormed();
        return { ...documentJson(document), content: part, next_offset: end < content.length ? end : null };
      },
    }),
    add: action({
      summary: 'It can be searched at once.',
      passes: source,
      run: async ({ use, caller }, _own, input) => documentJson(await use.documents.add(caller, input)),
    }),
    replace: action({
      summary: 'Gives a document new content.',
      takes: { id },
      passes: source,
      run: async ({ use, caller }, { id }, input) =>
        documentJson(await use.documents.replace(caller, id, input)),
    }),
    delete: action({
      summary: 'With its passages.',
      takes: { id },
      run: async ({ use, caller }, { id }) => ({ deleted: (await use.documents.delete(caller, id)).id }),
    }),
  },
};
