import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';
import { isInside } from '../manifest.js';

export type SourceRule = 'imports' | 'sql' | 'search_path' | 'foreign_config';

/** A place where a handler's source breaks a rule. */
export interface Finding {
  rule: SourceRule;
  message: string;
}

/** Node's modules that reach nothing outside the process. */
const HARMLESS =
  /^(node:)?(assert|buffer|crypto|events|path|querystring|stream|string_decoder|timers|url|util|zlib)(\/|$)/;
const DATABASE_CLIENTS =
  /^(pg|postgres|knex|kysely|sequelize|typeorm|drizzle-orm|ioredis|redis|@(mikro-orm|prisma|electric-sql)\/[^/]+)(\/|$)/;
const NETWORK_CLIENTS = /^(axios|got|undici|node-fetch|superagent|ws)(\/|$)/;
const STATEMENT =
  /^\s*(select\s+(\*|[\w.()*"]+(\s*,\s*[\w.()*"]+)*)\s+from\s+[\w."?]+\s*($|;|(where|order|group|join|limit)\s)|insert\s+into\s+\S+\s*(\(|values|select)|update\s+\S+\s+set\s|delete\s+from\s+\S+\s*($|;|where\s)|(create|alter|drop|truncate)\s+table\s)/i;

/** The fields of Babel's nodes that are read here. */
interface Node {
  type?: string;
  name?: string;
  value?: unknown;
  importKind?: string;
  source?: Node;
  callee?: Node;
  object?: Node;
  property?: Node;
  arguments?: Node[];
  quasis?: { value: { raw: string } }[];
  loc?: { start: { line: number } };
}

/** Reads the handlers, and every file of the folder that they import. It runs none of them. */
export function inspectSources(folder: string, handlers: string[]): Finding[] {
  const findings: Finding[] = [];
  const files = new Set(handlers);
  for (const file of files) {
    const jiti = createJiti(file, { fsCache: false });
    const visit = (node: Node): void => {
      const report = (rule: SourceRule, message: string): void => {
        findings.push({ rule, message: `${relative(folder, file)}:${node.loc?.start.line}: ${message}` });
      };
      inspectNode(node, report);
      const imported = importOf(node);
      if (!imported) return;
      const name = imported.value;
      if (typeof name !== 'string')
        report('imports', 'imports a name that is computed, which cannot be checked');
      else if (!/^([./]|file:)/.test(name)) inspectPackage(name, report);
      else {
        const found = jiti.esmResolve(name, { try: true });
        const path = found?.startsWith('file:') ? fileURLToPath(found) : found;
        if (path && !isInside(folder, path)) report('foreign_config', `imports ${name}, outside its folder`);
        else if (path && !path.endsWith('.json')) files.add(path);
      }
    };
    const plugin = { visitor: {}, pre: ({ ast }: { ast: unknown }) => walk(ast, visit) };
    // A file that does not parse is reported when it is loaded.
    jiti.options.transform?.({
      source: readFileSync(file, 'utf8'),
      filename: file,
      ts: /\.[cm]?ts$/.test(file),
      babel: { plugins: [plugin] },
    });
  }
  return findings;
}

type Report = (rule: SourceRule, message: string) => void;

function walk(value: unknown, visit: (node: Node) => void): void {
  if (typeof value !== 'object' || value === null) return;
  visit(value);
  for (const child of Object.values(value)) walk(child, visit);
}

function importOf({ type, callee, source, importKind, arguments: given }: Node): Node | undefined {
  if (type === 'CallExpression' && (callee?.type === 'Import' || callee?.name === 'require'))
    return given?.[0];
  return /^(Import|Export)/.test(type ?? '') && importKind !== 'type' ? source : undefined;
}

function inspectPackage(name: string, report: Report): void {
  if (DATABASE_CLIENTS.test(name)) report('sql', `imports ${name}; use ctx.table(name)`);
  if (
    DATABASE_CLIENTS.test(name) ||
    NETWORK_CLIENTS.test(name) ||
    (isBuiltin(name) && !HARMLESS.test(name))
  ) {
    report('imports', `imports ${name}; a handler reaches the outside through fetch and ctx alone`);
  }
  if (/^turno-gateway(?!\/sdk$)(\/|$)/.test(name))
    report('imports', `imports ${name}; use turno-gateway/sdk`);
}

function inspectNode(node: Node, report: Report): void {
  const text =
    node.type === 'StringLiteral' ? String(node.value) : node.quasis?.map(({ value }) => value.raw).join('?');
  if (text && STATEMENT.test(text)) report('sql', 'holds an SQL statement; use ctx.table(name)');
  if (text && /search_path/i.test(text)) report('search_path', 'names search_path');
  if (text && /tenant_registry|integration_installations/i.test(text)) {
    report('foreign_config', "names the table of every integration's config");
  }
  if (node.callee?.property?.name === 'getConfig' && node.arguments?.length) {
    report('foreign_config', "passes getConfig an argument; it gives only this integration's own config");
  }
  if (node.object?.name === 'process' && (node.property?.name ?? node.property?.value) === 'env') {
    report('foreign_config', 'reads process.env, which is empty; put the setting in configSchema');
  }
}
