import type { Feature } from '../../core/feature.js';
import { type IntegrationToolbox, integrations } from '../integrations/index.js';
import { recordsOfContact } from './contact-data.js';
import { RecordConverter } from './convert-records.js';
import { Entity } from './entities.js';
import { Entities } from './entity-admin.js';
import { RecordReader } from './query.js';
import { RecordFiles } from './record-files.js';
import { Records } from './records.js';
import { ActionRunner } from './rules/actions.js';
import { BusinessRules, refuseIfRulesUse, rulesCalling } from './rules/business-rules.js';
import { BusinessRule, RuleExecution } from './rules/entities.js';
import { RuleExecutor } from './rules/executor.js';
import { BOOKING_RULE_JOB, RULE_JOB, RuleTrigger } from './rules/trigger.js';
import { recordParts } from './setup.js';
import { RecordExport } from './spreadsheets/export.js';
import { RecordImport } from './spreadsheets/import.js';
import { RecordStore } from './store.js';
import { RecordTools } from './tools.js';
import { RecordWriter } from './writer.js';

export { defineEntity, entitiesOf, findEntity, isNamed } from './definitions.js';
export { entityInput } from './entity-input.js';
export { isNameField } from './names.js';
export { isCodeField } from './search/match.js';
export { holding, stemTerm, textTerm, type Wanted, wantedSql } from './search/terms.js';
export { SqlParameters } from './sql.js';
export type { Entity, RecordFiles, Records };

/** A chain's finished executions are what keeps its pending ones from setting their rules off again. */
const CHAIN_IS_OVER = `not exists (
  select from rule_executions where (record_id, chain_id) = (old.record_id, old.chain_id) and status = 'pending')`;

/** A business's own data: entities, their records, spreadsheets of them, and the business rules that follow their changes. */
export const records = {
  tables: [BusinessRule, Entity, RuleExecution],
  start({ database, jobs, eventLog, models, messages, readers, features }) {
    // Integrations start later, since their tools are offered after these.
    const toolbox: IntegrationToolbox = {
      names: (...given) => features.of(integrations).toolbox.names(...given),
      call: (...given) => features.of(integrations).toolbox.call(...given),
    };
    const reader = new RecordReader(database);
    const files = new RecordFiles(database);
    const store = new RecordStore(database, reader, files);
    const trigger = new RuleTrigger(database, reader);
    const writer = new RecordWriter(reader, store, trigger, eventLog);
    const executor = new RuleExecutor(
      database,
      reader,
      writer,
      new ActionRunner(database, models, toolbox, messages),
    );
    const use = {
      businessRules: new BusinessRules(database, toolbox, jobs, eventLog),
      entities: new Entities(database, reader, new RecordConverter(reader, store, files)),
      recordExport: new RecordExport(database, reader, features.zoneOf),
      recordImport: new RecordImport(database, readers, { reader, store, trigger, eventLog }),
      records: new Records(database, reader, writer),
    };
    return {
      use,
      setup: recordParts(database, use),
      tools: new RecordTools(database, reader, writer),
      files,
      contactData: recordsOfContact(database),
      jobs: {
        [RULE_JOB]: (job) => executor.run(job),
        [BOOKING_RULE_JOB]: eventLog.handler((event, ruleId) => trigger.fireForBooking(event, ruleId)),
      },
      expiring: [{ table: 'rule_executions', where: `status <> 'pending' and ${CHAIN_IS_OVER}` }],
      agentHooks: { beforeTemplateDelete: refuseIfRulesUse, rulesCalling },
    };
  },
} satisfies Feature;
