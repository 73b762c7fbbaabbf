import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseInput } from '../../../platform/input.js';
import type { Definition } from '../manifest.js';

export const CASES_FILE = 'turno-integration.test.json';

const cannedResponse = z.strictObject({
  status: z.int().min(200).max(599).default(200),
  headers: z.record(z.string(), z.string()).default({}),
  body: z.unknown().optional(),
});

const casesFile = z.strictObject({
  config: z.record(z.string(), z.unknown()).optional(),
  cases: z
    .array(
      z.strictObject({
        tool: z.string(),
        input: z.unknown().default({}),
        responses: z.array(cannedResponse).default([]),
        result: z.unknown().optional(),
        error: z.string().optional(),
      }),
    )
    .default([]),
});

export type CannedResponse = z.infer<typeof cannedResponse>;
/** An author's own test inputs and responses, from the folder's test file. */
export type Cases = z.infer<typeof casesFile>;

export function readCases({ folder }: Definition): Cases {
  const file = join(folder, CASES_FILE);
  return parseInput(casesFile, existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});
}

const sampleable = z.looseObject({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  examples: z.array(z.unknown()).optional(),
  enum: z.array(z.unknown()).optional(),
  format: z.string().optional(),
  pattern: z.string().optional(),
  minimum: z.number().optional(),
  minLength: z.number().optional(),
  maxLength: z.number().optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
});

const FORMATS: Record<string, string> = {
  'date-time': '2027-03-20T10:00:00Z',
  date: '2027-03-20',
  email: 'ana@example.com',
  uri: 'https://example.com/sample',
  uuid: '0198c0de-0000-7000-8000-000000000000',
};

/** A value of roughly the schema's shape, for where the author gave none. */
export function sampleOf(given: unknown, name = ''): unknown {
  const schema = sampleable.safeParse(given).data ?? {};
  const stated = schema.examples?.[0] ?? schema.default ?? schema.const ?? schema.enum?.[0];
  if (stated !== undefined) return stated;
  switch ([schema.type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        Object.entries(schema.properties ?? {}).map(([key, field]) => [key, sampleOf(field, key)]),
      );
    case 'array':
      return [sampleOf(schema.items)];
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    case 'boolean':
      return true;
    default: {
      // The plain text that a pattern starts with, such as a service's address.
      const start = /^\^((?:[\w:/-]|\\[./])+)/.exec(schema.pattern ?? '')?.[1]?.replaceAll('\\', '');
      const lead = start ?? (/url/i.test(name) ? 'https://example.com/' : '');
      const text =
        FORMATS[schema.format ?? ''] ??
        lead + (schema.format === 'secret' ? 'Made-Up-5ecret-7391' : 'sample');
      return text.padEnd(schema.minLength ?? 0, 'x').slice(0, schema.maxLength);
    }
  }
}
