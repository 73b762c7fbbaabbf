import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';

export const KNOWLEDGE_TABLES: EntitySchema[] = [];

export type KnowledgeUseCases = object;

export function knowledgeFeature(_needs: FeatureNeeds): Feature<KnowledgeUseCases> {
  return { use: {} };
}
