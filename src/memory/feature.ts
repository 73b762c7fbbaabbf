import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';

export const MEMORY_TABLES: EntitySchema[] = [];

export type MemoryUseCases = object;

export function memoryFeature(_needs: FeatureNeeds): Feature<MemoryUseCases> {
  return { use: {} };
}
