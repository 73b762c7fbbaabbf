import type {
  ActionResult,
  RuleExecution as ExecutionRow,
  ExecutionStatus,
} from '../../src/features/records/rules/entities.js';
import { storedProblem } from '../../src/platform/stored-problem.js';
import { builder, enumOf, present } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { byId } from '../context.js';
import { Problem } from '../problem.js';
import { BusinessActionType, BusinessRule, RecordEvent } from './business-rule.js';

const loadRule = byId(({ use, caller }, ids) => use.businessRules.byIds(caller, ids));

const RuleExecutionStatus = enumOf<ExecutionStatus>('RuleExecutionStatus', 'How far an execution has come.', {
  pending: 'It waits, runs, or will be tried again.',
  succeeded: 'All its actions are done.',
  failed: 'An action failed. The ones before it stand.',
  cancelled: 'Its rule was switched off before it was done.',
});

const BusinessActionResult = builder.objectRef<ActionResult>('BusinessActionResult').implement({
  description: 'What one finished action did.',
  fields: (t) => ({
    type: t.expose('type', { type: BusinessActionType, description: 'What kind of action it was.' }),
    field: t.exposeString('field', {
      nullable: true,
      description: 'The key of the field that it wrote, if any.',
    }),
    value: t.expose('value', {
      type: 'JSON',
      nullable: true,
      description: "What it stored, or a tool's result.",
    }),
    tokens: t.exposeInt('tokens', { description: "What the model's answer cost." }),
    warning: t.exposeString('warning', { nullable: true, description: 'Which placeholders had no value.' }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The warning, with a code.',
      resolve: ({ warning, problem }) => storedProblem(warning, problem),
    }),
  }),
});

const RuleExecution = builder.objectRef<ExecutionRow>('RuleExecution').implement({
  description: 'One run of a business rule on one record. It goes with either, or by retentionDays.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    rule: t.field({
      type: BusinessRule,
      description: 'The rule, as it is now.',
      resolve: ({ ruleId }, _, context) => present(loadRule(context, ruleId)),
    }),
    recordId: t.exposeID('recordId', { description: 'The record that it acts on.' }),
    event: t.expose('event', { type: RecordEvent, description: 'What set it off.' }),
    status: t.expose('status', { type: RuleExecutionStatus, description: 'How far it has come.' }),
    results: t.expose('results', {
      type: [BusinessActionResult],
      description: 'Its finished actions, in order.',
    }),
    error: t.exposeString('error', { nullable: true, description: 'Why the next action has not finished.' }),
    problem: t.field({
      type: Problem,
      nullable: true,
      description: 'The error, with a code.',
      resolve: ({ error, problem }) => storedProblem(error, problem),
    }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When the record was written.' }),
    finishedAt: t.expose('finishedAt', { type: 'DateTime', nullable: true, description: 'When it ended.' }),
  }),
});

const RuleExecutionConnection = connectionOf(RuleExecution);

builder.queryField('ruleExecutions', (t) =>
  t.field({
    type: RuleExecutionConnection,
    description: 'The log of the business rules.',
    args: {
      rule: t.arg.id({ description: "Only this rule's." }),
      record: t.arg.id({ description: 'Only those on this record.' }),
      status: t.arg({ type: RuleExecutionStatus, description: 'Only those with this status.' }),
      ...pageArgs,
    },
    resolve: (_, args, { use, caller }) => use.businessRules.executions(caller, args, args),
  }),
);

builder.mutationField('retryRuleExecution', (t) =>
  t.field({
    type: RuleExecution,
    description: 'Has an execution that did not succeed go on now, from the action at which it stopped.',
    args: { execution: t.arg.id({ required: true, description: "The execution's id." }) },
    resolve: (_, { execution }, { use, caller }) => use.businessRules.retry(caller, execution),
  }),
);
