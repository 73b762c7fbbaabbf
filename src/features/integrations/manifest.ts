import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import parseVersion from 'semver/functions/parse.js';
import { z } from 'zod';
import { messageOf } from '../../platform/errors.js';
import { checkInput, filledText } from '../../platform/input.js';
import { slug } from '../../platform/slug.js';
import type { Issue } from '../../sdk/problem.js';
import { compileSchema, type JsonSchema, type Validator } from './json-schema.js';
import type { Migration } from './storage/tables.js';

const MANIFEST_FILES = ['turno-integration.json', 'fyso-integration.json'];
const DEFAULT_TIMEOUT_MS = 15_000;

const objectSchema = z.looseObject({
  type: z.literal('object', 'must be "object"'),
  properties: z.record(z.string(), z.union([z.looseObject({}), z.boolean()])).optional(),
});

const manifestShape = z.object({
  slug,
  name: filledText(200),
  version: z
    .string()
    .refine(
      (text) => /^\d\S*$/.test(text) && parseVersion(text),
      'must be a semantic version, such as 1.0.0',
    ),
  description: z.string().max(2000).default(''),
  configSchema: objectSchema.default({ type: 'object' }),
  healthCheck: z.string().optional(),
  migrations: z.array(z.string()).optional(),
  tools: z
    .array(
      z.object({
        slug,
        name: filledText(200),
        description: filledText(1024),
        handler: z.string(),
        inputSchema: objectSchema.default({ type: 'object', properties: {} }),
        timeoutMs: z.int().min(100).max(45_000).default(DEFAULT_TIMEOUT_MS),
      }),
    )
    .min(1, 'must have a tool')
    .max(64),
});

/** A file of an integration's code that Turno runs. */
export interface Handler {
  /** An absolute path. */
  file: string;
  timeoutMs: number;
}

export interface IntegrationTool extends Handler {
  /** `integration:<slug>:<tool>`. */
  id: string;
  slug: string;
  name: string;
  description: string;
  inputSchema: JsonSchema;
  checkInput: Validator;
}

/** An integration whose folder has passed every check. */
export interface Definition {
  folder: string;
  slug: string;
  name: string;
  version: string;
  description: string;
  configSchema: z.infer<typeof objectSchema>;
  checkConfig: Validator;
  secretFields: string[];
  tools: IntegrationTool[];
  healthCheck: Handler | null;
  migrations: Migration[];
}

/** Something wrong in an integration's folder. It is only ever printed for the author, so it has no code. */
export interface Defect extends Pick<Issue, 'path' | 'message'> {
  about: 'manifest' | 'files' | 'migrations';
}

/** What reading an integration's folder gave. `definition` is null when there is a problem. */
export interface Reading {
  definition: Definition | null;
  problems: Defect[];
}

export function isInside(folder: string, file: string): boolean {
  return realpathSync(file).startsWith(folder + sep);
}

/** Checks an integration's folder, and runs none of its code. */
export async function readIntegration(path: string): Promise<Reading> {
  const refused = (issues: Omit<Defect, 'about'>[]): Reading => ({
    definition: null,
    problems: issues.map((issue) => ({ ...issue, about: 'manifest' })),
  });
  const name = MANIFEST_FILES.find((file) => existsSync(join(path, file)));
  if (!name) return refused([{ path: '', message: `the folder has no ${MANIFEST_FILES[0]}` }]);
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(join(path, name))));
    const checked = checkInput(manifestShape, json);
    return checked.success ? await define(realpathSync(path), checked.data) : refused(checked.issues);
  } catch (error) {
    return refused([{ path: name, message: `cannot be read: ${messageOf(error)}` }]);
  }
}

async function define(folder: string, manifest: z.infer<typeof manifestShape>): Promise<Reading> {
  const problems: Defect[] = [];
  const compiled = (schema: JsonSchema, path: string): Validator => {
    try {
      return compileSchema(schema);
    } catch (error) {
      problems.push({ about: 'manifest', path, message: `is not a valid JSON Schema: ${messageOf(error)}` });
      return () => [];
    }
  };
  const located = (name: string, path: string): string => {
    const file = resolve(folder, name);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
      problems.push({ about: 'files', path, message: `there is no file "${name}"` });
    } else if (!isInside(folder, file)) {
      problems.push({ about: 'files', path, message: `"${name}" is outside the integration's folder` });
    }
    return file;
  };

  const tools = manifest.tools.map(({ handler, ...tool }, index): IntegrationTool => {
    if (manifest.tools.findIndex((other) => other.slug === tool.slug) < index) {
      problems.push({
        about: 'manifest',
        path: `tools[${index}].slug`,
        message: 'another tool has this slug',
      });
    }
    return {
      ...tool,
      id: `integration:${manifest.slug}:${tool.slug}`,
      file: located(handler, `tools[${index}].handler`),
      checkInput: compiled(tool.inputSchema, `tools[${index}].inputSchema`),
    };
  });
  const healthCheck = manifest.healthCheck
    ? { file: located(manifest.healthCheck, 'healthCheck'), timeoutMs: DEFAULT_TIMEOUT_MS }
    : null;

  const checkConfig = compiled(manifest.configSchema, 'configSchema');
  const secretFields = Object.entries(manifest.configSchema.properties ?? {})
    .filter(([, field]) => typeof field === 'object' && field.format === 'secret' && field.type === 'string')
    .map(([key]) => key);
  if (JSON.stringify(manifest.configSchema).split('"format":"secret"').length - 1 > secretFields.length) {
    const message = 'a secret must be one of its top-level properties, with "type": "string"';
    problems.push({ about: 'manifest', path: 'configSchema', message });
  }

  const files = (manifest.migrations ?? migrationFiles(folder)).map((name, index) => ({
    name,
    file: located(name, `migrations[${index}]`),
  }));
  const migrations = problems.some(({ about }) => about === 'files')
    ? []
    : await readMigrations(files, problems);
  const definition = { ...manifest, folder, tools, healthCheck, checkConfig, secretFields, migrations };
  return { definition: problems.length > 0 ? null : definition, problems };
}

function migrationFiles(folder: string): string[] {
  if (!existsSync(join(folder, 'migrations'))) return [];
  return readdirSync(join(folder, 'migrations'))
    .filter((name) => name.endsWith('.sql'))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => `migrations/${name}`);
}

async function readMigrations(
  files: { name: string; file: string }[],
  problems: Defect[],
): Promise<Migration[]> {
  if (files.length === 0) return [];
  const { prepareStatements } = await import('./storage/prefixing.js');
  const tables = new Set<string>();
  const migrations: Migration[] = [];
  for (const { name, file } of files) {
    // A checkout with other line endings has the same migrations.
    const sql = new TextDecoder().decode(readFileSync(file)).replaceAll('\r\n', '\n');
    try {
      const checksum = createHash('sha256').update(sql).digest('hex');
      migrations.push({ name, checksum, statements: await prepareStatements(sql, tables) });
    } catch (error) {
      problems.push({ about: 'migrations', path: name, message: messageOf(error) });
    }
  }
  return migrations;
}
