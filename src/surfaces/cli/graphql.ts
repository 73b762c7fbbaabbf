import type { Opt } from '@mikro-orm/core';
import type { initGraphQLTada, ResultOf, VariablesOf } from 'gql.tada';
import type { SchemaTypes } from '../../../schema/types.js';

// An operation is a plain string, which gql.tada parses in the compiler, so an installed CLI does not need that package.
// It accepts an unknown field, so test/surfaces/cli/operations.test.ts also validates each operation.
declare const gql: initGraphQLTada<SchemaTypes>;
// @ts-expect-error: `gql` has a first overload for cached documents, which refuses `Text`. `ReturnType` reads the second.
type Parsed<Text extends string> = Text extends unknown ? ReturnType<typeof gql<Text, []>> : never;

/** The variables that an operation takes. */
export type Variables<Text extends string> = VariablesOf<Parsed<Text>>;
/** The root field that an operation aliases `result`. It is never null, since that comes only with an error. */
export type Result<Text extends string> =
  ResultOf<Parsed<Text>> extends { result: infer Field } ? FromGraphql<NonNullable<Field>> : never;
/** One row of an operation whose result is a connection. */
export type RowOf<Text extends string> = Result<Text> extends { nodes: (infer Row)[] } ? Row : never;
/** These fields of one of the schema's types. */
export type Selected<Type extends string, Fields extends string> = FromGraphql<
  ResultOf<Parsed<`fragment F on ${Type} { ${Fields} }`>>
>;

/** What an operation must select for `Api.list` to page through it. */
export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

const ENUM_FIELDS = [
  'path',
  'status',
  'state',
  'type',
  'format',
  'access',
  'source',
  'event',
  'level',
] as const;
/** JSON scalars, whose keys belong to the user and are not renamed. */
const JSON_FIELDS = [
  'data',
  'arguments',
  'result',
  'params',
  'default',
  'config',
  'configSchema',
  'inputSchema',
] as const;

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;
type LowerCase<Value> = Value extends string ? (string extends Value ? string : Lowercase<Value>) : Value;

/** The type of what `fromGraphql` gives. */
type FromGraphql<Value> = Value extends (infer Item)[]
  ? FromGraphql<Item>[]
  : Value extends object
    ? {
        [Key in keyof Value as SnakeCase<Key>]: Key extends (typeof ENUM_FIELDS)[number]
          ? LowerCase<Value[Key]>
          : FromGraphql<Value[Key]>;
      }
    : Value;

/**
 * A noun's JSON view, which REST and MCP show, as GraphQL can give it: a date is text, what the view may leave out
 * is null, and a JSON scalar has no shape. `rows satisfies Like<View>[]` fails to compile when the CLI lacks a field.
 */
export type Like<View> = View extends Date | string
  ? View extends Date | Opt
    ? string
    : View
  : View extends object
    ? {
        [Key in keyof View]-?: Key extends SnakeCase<(typeof JSON_FIELDS)[number]>
          ? unknown
          : Like<View[Key]> | (undefined extends View[Key] ? null : never);
      }
    : View;

/** Gives a GraphQL result the snake_case keys and lower-case enums that all of Turno's other JSON has. */
export function fromGraphql(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromGraphql);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
      const isIn = (fields: readonly string[]): boolean => fields.includes(key);
      if (isIn(ENUM_FIELDS) && typeof inner === 'string') return [name, inner.toLowerCase()];
      return [name, isIn(JSON_FIELDS) ? inner : fromGraphql(inner)];
    }),
  );
}
