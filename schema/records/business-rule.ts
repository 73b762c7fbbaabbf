import type { Filter } from '../../src/features/records/filters.js';
import type { BusinessRule as RuleRow } from '../../src/features/records/rules/entities.js';
import type { Action, RuleEvent } from '../../src/features/records/rules/rule-input.js';
import { builder, enumOf, present, snakeKeys } from '../builder.js';
import { connectionOf, pageArgs } from '../connection.js';
import { byId } from '../context.js';
import { TemplateInput } from '../send-message.js';
import { Entity, entityArg } from './entity.js';
import { FILTER, FilterOperator, RecordFilterInput } from './record.js';

const loadEntity = byId(({ use, caller }, ids) => use.entities.byIds(caller, ids));

export const RecordEvent = enumOf<RuleEvent>('RecordEvent', 'What happens to a record.', {
  create: 'It is created.',
  update: 'One of its values changes. For a booking, any of the next three.',
  move: 'In a view of the bookings: it is moved.',
  confirm: 'In a view of the bookings: the customer says that they will come.',
  cancel: 'In a view of the bookings: it is cancelled.',
});

export const BusinessActionType = enumOf<Action['type']>('BusinessActionType', 'What an action does.', {
  ai_call: "Fills a prompt template from the record, and stores a model's answer in a field.",
  set_field: 'Stores a value in a field.',
  tool: "Calls an integration's tool, and can store its result in a field.",
  send_message: "Writes to the record's customer.",
});

const RecordFilter = builder.objectRef<Filter>('RecordFilter').implement({
  description: FILTER.filter,
  fields: (t) => ({
    field: t.exposeString('field', { description: FILTER.field }),
    op: t.expose('op', { type: FilterOperator, description: FILTER.op }),
    value: t.expose('value', { type: 'JSON', nullable: true, description: FILTER.value }),
  }),
});

const ACTION = {
  action: 'One step of a business rule.',
  type: 'What it does.',
  field: 'The key of the field that it writes. TOOL needs none, and SEND_MESSAGE has none.',
  tool: 'For TOOL: its name, such as integration:discord:send-message or http:order-status.',
  arguments: 'For TOOL: its input. Texts may have {{placeholders}}.',
  resultPath: 'For TOOL: the part of the result to keep, such as ticket.id. All of it if left out.',
  promptTemplate: "For AI_CALL: the slug of a template whose {{placeholders}} are the record's fields.",
  value: 'For SET_FIELD: the value. Text may have {{placeholders}}, and null clears the field.',
  agent:
    "For SEND_MESSAGE: the agent whose channel it must go by. Without it, the customer's own channel is used.",
  text: 'For SEND_MESSAGE: Markdown, which may have {{placeholders}}.',
  buttons: 'For SEND_MESSAGE: labels to offer.',
  template:
    "For SEND_MESSAGE: the WhatsApp template for when the customer's 24 hours are over. Parameters may have {{placeholders}}.",
};

const messageOf = (action: Action) => (action.type === 'send_message' ? action : undefined);

const BusinessAction = builder.objectRef<Action>('BusinessAction').implement({
  description: ACTION.action,
  fields: (t) => ({
    type: t.expose('type', { type: BusinessActionType, description: ACTION.type }),
    field: t.string({
      nullable: true,
      description: ACTION.field,
      resolve: (action) => (action.type === 'send_message' ? null : action.field),
    }),
    agent: t.id({ nullable: true, description: ACTION.agent, resolve: (action) => messageOf(action)?.agent }),
    text: t.string({
      nullable: true,
      description: ACTION.text,
      resolve: (action) => messageOf(action)?.text,
    }),
    buttons: t.stringList({
      nullable: true,
      description: ACTION.buttons,
      resolve: (action) => messageOf(action)?.buttons,
    }),
    template: t.field({
      type: 'JSON',
      nullable: true,
      description: ACTION.template,
      resolve: (action) => messageOf(action)?.template,
    }),
    tool: t.string({
      nullable: true,
      description: ACTION.tool,
      resolve: (action) => (action.type === 'tool' ? action.tool : null),
    }),
    arguments: t.field({
      type: 'JSON',
      nullable: true,
      description: ACTION.arguments,
      resolve: (action) => (action.type === 'tool' ? action.arguments : null),
    }),
    resultPath: t.string({
      nullable: true,
      description: ACTION.resultPath,
      resolve: (action) => (action.type === 'tool' ? action.result_path : null),
    }),
    promptTemplate: t.string({
      nullable: true,
      description: ACTION.promptTemplate,
      resolve: (action) => (action.type === 'ai_call' ? action.prompt_template : null),
    }),
    value: t.field({
      type: 'JSON',
      nullable: true,
      description: ACTION.value,
      resolve: (action) => (action.type === 'set_field' ? action.value : null),
    }),
  }),
});

const BusinessActionInput = builder.inputType('BusinessActionInput', {
  description: ACTION.action,
  fields: (t) => ({
    type: t.field({ type: BusinessActionType, required: true, description: ACTION.type }),
    field: t.string({ description: ACTION.field }),
    tool: t.string({ description: ACTION.tool }),
    arguments: t.field({ type: 'JSON', description: ACTION.arguments }),
    resultPath: t.string({ description: ACTION.resultPath }),
    promptTemplate: t.string({ description: ACTION.promptTemplate }),
    value: t.field({ type: 'JSON', description: ACTION.value }),
    agent: t.id({ description: ACTION.agent }),
    text: t.string({ description: ACTION.text }),
    buttons: t.stringList({ description: ACTION.buttons }),
    template: t.field({ type: TemplateInput, description: ACTION.template }),
  }),
});

const ABOUT = {
  name: 'What it is called.',
  enabled: 'Whether it runs. Switching it off cancels the executions that wait.',
  events: 'What sets it off.',
  watch: 'The keys of the fields whose change counts as an update. With none, all do.',
  conditions: 'What must all hold for the record as it was written.',
  actions: 'What it does, in order.',
};

export const BusinessRule = builder.objectRef<RuleRow>('BusinessRule').implement({
  description: 'Runs actions in the background when a record is created or changed.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    entity: t.field({
      type: Entity,
      description: 'Whose records it acts on.',
      resolve: ({ entityId }, _, context) => present(loadEntity(context, entityId)),
    }),
    name: t.exposeString('name', { description: ABOUT.name }),
    enabled: t.exposeBoolean('enabled', { description: ABOUT.enabled }),
    events: t.expose('events', { type: [RecordEvent], description: ABOUT.events }),
    watch: t.exposeStringList('watch', { description: ABOUT.watch }),
    conditions: t.expose('conditions', { type: [RecordFilter], description: ABOUT.conditions }),
    actions: t.expose('actions', { type: [BusinessAction], description: ABOUT.actions }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was created.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime', description: 'When it was last changed.' }),
  }),
});

const BusinessRuleConnection = connectionOf(BusinessRule);

const BusinessRuleInput = builder.inputType('BusinessRuleInput', {
  description: 'A new business rule.',
  fields: (t) => ({
    entity: t.id({ required: true, description: entityArg.description }),
    name: t.string({ required: true, description: ABOUT.name }),
    enabled: t.boolean({ description: `${ABOUT.enabled} True if left out.` }),
    events: t.field({ type: [RecordEvent], description: `${ABOUT.events} Both if left out.` }),
    watch: t.stringList({ description: ABOUT.watch }),
    conditions: t.field({ type: [RecordFilterInput], description: ABOUT.conditions }),
    actions: t.field({ type: [BusinessActionInput], required: true, description: ABOUT.actions }),
  }),
});

const BusinessRulePatch = builder.inputType('BusinessRulePatch', {
  description: 'Changes to a business rule. What is left out stays.',
  fields: (t) => ({
    name: t.string({ description: ABOUT.name }),
    enabled: t.boolean({ description: ABOUT.enabled }),
    events: t.field({ type: [RecordEvent], description: ABOUT.events }),
    watch: t.stringList({ description: ABOUT.watch }),
    conditions: t.field({ type: [RecordFilterInput], description: ABOUT.conditions }),
    actions: t.field({ type: [BusinessActionInput], description: ABOUT.actions }),
  }),
});

const ruleArg = { type: 'ID', required: true, description: "The business rule's id." } as const;

builder.queryFields((t) => ({
  businessRule: t.field({
    type: BusinessRule,
    nullable: true,
    description: 'One business rule.',
    args: { rule: t.arg(ruleArg) },
    resolve: (_, { rule }, { use, caller }) => use.businessRules.get(caller, rule),
  }),
  businessRules: t.field({
    type: BusinessRuleConnection,
    description: "The tenant's business rules.",
    args: { entity: t.arg.id({ description: "Only this entity's, by id, slug or name." }), ...pageArgs },
    resolve: (_, args, { use, caller }) => use.businessRules.list(caller, args, args),
  }),
}));

builder.mutationFields((t) => ({
  createBusinessRule: t.field({
    type: BusinessRule,
    description: 'Creates a business rule. It acts on writes from now on.',
    args: { input: t.arg({ type: BusinessRuleInput, required: true, description: 'The rule.' }) },
    resolve: (_, { input }, { use, caller }) =>
      use.businessRules.create(caller, { ...input, actions: input.actions.map(snakeKeys) }),
  }),
  updateBusinessRule: t.field({
    type: BusinessRule,
    description: 'Changes a business rule. Executions that have begun keep the actions that they had.',
    args: {
      rule: t.arg(ruleArg),
      input: t.arg({ type: BusinessRulePatch, required: true, description: 'The changes.' }),
    },
    resolve: (_, { rule, input }, { use, caller }) =>
      use.businessRules.update(caller, rule, { ...input, actions: input.actions?.map(snakeKeys) }),
  }),
  deleteBusinessRule: t.id({
    description: 'Deletes a business rule with its executions, and returns its id.',
    args: { rule: t.arg(ruleArg) },
    resolve: async (_, { rule }, { use, caller }) => (await use.businessRules.delete(caller, rule)).id,
  }),
}));
