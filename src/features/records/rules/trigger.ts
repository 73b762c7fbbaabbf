import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Event, EventType } from '../../../core/events/event.js';
import type { Database } from '../../../platform/database.js';
import { requireEntity } from '../definitions.js';
import type { Entity } from '../entities.js';
import type { RecordReader } from '../query.js';
import { inBatches, type RecordWrite } from '../store.js';
import { BusinessRule } from './entities.js';
import type { RuleEvent } from './rule-input.js';

export const RULE_JOB = 'business_rule';
/** Starts a rule of a view of the bookings, for one event. */
export const BOOKING_RULE_JOB = 'business_rule_booking';

/** What each event of a booking is to a rule. `update` stands for all but the first. */
export const BOOKING_EVENTS: ReadonlyMap<EventType, RuleEvent> = new Map([
  ['booking.created', 'create'],
  ['booking.moved', 'move'],
  ['booking.confirmed', 'confirm'],
  ['booking.cancelled', 'cancel'],
]);

interface Change {
  id: string;
  event: RuleEvent;
}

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
        const changes = batch.map(({ id, before }): Change => ({ id, event: before ? 'update' : 'create' }));
        await this.start(em, entity, rule, changes, chainId);
      }
    }
  }

  /** The event's id is the chain's, so one that is handed over twice starts the rule once. */
  async fireForBooking({ id, tenantId, type, data }: Event, ruleId: string): Promise<'gone' | undefined> {
    const event = type !== 'webhook.test' && BOOKING_EVENTS.get(type);
    return this.database.transaction(async (em) => {
      const rule = await em.findOne(BusinessRule, { tenantId, id: ruleId });
      if (!rule) return 'gone';
      const named =
        event && (rule.events.includes(event) || (event !== 'create' && rule.events.includes('update')));
      if (named && rule.enabled)
        await this.start(
          em,
          await requireEntity(em, tenantId, rule.entityId),
          rule,
          [{ id: String(data.id), event }],
          id,
        );
      return undefined;
    });
  }

  /** Starts the rule for those that meet its conditions, in one statement, since an import can set off thousands. */
  private async start(
    em: EntityManager,
    entity: Entity,
    rule: BusinessRule,
    changes: Change[],
    chainId: string,
  ): Promise<void> {
    const ids = changes.map(({ id }) => id);
    const matching = await this.reader.ids(em, { entity, viewer: 'staff', ids, filters: rule.conditions });
    const due = changes.filter(({ id }) => matching.has(id));
    if (due.length === 0) return;
    await this.database.query(
      `with started as (
         insert into rule_executions
           (tenant_id, rule_id, entity_id, chain_id, actions, id, record_id, event, booking_id, status, results, created_at)
         select $1, $2, $3, $4, $5, due.*, case when $3::uuid is null then record_id end, 'pending', '[]', now()
         from unnest($6::uuid[], $7::uuid[], $8::text[]) due(id, record_id, event)
         on conflict do nothing returning id)
       insert into jobs (kind, key, tenant_id, run_at) select $9, id, $1, now() from started`,
      [
        rule.tenantId,
        rule.id,
        entity.source === 'records' ? entity.id : null,
        chainId,
        JSON.stringify(rule.actions),
        due.map(() => uuid()),
        due.map(({ id }) => id),
        due.map(({ event }) => event),
        RULE_JOB,
      ],
      em,
    );
  }
}
