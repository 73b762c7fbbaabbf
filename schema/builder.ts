import SchemaBuilder, { type EnumRef } from '@pothos/core';
import { GraphQLError, valueFromASTUntyped } from 'graphql';
import { z } from 'zod';
import { refusal } from '../src/platform/errors.js';
import type { Context } from './context.js';

export interface Settings {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    JSON: { Input: unknown; Output: unknown };
    DateTime: { Input: Date; Output: Date };
    SafeInt: { Input: number; Output: number };
  };
}
export type Types = PothosSchemaTypes.ExtendDefaultTypes<Settings>;

export const builder = new SchemaBuilder<Settings>({ defaultFieldNullability: false });

builder.queryType({
  description: "Reads the caller's tenant. The root token picks one with the X-Tenant header.",
});
builder.mutationType({ description: "Changes the caller's tenant. A change that is refused saves nothing." });

builder.scalarType('JSON', {
  description: 'Any JSON value. Its keys are snake_case, as in REST.',
  serialize: (value) => value,
  parseValue: (value) => value,
  parseLiteral: (literal, variables) => valueFromASTUntyped(literal, variables),
});

const instant = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

builder.scalarType('DateTime', {
  description:
    'A moment in ISO 8601, such as 2027-03-20T10:00:00Z. As input, a date alone is its start in UTC.',
  serialize: (date) => date.toISOString(),
  parseValue(value) {
    const { data } = instant.safeParse(value);
    if (!data || data < '1970')
      throw new GraphQLError('A DateTime looks like 2027-03-20T10:00:00Z or 2027-03-20.');
    return new Date(data);
  },
});

builder.scalarType('SafeInt', {
  description: 'A whole number that can outgrow Int, up to 2^53 - 1.',
  serialize: (value) => value,
  parseValue(value) {
    if (typeof value === 'number' && Number.isSafeInteger(value)) return value;
    throw new GraphQLError('A SafeInt is a whole number.');
  },
});

/** An enum whose members are the lower-case values of the JSON surfaces, in upper case. */
export function enumOf<Value extends string>(
  name: string,
  description: string,
  meanings: Record<Value, string>,
): EnumRef<Types, Value> {
  const members = Object.entries<string>(meanings).map(([value, meaning]) => [
    value.toUpperCase(),
    { value, description: meaning },
  ]);
  const values: Record<string, { value: string; description: string }> = Object.fromEntries(members);
  // `Object.entries` forgets that the keys are the values of the type.
  return builder.enumType(name, { description, values }) as EnumRef<Types, Value>;
}

type Snake<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${Snake<Rest>}`
  : Name;

/** An input with its keys in snake_case. Use cases take those, so their errors name the same paths on every surface. */
export function snakeKeys<Given extends object>(
  input: Given,
): { [Key in keyof Given as Snake<Key>]: Given[Key] } {
  // `Object.fromEntries` forgets which key has which value.
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value,
    ]),
  ) as { [Key in keyof Given as Snake<Key>]: Given[Key] };
}

/** Awaits a row that should exist, and refuses the field if it was deleted meanwhile. */
export async function present<Row>(loading: Promise<Row | null>): Promise<Row> {
  const row = await loading;
  if (row === null)
    throw refusal('not_found', 'deleted_meanwhile', 'This was deleted while it was being read.');
  return row;
}

export const agentArg = { type: 'ID', required: true, description: "The agent's id or slug." } as const;
export const agentFilter = { type: 'ID', description: "Only this agent's, by id or slug." } as const;
