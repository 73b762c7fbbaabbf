import { execFile } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { writeFiles } from '../features/integrations/setup.js';
import { manifestOf } from './processes.js';
import { CHECKOUT } from './releases.js';
import { eachKept } from './surfaces.js';

/** The types whose values Turno makes, which may gain members. Programs make the others, which may gain optional ones. */
const MADE_BY_TURNO = [
  'ChannelHost',
  'ChannelSetup',
  'ChannelStore',
  'DownloadLimits',
  'IntegrationContext',
  'IntegrationLogger',
  'Table',
  'WebhookRequest',
];

/** The file that `turno-gateway/sdk` leads to in a build. */
export const sdkFile = (build: string, condition: 'types' | 'default'): string =>
  join(build, manifestOf(build).exports['./sdk'][condition]);

/** An export must stay of its kind, a list must keep its items, and any other constant its value. */
export function exportBreaks(released: Record<string, unknown>, today: Record<string, unknown>): string[] {
  return eachKept(released, today, (was, is, name) => {
    if (Array.isArray(was) && Array.isArray(is))
      return was.filter((item) => !is.includes(item)).map((item) => `${name}: lacks ${item}`);
    const same =
      typeof was === 'function' ? typeof is === 'function' : JSON.stringify(was) === JSON.stringify(is);
    return same ? [] : [`${name}: changed`];
  });
}

/** The kind and name of each export of a declaration file, and of the files that it passes on. */
function declarationsIn(file: string): string[][] {
  const text = readFileSync(file, 'utf8');
  if (/^export (type )?\{ ?\w/m.test(text))
    throw new Error(`Teach declarationsIn to read the list of exports in ${file}.`);
  return [
    ...Array.from(
      text.matchAll(/^export (?:declare )?(interface|type|class|function|const) (\w+)/gm),
      (found) => found.slice(1),
    ),
    ...Array.from(text.matchAll(/^export \* from '(.+)\.js'/gm)).flatMap(([, path]) =>
      declarationsIn(join(dirname(file), `${path}.d.ts`)),
    ),
  ];
}

/** One line of TypeScript that compiles only if today's export can stand in for the released one. */
function checkOf(kind: string, name: string): string {
  const [was, is] = [`Released.${name}`, `Today.${name}`];
  // What it returns is called with the context that Turno makes, so that is held to today's type.
  const action = 'Action<string, number, { key: string }>';
  if (name === 'defineAction')
    return `${is}<string, number, { key: string }>(some<Released.${action}>()) satisfies Today.${action};`;
  if (kind === 'const') return `Today.${name};`;
  if (kind === 'function' || kind === 'class') return `${is} satisfies typeof ${was};`;
  const [made, taken] = MADE_BY_TURNO.includes(name) ? [is, was] : [was, is];
  return `some<${made}>() satisfies ${taken}; some<Keys<${was}>>() satisfies Keys<${is}>;`;
}

/** Compiles a release's own integrations against today's declarations, with a check of each released export. */
export async function typeBreaks(release: string, today: string): Promise<string[]> {
  const released = sdkFile(release, 'types');
  const declarations = declarationsIn(released);
  const folder = writeFiles({
    'package.json': { type: 'module' },
    'tsconfig.json': {
      compilerOptions: {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'NodeNext',
        target: 'ES2023',
        types: ['node'],
        typeRoots: [join(CHECKOUT, 'node_modules/@types')],
        paths: { 'turno-gateway/sdk': [today], released: [released] },
      },
    },
    'exports.ts': [
      ...declarations.map(([kind, name]) => checkOf(kind, name)),
      `import * as Released from 'released';`,
      `import * as Today from 'turno-gateway/sdk';`,
      'declare function some<T>(): T;',
      'type Keys<T> = T extends unknown ? keyof T : never;',
    ].join('\n'),
  });
  cpSync(join(release, 'integrations'), join(folder, 'integrations'), { recursive: true });

  const tsc = [join(CHECKOUT, 'node_modules/typescript/bin/tsc'), '--pretty', 'false'];
  return promisify(execFile)(process.execPath, tsc, { cwd: folder }).then(
    () => [],
    (error) =>
      (error.stdout || String(error))
        .trim()
        .split(/\n(?=\S)/)
        .map((fault: string) =>
          fault.replace(/^exports\.ts\((\d+),\d+\)/, (_, line) => declarations[line - 1]?.[1]),
        ),
  );
}
