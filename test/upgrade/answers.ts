import {
  type GraphQLField,
  type GraphQLOutputType,
  type GraphQLSchema,
  getNamedType,
  isObjectType,
  isRequiredArgument,
} from 'graphql';
import { day } from '../features/scheduling/setup.js';
import type { Client } from '../support/client.js';

/** Fields that tell of the product or of the clock, and not of what is stored. They may differ after an upgrade. */
const NOT_ABOUT_THE_DATA = new Set([
  'Query.agentTemplates',
  'Query.presets',
  'Query.integrations',
  'Query.brokenIntegrations',
  'Query.checkFlow',
  'Query.testAgent',
  'AgentConfig.flowMermaid',
  'AgentConfig.flowWarnings',
  'Passage.score',
  // Advice from the check that follows each start. The channel's state is compared.
  'Channel.reason',
  // Asking spends some, on a search. It has a test of its own.
  'Tenant.tokensThisMonth',
]);

/** The things that answers have shown so far, by type and id. */
type Seen = (type: string) => { id: string; entity: { id: string }; versions: { version: number }[] }[];

/** The arguments to ask with, for each query whose required ones are not a single id that is named after its type. */
const ARGUMENTS: Record<string, (seen: Seen) => object[]> = {
  agentVersion: (seen) =>
    seen('Agent').flatMap(({ id, versions }) => versions.map(({ version }) => ({ agent: id, version }))),
  availableSlots: () => [{ from: day(6), to: day(10), limit: 50 }],
  businessRule: (seen) => seen('BusinessRule').map(({ id }) => ({ rule: id })),
  integration: () => [{ slug: 'notes' }],
  integrationLogs: () => [{ slug: 'notes' }],
  promptTemplate: () => [{ template: 'tone' }],
  record: (seen) => seen('Record').map(({ id, entity }) => ({ entity: entity.id, record: id })),
  renderPromptTemplate: () => [{ template: 'tone', values: { place: 'home' } }],
  searchKnowledge: () => [{ query: 'parking', limit: 1 }],
  versionDiff: () => [{ agent: 'front-desk', from: 1, to: 3 }],
};

/** Every field of a type. A thing that has its own query is only named when it is met inside another. */
function selectionOf(schema: GraphQLSchema, of: GraphQLOutputType, nested = false): string {
  const type = getNamedType(of);
  if (!isObjectType(type)) return '';
  const fields = type.getFields();
  if ('edges' in fields) return `{ totalCount nodes ${selectionOf(schema, fields.nodes.type)} }`;
  if (nested && isLookedUp(schema, type.name)) return 'id' in fields ? '{ id }' : '{ version }';
  const selected = Object.values(fields)
    .filter(({ name }) => !NOT_ABOUT_THE_DATA.has(`${type.name}.${name}`))
    .map((field) => `${field.name} ${selectionOf(schema, field.type, true)}`);
  return `{ __typename ${selected.join(' ')} }`;
}

const queriesOf = (schema: GraphQLSchema) => Object.values(schema.getQueryType().getFields());
const isLookedUp = (schema: GraphQLSchema, name: string) =>
  queriesOf(schema).some(({ type }) => getNamedType(type).name === name);

function argumentsFor({ name, args, type }: GraphQLField<unknown, unknown>, seen: Seen): object[] {
  if (ARGUMENTS[name]) return ARGUMENTS[name](seen);
  const [id] = args.filter(isRequiredArgument);
  if (!id) return [{}];
  const typeName = id.name[0].toUpperCase() + id.name.slice(1);
  // A list has shown every field of these already, so one is enough to try the look-up.
  const things = getNamedType(type).name === typeName ? seen(typeName).slice(0, 1) : seen(typeName);
  return things.map((thing) => ({ [id.name]: thing.id }));
}

async function query(
  client: Client,
  field: GraphQLField<unknown, unknown>,
  values: object,
  selection: string,
) {
  const used = field.args.filter(({ name }) => name in values);
  const list = (write) => (used.length > 0 ? `(${used.map(write).join(', ')})` : '');
  const text = `query ${list(({ name, type }) => `$${name}: ${type}`)} {
    ${field.name}${list(({ name }) => `${name}: $${name}`)} ${selection} }`;
  return (await client.graphql(text, values))[field.name];
}

/** Things that a build has answered, and a way to ask another build the same. */
export interface Answers {
  given: Record<string, unknown>;
  askAgain(): Promise<Record<string, unknown>>;
}

/** Asks every query of the schema for every field, about each thing that the tenant has, and reads the REST views. */
export async function everyAnswer(schema: GraphQLSchema, client: Client): Promise<Answers> {
  const questions = new Map<string, () => Promise<unknown>>();
  const given = {};
  const things = new Map();
  const seen: Seen = (type) => [...things.values()].filter(({ __typename }) => __typename === type);

  async function ask(label: string, question: () => Promise<unknown>) {
    const failed = (cause: unknown) =>
      Promise.reject(new Error(`The release did not answer ${label}`, { cause }));
    questions.set(label, question);
    given[label] = JSON.parse(JSON.stringify(await question().catch(failed)), (_, value) => {
      if (value?.__typename && value.id) things.set(`${value.__typename} ${value.id}`, value);
      return value;
    });
  }

  // Lists come first, since they show the ids that the others need.
  const stage = ({ name, args }) => (name in ARGUMENTS ? 2 : Number(args.some(isRequiredArgument)));
  for (const field of queriesOf(schema).sort((a, b) => stage(a) - stage(b))) {
    if (NOT_ABOUT_THE_DATA.has(`Query.${field.name}`)) continue;
    const calls = argumentsFor(field, seen);
    if (calls.length === 0)
      throw new Error(`Nothing to ask ${field.name} about. Add to fill.ts, or to ARGUMENTS.`);
    for (const values of calls) {
      // A page of just the right size, since the cost limit counts the places that stay empty too.
      const paged = field.args.some(({ name }) => name === 'after');
      const page = paged && { first: (await query(client, field, values, '{ totalCount }')).totalCount || 1 };
      const selection = selectionOf(schema, field.type);
      await ask(`${field.name}(${Object.values(values)})`, () =>
        query(client, field, { ...values, ...page }, selection),
      );
    }
  }

  const paths = [
    ...seen('Agent').flatMap(({ id }) => [
      `/api/agents-config/${id}/versions`,
      `/v1/agents/${id}/versions/1`,
    ]),
    ...['owners', 'pets'].map((entity) => `/api/tenants/${client.tenant}/entities/${entity}/export`),
  ];
  for (const path of paths) await ask(`GET ${path}`, () => client.rest('GET', path));

  return {
    given,
    async askAgain() {
      const again = {};
      for (const [label, question] of questions) again[label] = await question().catch(String);
      return again;
    },
  };
}

/** Where `after` no longer says what `before` did. An object may gain keys; a list keeps its items and their order. */
export function losses(before: unknown, after: unknown, path = ''): string[] {
  const isObject = (value: unknown) => typeof value === 'object' && value !== null;
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length)
    return [`${path}: had ${before.length} items, has ${after.length}`];
  if (isObject(before) && isObject(after) && Array.isArray(before) === Array.isArray(after))
    return Object.keys(before).flatMap((key) =>
      losses(before[key], after[key], path ? `${path}.${key}` : key),
    );
  return before === after ? [] : [`${path}: was ${JSON.stringify(before)}, is ${JSON.stringify(after)}`];
}
