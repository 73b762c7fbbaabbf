import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../../core/feature.js';
import { Documents } from './documents.js';
import { Embedder } from './embedder.js';
import { Document } from './entities.js';
import { Finder } from './finder.js';
import { Knowledge, searchTool } from './knowledge.js';
import { PassageStore } from './passage-store.js';

export const KNOWLEDGE_TABLES: EntitySchema[] = [Document];

export interface KnowledgeUseCases {
  documents: Documents;
  knowledge: Knowledge;
}

export function knowledgeFeature(needs: FeatureNeeds): Feature<KnowledgeUseCases> {
  const store = new PassageStore(needs.database);
  const embedder = new Embedder(needs, store);
  const finder = new Finder(needs, store, embedder);
  const tool = searchTool(finder);
  return {
    use: {
      documents: new Documents(needs, store, embedder),
      knowledge: new Knowledge(needs.models, store, finder),
    },
    tools: { tools: async (_em, _tenantId, config) => (config.knowledge_enabled ? [tool] : []) },
  };
}
