import { z } from 'zod';

/** A field that is left out when it makes no sense, so that the rest can be used. */
export function maybe<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

/** A list without the items that make no sense. */
export function each<Value>(schema: z.ZodType<Value>): z.ZodType<Value[]> {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined));
}
