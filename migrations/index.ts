import type { MigrationObject } from '@mikro-orm/postgresql';
import { Spine } from './0001-spine.js';
import { Admin } from './0002-admin.js';

/** In order. A released migration is never edited or renamed. */
export const migrations: MigrationObject[] = [
  { name: '0001-spine', class: Spine },
  { name: '0002-admin', class: Admin },
];
