import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Feature, FeatureNeeds } from '../../core/feature.js';
import type { IntegrationToolbox } from '../integrations/index.js';
import { recordsOfContact } from './contact-data.js';
import { CsvExport } from './csv/export.js';
import { CsvImport } from './csv/import.js';
import { Entity } from './entities.js';
import { Entities } from './entity-admin.js';
import { RecordReader } from './query.js';
import { Records } from './records.js';
import { Actions } from './rules/actions.js';
import { BusinessRules } from './rules/business-rules.js';
import { BusinessRule, RuleExecution } from './rules/entities.js';
import { RuleExecutor } from './rules/executor.js';
import { RULE_JOB, RuleTrigger } from './rules/trigger.js';
import { RecordStore } from './store.js';
import { RecordTools } from './tools.js';
import { RecordWriter } from './writer.js';

export const RECORD_TABLES: EntitySchema[] = [BusinessRule, Entity, RuleExecution];

export interface RecordUseCases {
  businessRules: BusinessRules;
  csvExport: CsvExport;
  csvImport: CsvImport;
  entities: Entities;
  records: Records;
}

export function recordsFeature(
  { database, jobs, models }: FeatureNeeds,
  toolbox: IntegrationToolbox,
): Feature<RecordUseCases> {
  const reader = new RecordReader(database);
  const store = new RecordStore(database, reader);
  const trigger = new RuleTrigger(database, reader);
  const writer = new RecordWriter(reader, store, trigger);
  const executor = new RuleExecutor(database, reader, writer, new Actions(database, models, toolbox));
  jobs.handle(RULE_JOB, (job) => executor.run(job));
  return {
    use: {
      businessRules: new BusinessRules(database, toolbox, jobs),
      csvExport: new CsvExport(database, reader),
      csvImport: new CsvImport(database, reader, store, trigger),
      entities: new Entities(database, reader, store),
      records: new Records(database, reader, writer),
    },
    tools: new RecordTools(database, reader, writer),
    contactData: recordsOfContact(database),
  };
}
