import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Database } from '../../../platform/database.js';
import type { Entity } from '../entities.js';
import type { RecordReader } from '../query.js';
import { inBatches, type RecordWrite } from '../store.js';
import { BusinessRule } from './entities.js';

export const RULE_JOB = 'business_rule';

function concerns(
  { events, watch }: BusinessRule,
  { fields }: Entity,
  { before, data }: RecordWrite,
): boolean {
  if (!before) return events.includes('create');
  const watched = watch.length > 0 ? watch : fields.map(({ key }) => key);
  return events.includes('update') && watched.some((key) => before[key] !== data[key]);
}

/** Starts the business rules that a write of records sets off. */
export class RuleTrigger {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
  ) {}

  /**
   * Schedules, in the transaction that saved them, the rules that these writes set off. A rule's own write passes
   * its chain on, and a rule that already is in the chain is passed over.
   */
  async fire(
    em: EntityManager,
    entity: Entity,
    writes: RecordWrite[],
    chainId: string = uuid(),
  ): Promise<void> {
    const { id: entityId, tenantId } = entity;
    const rules = await em.find(
      BusinessRule,
      { tenantId, entityId, enabled: true },
      { orderBy: { id: 'asc' } },
    );
    for (const rule of rules) {
      for (const batch of inBatches(writes.filter((write) => concerns(rule, entity, write)))) {
        const ids = batch.map(({ id }) => id);
        const matching = await this.reader.ids(em, {
          entity,
          viewer: 'staff',
          ids,
          filters: rule.conditions,
        });
        const due = batch.filter(({ id }) => matching.has(id));
        if (due.length > 0) await this.schedule(em, rule, due, chainId);
      }
    }
  }

  /** One statement for many jobs, since an import can set off thousands. */
  private async schedule(
    em: EntityManager,
    rule: BusinessRule,
    writes: RecordWrite[],
    chainId: string,
  ): Promise<void> {
    await this.database.query(
      `with started as (
         insert into rule_executions
           (tenant_id, rule_id, entity_id, chain_id, actions, id, record_id, event, status, results, created_at)
         select $1, $2, $3, $4, $5, due.*, 'pending', '[]', now() from unnest($6::uuid[], $7::uuid[], $8::text[]) due
         on conflict do nothing returning id)
       insert into jobs (kind, key, tenant_id, run_at) select $9, id, $1, now() from started`,
      [
        rule.tenantId,
        rule.id,
        rule.entityId,
        chainId,
        JSON.stringify(rule.actions),
        writes.map(() => uuid()),
        writes.map(({ id }) => id),
        writes.map(({ before }) => (before ? 'update' : 'create')),
        RULE_JOB,
      ],
      em,
    );
  }
}
