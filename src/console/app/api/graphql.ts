import { initGraphQLTada, type ResultOf, type TadaDocumentNode } from 'gql.tada';
import type { SchemaTypes } from '../../../../schema/types.js';

export type { ResultOf, VariablesOf } from 'gql.tada';

/**
 * Parses an operation or a fragment, and types it from the schema. Give it a plain template with no
 * substitutions: a test reads each one from the source, since the compiler accepts an unknown field.
 */
export const gql = initGraphQLTada<SchemaTypes>();

export type Operation<Data, Variables> = TadaDocumentNode<Data, Variables>;

/** The values of one of the schema's enums, such as `Enum<'RunPath'>`. */
export type Enum<Name extends string> = ReturnType<typeof gql.scalar<Name>>;

/** One row of a query whose connection is aliased `page`. */
export type RowOf<Query> = ResultOf<Query> extends { page: { nodes: (infer Row)[] } } ? Row : never;

/** The properties of a JSON scalar, whose shape the schema does not give. Null has none. */
export function jsonObject(json: unknown): Record<string, unknown> {
  return Object(json);
}
