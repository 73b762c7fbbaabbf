import {
  type HttpParameter,
  httpToolName,
  type HttpTool as Row,
} from '../../src/features/integrations/entities.js';
import type { Trial } from '../../src/features/integrations/http/calls.js';
import type { ToolUsers } from '../../src/features/integrations/http/store.js';
import { builder, enumOf, snakeKeys } from '../builder.js';
import { pageArgs } from '../connection.js';
import { Problem } from '../problem.js';
import { IntegrationLogConnection } from './log.js';

const ABOUT = {
  slug: 'It is named http:<slug>.',
  description: 'What it does and when to call it, for the model.',
  method: "The request's method. GET if left out.",
  url: '{{name}} in its path or query is a parameter, and {{$contact.phone}} the number that the channel verified.',
  headers: 'An object of values by name. They are encrypted and never shown again.',
  body: 'JSON, or a form such as a={{a}}&b={{b}}.',
  parameters: 'What a caller passes. If left out, each placeholder is a required string.',
  pick: 'The paths of the reply to keep, such as order.status or items[].name. None keeps all of it.',
  timeoutSeconds: 'How long a reply may take, from 1 to 30. 10 if left out.',
  enabled: 'Whether agents and rules can call it.',
};
const PARAMETER = {
  name: 'Its name in the placeholder.',
  type: 'What it holds. STRING if left out.',
  required: 'Whether a call must pass it. True if left out.',
  description: 'What a model is told of it.',
};

const Method = enumOf<Row['method']>('HttpMethod', "A request's method.", {
  GET: 'Reads. It has no body.',
  POST: 'Creates, or asks with a body.',
  PUT: 'Replaces.',
  PATCH: 'Changes.',
  DELETE: 'Deletes.',
});

const ParameterType = enumOf<HttpParameter['type']>('HttpParameterType', 'What a parameter holds.', {
  string: 'A text.',
  number: 'Any number.',
  integer: 'A whole number.',
  boolean: 'True or false.',
});

const Parameter = builder.objectRef<HttpParameter>('HttpToolParameter').implement({
  description: 'A value that the caller of an HTTP tool passes.',
  fields: (t) => ({
    name: t.exposeString('name', { description: PARAMETER.name }),
    type: t.expose('type', { type: ParameterType, description: PARAMETER.type }),
    required: t.exposeBoolean('required', { description: PARAMETER.required }),
    description: t.exposeString('description', { description: PARAMETER.description }),
  }),
});

const Users = builder.objectRef<ToolUsers>('HttpToolUsers').implement({
  description: 'What names a tool, and so keeps it from being renamed or deleted.',
  fields: (t) => ({
    agents: t.exposeStringList('agents', { description: 'Their slugs.' }),
    businessRules: t.exposeStringList('businessRules', { description: 'Their names.' }),
  }),
});

const HttpTool = builder.objectRef<Row>('HttpTool').implement({
  description: 'A request to another system that rules, flows, models and business rules can make.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    slug: t.exposeString('slug', { description: ABOUT.slug }),
    name: t.string({ description: 'Its name in toolIds, flows and rules.', resolve: httpToolName }),
    description: t.exposeString('description', { description: ABOUT.description }),
    method: t.expose('method', { type: Method, description: ABOUT.method }),
    url: t.exposeString('url', { description: ABOUT.url }),
    headerNames: t.exposeStringList('headerNames', { description: 'Its headers, without their values.' }),
    missingHeaders: t.exposeStringList('missingHeaders', {
      description: 'Those that have no value yet. It is not called while there are any.',
    }),
    body: t.exposeString('body', { nullable: true, description: ABOUT.body }),
    parameters: t.expose('parameters', { type: [Parameter], description: 'What a caller passes.' }),
    pick: t.exposeStringList('pick', { description: ABOUT.pick }),
    timeoutSeconds: t.exposeInt('timeoutSeconds', { description: ABOUT.timeoutSeconds }),
    enabled: t.boolean({ description: ABOUT.enabled, resolve: ({ status }) => status === 'active' }),
    statusReason: t.exposeString('statusReason', {
      nullable: true,
      description: 'Why Turno switched it off, if it did.',
    }),
    consecutiveFailures: t.exposeInt('failures', {
      description: 'Calls in a row that failed. At 10 it is switched off.',
    }),
    usedBy: t.field({
      type: Users,
      description: 'The agents and business rules that name it.',
      resolve: (tool, _, { use, caller }) => use.httpTools.usersOf(caller, tool),
    }),
  }),
});

const HttpToolTest = builder.objectRef<Trial>('HttpToolTest').implement({
  description: "How a trial request went. Headers' values are taken out of the reply.",
  fields: (t) => ({
    ok: t.exposeBoolean('ok', { description: 'Whether a caller would get a result.' }),
    problem: t.expose('problem', { type: Problem, nullable: true, description: 'Why not.' }),
    url: t.exposeString('url', { description: 'The URL that was asked for.' }),
    body: t.exposeString('body', { nullable: true, description: 'The body that was sent.' }),
    status: t.exposeInt('status', { nullable: true, description: "The reply's status." }),
    response: t.expose('response', { type: 'JSON', nullable: true, description: 'The whole reply.' }),
    result: t.expose('result', { type: 'JSON', nullable: true, description: 'What the tool picks of it.' }),
    durationMs: t.exposeInt('durationMs', { description: 'How long it took.' }),
  }),
});

const ParameterInput = builder.inputType('HttpToolParameterInput', {
  description: 'A value that the caller of an HTTP tool passes.',
  fields: (t) => ({
    name: t.string({ required: true, description: PARAMETER.name }),
    type: t.field({ type: ParameterType, description: PARAMETER.type }),
    required: t.boolean({ description: PARAMETER.required }),
    description: t.string({ description: PARAMETER.description }),
  }),
});

const HttpToolInput = builder.inputType('HttpToolInput', {
  description: 'A new HTTP tool.',
  fields: (t) => ({
    slug: t.string({ required: true, description: ABOUT.slug }),
    description: t.string({ required: true, description: ABOUT.description }),
    method: t.field({ type: Method, description: ABOUT.method }),
    url: t.string({ required: true, description: ABOUT.url }),
    headers: t.field({ type: 'JSON', description: ABOUT.headers }),
    body: t.field({ type: 'JSON', description: ABOUT.body }),
    parameters: t.field({ type: [ParameterInput], description: ABOUT.parameters }),
    pick: t.stringList({ description: ABOUT.pick }),
    timeoutSeconds: t.int({ description: ABOUT.timeoutSeconds }),
  }),
});

const HttpToolPatch = builder.inputType('HttpToolPatch', {
  description: 'Changes to an HTTP tool. What is left out stays.',
  fields: (t) => ({
    slug: t.string({ description: ABOUT.slug }),
    description: t.string({ description: ABOUT.description }),
    method: t.field({ type: Method, description: "The request's method." }),
    url: t.string({ description: ABOUT.url }),
    headers: t.field({
      type: 'JSON',
      description: `${ABOUT.headers} Null removes one, and those left out stay.`,
    }),
    body: t.field({ type: 'JSON', description: ABOUT.body }),
    parameters: t.field({ type: [ParameterInput], description: 'What a caller passes, all of it.' }),
    pick: t.stringList({ description: ABOUT.pick }),
    timeoutSeconds: t.int({ description: 'How long a reply may take, from 1 to 30.' }),
    enabled: t.boolean({ description: ABOUT.enabled }),
  }),
});

const SampleContact = builder.inputType('SampleContactInput', {
  description: 'What stands in for a customer in a trial.',
  fields: (t) => ({
    id: t.string({ description: 'For {{$contact.id}}.' }),
    name: t.string({ description: 'For {{$contact.name}}.' }),
    phone: t.string({ description: 'For {{$contact.phone}}.' }),
    email: t.string({ description: 'For {{$contact.email}}.' }),
  }),
});

const which = builder.args((t) => ({ tool: t.id({ required: true, description: 'Its id, slug or name.' }) }));

builder.queryFields((t) => ({
  httpTools: t.field({
    type: [HttpTool],
    description: "The tenant's HTTP tools.",
    resolve: (_, __, { use, caller }) => use.httpTools.list(caller),
  }),
  httpTool: t.field({
    type: HttpTool,
    nullable: true,
    description: 'One HTTP tool.',
    args: which,
    resolve: (_, { tool }, { use, caller }) => use.httpTools.get(caller, tool),
  }),
  httpToolLogs: t.field({
    type: IntegrationLogConnection,
    description: "The last 1000 lines of an HTTP tool's log.",
    args: { ...which, ...pageArgs },
    resolve: (_, { tool, ...page }, { use, caller }) => use.httpTools.logs(caller, tool, page),
  }),
}));

builder.mutationFields((t) => ({
  createHttpTool: t.field({
    type: HttpTool,
    description: 'Makes a tool. An agent gets it only by naming it in toolIds.',
    args: { input: t.arg({ type: HttpToolInput, required: true, description: 'The tool.' }) },
    resolve: (_, { input }, { use, caller }) => use.httpTools.create(caller, snakeKeys(input)),
  }),
  updateHttpTool: t.field({
    type: HttpTool,
    description: 'Changes a tool, or switches it on or off. A URL with a new host needs the headers again.',
    args: { ...which, input: t.arg({ type: HttpToolPatch, required: true, description: 'The changes.' }) },
    resolve: (_, { tool, input }, { use, caller }) => use.httpTools.update(caller, tool, snakeKeys(input)),
  }),
  deleteHttpTool: t.field({
    type: HttpTool,
    description: 'Deletes a tool and its log, unless an agent or a business rule names it.',
    args: which,
    resolve: (_, { tool }, { use, caller }) => use.httpTools.delete(caller, tool),
  }),
  testHttpTool: t.field({
    type: HttpToolTest,
    description: 'Makes the real request once, with sample values. The breaker does not count it.',
    args: {
      ...which,
      arguments: t.arg({ type: 'JSON', description: 'A value for each parameter, by name.' }),
      contact: t.arg({ type: SampleContact, description: 'The values of {{$contact.…}}.' }),
    },
    resolve: (_, { tool, ...input }, { use, caller }) => use.httpTools.test(caller, tool, input),
  }),
}));
