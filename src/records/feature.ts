import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../feature.js';
import { recordsOfContact } from './contact-data.js';
import { Entity } from './entities.js';
import { Entities } from './entity-admin.js';
import { RecordReader } from './query.js';
import { Records } from './records.js';
import { RecordStore } from './store.js';
import { RecordTools } from './tools.js';
import { RecordWriter } from './writer.js';

export const RECORD_TABLES: EntitySchema[] = [Entity];

export interface RecordUseCases {
  entities: Entities;
  records: Records;
}

export function recordsFeature({ database }: FeatureNeeds): Feature<RecordUseCases> {
  const reader = new RecordReader(database);
  const store = new RecordStore(database, reader);
  const writer = new RecordWriter(reader, store);
  return {
    use: {
      entities: new Entities(database, reader, store),
      records: new Records(database, reader, writer),
    },
    tools: new RecordTools(database, reader, writer),
    contactData: recordsOfContact(database),
  };
}
