import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow, updatedAt } from '../../../platform/columns.js';
import type { Problem } from '../../../sdk/problem.js';
import type { Value } from '../entity-input.js';
import type { Filter } from '../filters.js';
import type { Action, RuleEvent } from './rule-input.js';

/** Actions that run in the background when one of an entity's records is created or changed. */
export const BusinessRule = defineEntity({
  name: 'BusinessRule',
  tableName: 'business_rules',
  properties: (p) => ({
    ...tenantRow,
    entityId: p.uuid(),
    name: p.text(),
    enabled: p.boolean(),
    events: p.json<RuleEvent[]>(),
    /** The fields whose change counts as an update. Empty for all. */
    watch: p.json<string[]>(),
    conditions: p.json<Filter[]>(),
    actions: p.json<Action[]>(),
    updatedAt,
  }),
});
export type BusinessRule = InferEntity<typeof BusinessRule>;

export const EXECUTION_STATUSES = ['pending', 'succeeded', 'failed', 'cancelled'] as const;
export type ExecutionStatus = (typeof EXECUTION_STATUSES)[number];

/** What one finished action of a business rule did. */
export interface ActionResult {
  type: Action['type'];
  /** A tool's result need not be stored. */
  field?: string;
  value: Value | null;
  tokens: number;
  warning?: string;
  /** The warning with its code. Read it through `storedProblem`. */
  problem?: Problem;
}

/** One run of a business rule on one record. */
export const RuleExecution = defineEntity({
  name: 'RuleExecution',
  tableName: 'rule_executions',
  properties: (p) => ({
    ...tenantRow,
    ruleId: p.uuid(),
    /** The record's, or the booking's. */
    recordId: p.uuid(),
    /** Shared by all executions that go back to one write from outside the rules. */
    chainId: p.uuid(),
    event: p.text().$type<RuleEvent>(),
    status: p.text().$type<ExecutionStatus>(),
    /** As the rule had them then, so that a change of the rule cannot shift an execution that is half done. */
    actions: p.json<Action[]>(),
    /** One for each finished action, saved together with its write. */
    results: p.json<ActionResult[]>(),
    error: p.text().nullable(),
    /** The error with its code. Read it through `storedProblem`. */
    problem: p.json<Problem>().nullable(),
    finishedAt: p.datetime().nullable(),
  }),
});
export type RuleExecution = InferEntity<typeof RuleExecution>;
