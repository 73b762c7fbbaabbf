import type { Feature } from '../../core/feature.js';
import { DocumentWriter, REFRESH_JOB } from './document-writer.js';
import { Documents } from './documents.js';
import { EMBED_JOB, Embedder } from './embedder.js';
import { Document } from './entities.js';
import { Knowledge, searchTool } from './knowledge.js';
import { PassageSearch } from './passage-search.js';
import { PassageStore } from './passage-store.js';
import { Refresher } from './refresher.js';
import { documentsPart } from './setup.js';

export type { Documents };

/** Documents, and the search of them. */
export const knowledge = {
  tables: [Document],
  start(needs) {
    const store = new PassageStore(needs.database);
    const embedder = new Embedder(needs, store);
    const passageSearch = new PassageSearch(needs, store, embedder);
    const tool = searchTool(passageSearch);
    const writer = new DocumentWriter(needs, store, embedder);
    const refresher = new Refresher(needs, writer);
    const use = {
      documents: new Documents(needs, writer, refresher),
      knowledge: new Knowledge(needs.models, store, passageSearch),
    };
    return {
      use,
      setup: [documentsPart(needs.database, use.documents)],
      tools: { tools: async (_em, _tenantId, config) => (config.knowledge_enabled ? [tool] : []) },
      jobs: { [EMBED_JOB]: (job) => embedder.run(job), [REFRESH_JOB]: (job) => refresher.run(job) },
    };
  },
} satisfies Feature;
