import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';

export const RECORD_TABLES: EntitySchema[] = [];

export type RecordUseCases = object;

export function recordsFeature(_needs: FeatureNeeds): Feature<RecordUseCases> {
  return { use: {} };
}
