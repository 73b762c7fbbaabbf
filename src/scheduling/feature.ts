import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';

export const SCHEDULING_TABLES: EntitySchema[] = [];

export type SchedulingUseCases = object;

export function schedulingFeature(_needs: FeatureNeeds): Feature<SchedulingUseCases> {
  return { use: {} };
}
