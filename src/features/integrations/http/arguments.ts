import { z } from 'zod';
import { placeholdersOf } from '../../../engine/template.js';
import { refusal } from '../../../platform/errors.js';
import { parseInput, says } from '../../../platform/input.js';
import type { HttpParameter, HttpTool } from '../entities.js';
import type { Values } from './request.js';

const MAX_ARGUMENT_LENGTH = 4096;

/** What the server knows of the customer. No argument can set it. */
export interface KnownContact {
  id: string | null;
  name: string | null;
  /** Only one that a service vouched for. */
  phone: string | null;
  email: string | null;
}

const CONTACT_KEYS = ['id', 'name', 'phone', 'email'] as const;
export const CONTACT_VALUES = CONTACT_KEYS.map((key) => `$contact.${key}`);

// Flows and business rules have a number as text, or a text as a number, as it happened to be stored.
const fromText = (given: unknown): unknown =>
  typeof given === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(given) ? Number(given) : given;

const TYPES: Record<HttpParameter['type'], z.ZodType<string | number | boolean>> = {
  string: z.preprocess(
    (given) => (typeof given === 'number' || typeof given === 'boolean' ? String(given) : given),
    z.string().max(MAX_ARGUMENT_LENGTH),
  ),
  number: z.preprocess(fromText, z.number()),
  integer: z.preprocess(fromText, z.int()),
  boolean: z.preprocess(
    (given) => (given === 'true' || given === 'false' ? given === 'true' : given),
    z.boolean(),
  ),
};

const anObject = z.record(z.string(), z.unknown(), says('not_an_object', 'must be an object'));

/** The JSON Schema that a model is shown. */
export function parametersSchema({ parameters }: HttpTool): Record<string, unknown> {
  const properties = parameters.map(({ name, type, description }) => [
    name,
    { type, ...(description && { description }) },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Checks a call's arguments, and adds what the tool takes from the contact. An argument that it does not have is ignored. */
export function valuesFor(
  { parameters, url, body }: Pick<HttpTool, 'parameters' | 'url' | 'body'>,
  given: unknown,
  contact: KnownContact,
): Values {
  const input = new Map(Object.entries(parseInput(anObject, given ?? {})));
  const isBlank = (value: unknown): boolean => value == null || (typeof value === 'string' && !value.trim());
  const wanted = parameters.filter(({ name, required }) => required || !isBlank(input.get(name)));
  const checked = parseInput(
    z.object(Object.fromEntries(wanted.map(({ name, type }) => [name, TYPES[type]]))),
    Object.fromEntries([...input].filter(([, value]) => !isBlank(value))),
  );
  const values: Values = new Map(Object.entries(checked));

  const used = placeholdersOf(`${url} ${body}`);
  for (const key of CONTACT_KEYS.filter((one) => used.includes(`$contact.${one}`))) {
    const value = contact[key];
    if (value) values.set(`$contact.${key}`, value);
    // Sent without what says whose they are, a look-up could give everybody's orders.
    else if (key === 'phone')
      throw refusal(
        'invalid_input',
        'no_verified_phone',
        "It was not called: this chat has not verified the customer's phone, and a typed number does not count.",
      );
    else if (key !== 'name')
      throw refusal(
        'invalid_input',
        'no_contact_value',
        "It was not called: the customer's {field} is not known.",
        { field: key },
      );
  }
  return values;
}
