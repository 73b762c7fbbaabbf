// Each function gives the changes from a released surface to today's that would break a program. Additions give none.
import {
  buildClientSchema,
  findBreakingChanges,
  findDangerousChanges,
  type GraphQLSchema,
  getIntrospectionQuery,
} from 'graphql';
import type { Client } from '../support/client.js';
import { type Direction, resolve, type Schema, schemaBreaks } from './json-schema.js';

export async function schemaOf(client: Client): Promise<GraphQLSchema> {
  return buildClientSchema(await client.graphql(getIntrospectionQuery({ inputValueDeprecation: true })));
}

/** Compares each released thing with today's of the same name. */
export function eachKept<Thing>(
  released: Record<string, Thing>,
  today: Record<string, Thing>,
  compare: (was: Thing, is: Thing, name: string) => string[],
  prefix = '',
): string[] {
  return Object.entries(released).flatMap(([key, was]) =>
    Object.hasOwn(today, key) ? compare(was, today[key], prefix + key) : [`${prefix}${key}: is gone`],
  );
}

const byName = <Thing>(things: Thing[], nameOf: (thing: Thing) => string): Record<string, Thing> =>
  Object.fromEntries(things.map((thing) => [nameOf(thing), thing]));

const when = (broken: unknown, what: string): string[] => (broken ? [what] : []);

export function graphqlBreaks(released: GraphQLSchema, today: GraphQLSchema): string[] {
  const defaults = findDangerousChanges(released, today).filter(
    ({ type }) => type === 'ARG_DEFAULT_VALUE_CHANGE',
  );
  return [...findBreakingChanges(released, today), ...defaults].map(({ description }) => description);
}

export function openApiBreaks(released: Schema, today: Schema): string[] {
  const documents: [Schema, Schema] = [released, today];
  const operations = ({ paths }: Schema): Record<string, Schema> =>
    Object.fromEntries(
      Object.entries<Schema>(paths).flatMap(([path, methods]) =>
        Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
      ),
    );
  const parameters = ({ parameters: list = [] }: Schema): Schema => ({
    type: 'object',
    properties: Object.fromEntries(list.map((one: Schema) => [`${one.in}.${one.name}`, one.schema])),
    required: list.filter((one: Schema) => one.required).map((one: Schema) => `${one.in}.${one.name}`),
  });
  const contents = (direction: Direction, was: Schema, is: Schema, at: string) =>
    eachKept<Schema>(
      resolve(was, released).content ?? {},
      resolve(is, today).content ?? {},
      (before, after) => schemaBreaks(direction, [before.schema, after.schema], at, documents),
      `${at} `,
    );

  return [
    ...eachKept(operations(released), operations(today), (was, is, name) => [
      ...when(was.operationId !== is.operationId, `${name}: its operationId changed`),
      ...schemaBreaks('input', [parameters(was), parameters(is)], `${name} parameters`, documents),
      ...when(is.requestBody?.required && !was.requestBody?.required, `${name} body: is now required`),
      ...contents('input', was.requestBody ?? {}, is.requestBody ?? {}, `${name} body`),
      ...eachKept<Schema>(
        was.responses,
        is.responses,
        (a, b, at) => contents('output', a, b, at),
        `${name} `,
      ),
    ]),
    ...eachKept<Schema>(
      released.components.securitySchemes,
      today.components.securitySchemes,
      (was, is, name) =>
        when(was.type !== is.type || was.scheme !== is.scheme, `${name}: is another kind of credential`),
    ),
  ];
}

/** A tool's schema merges its actions. What each takes is only in a description, as `- name(needed, optional?)`. */
function actionsOf(tool: Schema): Record<string, Schema> {
  const description = `${tool.description}\n${tool.inputSchema.properties?.action?.description ?? ''}`;
  const signatures = Array.from<string[]>(description.matchAll(/^- (\w+)\((.*?)\):/gm), ([, name, list]) => {
    const inputs = list.match(/[^, ][^,]*/g) ?? [];
    const properties = Object.fromEntries(inputs.map((input) => [input.replace('?', ''), {}]));
    return [name, { type: 'object', properties, required: inputs.filter((input) => /^\w+$/.test(input)) }];
  });
  return Object.fromEntries(signatures);
}

export function mcpBreaks(released: Schema[], today: Schema[]): string[] {
  const named = (tools: Schema[]) => byName(tools, ({ name }) => name);
  return eachKept(named(released), named(today), (was, is, name) => [
    ...schemaBreaks('input', [was.inputSchema, is.inputSchema], name),
    ...eachKept(actionsOf(was), actionsOf(is), (a, b, at) => schemaBreaks('input', [a, b], at), `${name} `),
  ]);
}

/** An argument or a flag of a command. */
interface Parameter {
  needed: boolean;
  variadic: boolean;
  choices?: string[];
  default?: unknown;
  /** For a flag: whether a value follows it. */
  value?: 'none' | 'optional' | 'required';
}

/** A command, as print-commands.mjs describes it. Flags and subcommands are listed under each of their names. */
export interface Command {
  arguments: Parameter[];
  flags: Record<string, Parameter>;
  commands: Record<string, Command>;
}

export function cliBreaks(released: Command, today: Command, name = 'turno'): string[] {
  const parameters = ({ arguments: list, flags }: Command): Record<string, Parameter> => ({
    ...Object.fromEntries(list.map((argument, index) => [`argument ${index + 1}`, argument])),
    ...flags,
  });
  const [before, after] = [parameters(released), parameters(today)];
  const compare = (was: Parameter, is: Parameter, at: string) => [
    ...when(was.value !== is.value, `${at}: takes its value differently`),
    ...when(was.variadic && !is.variadic, `${at}: takes only one value`),
    ...when(
      is.choices && !was.choices?.every((choice) => is.choices?.includes(choice)),
      `${at}: has fewer choices`,
    ),
    ...when(
      'default' in was && JSON.stringify(was.default) !== JSON.stringify(is.default),
      `${at}: default changed`,
    ),
  ];
  return [
    ...eachKept(before, after, compare, `${name} `),
    ...Object.keys(after).flatMap((key) =>
      when(after[key].needed && !before[key]?.needed, `${name} ${key}: is now required`),
    ),
    ...eachKept(released.commands, today.commands, cliBreaks, `${name} `),
  ];
}
