import type { KnowledgeStatus as Status } from '../../src/features/knowledge/knowledge.js';
import { DEFAULT_RESULTS, MAX_RESULTS } from '../../src/features/knowledge/limits.js';
import type { FoundPassage } from '../../src/features/knowledge/passage-search.js';
import { builder, present } from '../builder.js';
import { byId } from '../context.js';
import { Document } from './document.js';

const documentById = byId(({ use, caller }, ids) => use.documents.byIds(caller, ids));

const Passage = builder.objectRef<FoundPassage>('Passage').implement({
  description: 'A part of a document that a search found.',
  fields: (t) => ({
    content: t.exposeString('content', { description: 'Its text.' }),
    heading: t.string({
      nullable: true,
      description: 'The headings above it, outermost first.',
      resolve: ({ heading }) => heading || null,
    }),
    score: t.exposeFloat('score', { description: 'Higher is better. It compares only within one search.' }),
    document: t.field({
      type: Document,
      description: 'Where it comes from.',
      resolve: ({ documentId }, _, context) => present(documentById(context, documentId)),
    }),
  }),
});

const KnowledgeStatus = builder.objectRef<Status>('KnowledgeStatus').implement({
  description: 'How much there is to search, and how much of it can be searched by meaning.',
  fields: (t) => ({
    passages: t.exposeInt('passages', { description: 'In all documents. Each can be found by its words.' }),
    embeddedPassages: t.exposeInt('embeddedPassages', {
      description: 'Those that have a vector from the present model.',
    }),
    embeddingModel: t.exposeString('embeddingModel', {
      nullable: true,
      description: 'The present model. Null with none, or past the monthly token budget.',
    }),
    embeddingError: t.exposeString('embeddingError', {
      nullable: true,
      description: 'Why the last try to embed passages failed, if it did. It will be repeated.',
    }),
  }),
});

builder.queryFields((t) => ({
  searchKnowledge: t.field({
    type: [Passage],
    description: 'The passages that fit best, best first, as the search_knowledge tool finds them.',
    args: {
      query: t.arg.string({ required: true, description: 'A whole question, or some words.' }),
      limit: t.arg.int({ defaultValue: DEFAULT_RESULTS, description: `How many, up to ${MAX_RESULTS}.` }),
    },
    extensions: { cost: 5000 },
    resolve: (_, input, { use, caller }) => use.knowledge.search(caller, input),
  }),
  knowledgeStatus: t.field({
    type: KnowledgeStatus,
    description: "The state of the tenant's knowledge.",
    resolve: (_, _args, { use, caller }) => use.knowledge.status(caller),
  }),
}));
