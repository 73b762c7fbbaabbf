import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { type Caller, requireRole } from '../../../core/access/caller.js';
import { lockTenant } from '../../../core/access/tenants.js';
import type { PromptTemplate } from '../../../core/agents/entities.js';
import type { EventLog } from '../../../core/events/event-log.js';
import type { Database } from '../../../platform/database.js';
import { notFound, refusal } from '../../../platform/errors.js';
import { type Input, parseInput } from '../../../platform/input.js';
import type { Jobs } from '../../../platform/jobs.js';
import { findPage, type Page, type PageRequest } from '../../../platform/page.js';
import { idOrNothing } from '../../../platform/slug.js';
import type { IntegrationToolbox } from '../../integrations/index.js';
import { requireEntity } from '../definitions.js';
import { checkRule } from './check.js';
import { BusinessRule, EXECUTION_STATUSES, RuleExecution } from './entities.js';
import { ruleInput, rulePatch } from './rule-input.js';
import { BOOKING_EVENTS, BOOKING_RULE_JOB, RULE_JOB } from './trigger.js';

const MAX_RULES_OF_AN_ENTITY = 50;

const ruleFilter = z.object({ entity: z.string().nullish() });
const executionFilter = z.object({
  rule: z.string().nullish(),
  record: z.string().nullish(),
  status: z.enum(EXECUTION_STATUSES).nullish(),
});

/** The use cases for business rules and the log of their executions. */
export class BusinessRules {
  constructor(
    private readonly database: Database,
    private readonly toolbox: IntegrationToolbox,
    private readonly jobs: Jobs,
    private readonly eventLog: EventLog,
  ) {}

  async get(caller: Caller, id: string): Promise<BusinessRule> {
    requireRole(caller, 'admin');
    return findRule(this.database.em(), caller, id);
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<BusinessRule[]> {
    requireRole(caller, 'admin');
    return this.database.em().find(BusinessRule, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async list(
    caller: Caller,
    filter: Input<typeof ruleFilter>,
    page: PageRequest,
  ): Promise<Page<BusinessRule>> {
    requireRole(caller, 'admin');
    const { entity } = parseInput(ruleFilter, filter);
    const { tenantId } = caller;
    const em = this.database.em();
    const ofEntity = entity ? { entityId: (await requireEntity(em, tenantId, entity)).id } : {};
    return findPage(em, BusinessRule, { tenantId, ...ofEntity }, page);
  }

  async create(caller: Caller, input: Input<typeof ruleInput>): Promise<BusinessRule> {
    requireRole(caller, 'admin');
    const { entity: entityName, ...checked } = parseInput(ruleInput, input);
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      // It keeps the entity's fields as they are until the rule is saved.
      await lockTenant(em, tenantId);
      const entity = await requireEntity(em, tenantId, entityName);
      if ((await em.count(BusinessRule, { tenantId, entityId: entity.id })) >= MAX_RULES_OF_AN_ENTITY) {
        const text = 'An entity has at most {maximum} business rules. Delete one first.';
        throw refusal('too_large', 'too_many_business_rules', text, { maximum: MAX_RULES_OF_AN_ENTITY });
      }
      const events = checked.events ?? ['create', 'update'];
      const rule = { id: uuid(), enabled: true, watch: [], conditions: [], ...checked, events };
      await checkRule(em, entity, rule, await this.toolbox.names(em, tenantId));
      if (entity.source === 'bookings')
        await this.eventLog.listen(em, { tenantId, jobKind: BOOKING_RULE_JOB, id: rule.id }, [
          ...BOOKING_EVENTS.keys(),
        ]);
      return em.create(BusinessRule, { ...rule, tenantId, entityId: entity.id });
    });
  }

  async update(caller: Caller, id: string, input: Input<typeof rulePatch>): Promise<BusinessRule> {
    requireRole(caller, 'admin');
    const patch = parseInput(rulePatch, input);
    return this.database.transaction(async (em) => {
      await lockTenant(em, caller.tenantId);
      const rule = Object.assign(await findRule(em, caller, id), patch);
      // A broken rule can always be switched off.
      if (!rule.enabled) return rule;
      const entity = await requireEntity(em, caller.tenantId, rule.entityId);
      await checkRule(em, entity, rule, await this.toolbox.names(em, caller.tenantId));
      return rule;
    });
  }

  async delete(caller: Caller, id: string): Promise<BusinessRule> {
    requireRole(caller, 'admin');
    return this.database.transaction(async (em) => {
      const rule = await findRule(em, caller, id);
      // Waits for the writes that are about to start an execution of it.
      await requireEntity(em, caller.tenantId, rule.entityId, LockMode.PESSIMISTIC_WRITE);
      em.remove(rule);
      return rule;
    });
  }

  async executions(
    caller: Caller,
    filter: Input<typeof executionFilter>,
    page: PageRequest,
  ): Promise<Page<RuleExecution>> {
    requireRole(caller, 'admin');
    const { rule, record, status } = parseInput(executionFilter, filter);
    const em = this.database.em();
    const where = {
      tenantId: caller.tenantId,
      ...(rule ? { ruleId: (await findRule(em, caller, rule)).id } : {}),
      ...(record ? { recordId: idOrNothing(record) } : {}),
      ...(status ? { status } : {}),
    };
    return findPage(em, RuleExecution, where, page);
  }

  /** It goes on from the action at which it stopped. */
  async retry(caller: Caller, id: string): Promise<RuleExecution> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const lockMode = LockMode.PESSIMISTIC_WRITE;
      const execution = await em.findOne(RuleExecution, { tenantId, id: idOrNothing(id) }, { lockMode });
      if (!execution) throw notFound('rule execution', id);
      if (execution.status === 'succeeded') {
        throw refusal(
          'conflict',
          'execution_succeeded',
          'This execution has succeeded, so there is nothing to try again.',
        );
      }
      const job = { kind: RULE_JOB, key: execution.id, tenantId };
      await (execution.status === 'pending' ? this.jobs.runNow(job, em) : this.jobs.schedule(em, job));
      return em.assign(execution, { status: 'pending', error: null, finishedAt: null });
    });
  }
}

async function findRule(em: EntityManager, { tenantId }: Caller, id: string): Promise<BusinessRule> {
  const rule = await em.findOne(BusinessRule, { tenantId, id: idOrNothing(id) });
  if (!rule) throw notFound('business rule', id);
  return rule;
}

/** Refuses to delete a prompt template that a business rule asks the model with. */
export async function refuseIfRulesUse(em: EntityManager, { tenantId, slug }: PromptTemplate): Promise<void> {
  const rules = (await em.find(BusinessRule, { tenantId })).filter(({ actions }) =>
    actions.some((action) => action.type === 'ai_call' && action.prompt_template === slug),
  );
  if (rules.length === 0) return;
  const text = 'The prompt template "{slug}" is used by the business rules {rules}. Change those first.';
  throw refusal('conflict', 'used_by_business_rules', text, { slug, rules: rules.map(({ name }) => name) });
}

/** The names of the business rules that call a tool. */
export async function rulesCalling(em: EntityManager, tenantId: string, tool: string): Promise<string[]> {
  const rules = await em.find(BusinessRule, { tenantId }, { orderBy: { name: 'asc' } });
  return rules
    .filter(({ actions }) => actions.some((action) => action.type === 'tool' && action.tool === tool))
    .map(({ name }) => name);
}
