import { z } from 'zod';

/** A field of another system's JSON that counts as missing when it has the wrong shape, so that the rest can be used. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** A list without the items that have the wrong shape. */
export function each<Value>(schema: z.ZodType<Value>): z.ZodType<Value[]> {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((items) => items.filter((item) => item !== undefined));
}

/** Undefined for a text that is no JSON. */
export function jsonIn(text: string | null | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
