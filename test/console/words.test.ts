import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { parseAst } from 'vitest/node';

vi.stubGlobal('localStorage', { getItem: () => 'es', setItem() {} });
vi.stubGlobal('navigator', { language: 'es' });
const { chooseLanguage } = await import('../../src/console/app/state/language.js');
const { problemText } = await import('../../src/console/app/words/index.js');
const { asIssues, FIELD_OF, placeName } = await import('../../src/console/app/words/places.js');

const WORDS = 'src/console/app/words';
/** The codes that Zod gives, with the params that src/platform/input.ts takes from each. */
const ZOD = {
  too_small: ['origin', 'minimum', 'inclusive'],
  too_big: ['origin', 'maximum', 'inclusive'],
  invalid_type: ['expected'],
  invalid_format: ['format'],
  invalid_value: ['values'],
  invalid_union: [],
};

const placeholders = (text) => [...String(text).matchAll(/(?<![{$])\{(\w+)\}/g)].map(([, name]) => name);
const isCode = (node) => typeof node?.value === 'string' && /^[a-z][a-z0-9_]*$/.test(node.value);

function* nodesOf(node) {
  if (typeof node !== 'object' || node === null) return;
  yield node;
  for (const child of Object.values(node)) yield* nodesOf(child);
}

/** The names of the params. Unless they are all written out, it is not `exact`, and the text's placeholders count too. */
function paramsOf(params, text) {
  const keys = (params?.properties ?? []).map(({ key }) => key?.name ?? key?.value);
  const exact = !params || (params.type === 'ObjectExpression' && keys.every(Boolean));
  const names = [...keys.filter(Boolean), ...placeholders(text?.value)];
  return { exact, params: [...new Set(names)].sort() };
}

/** Each problem that the sources make: with a function that takes `Worded`, or as `{ code, params }`. */
function problemsIn(sources) {
  const maker =
    /(?:function|const|class|private) (\w+)(?:(?!\b(?:function|const|class|private) \w).)*?: Worded</gs;
  const makers = new Set(
    Object.values(sources)
      .filter((source) => source.includes(': Worded<'))
      .flatMap((source) => [...source.matchAll(maker)].map(([, name]) => name)),
  );
  const mayMake = new RegExp(`\\b(${[...makers].join('|')})\\(|\\bparams\\b`);
  return Object.entries(sources)
    .filter(([, source]) => mayMake.test(source))
    .flatMap(([file, source]) => {
      const nodes = [...nodesOf(parseAst(transformSync(source, { loader: 'ts' }).code))];
      /** What a variable was last declared as before it is used, or else the node itself. */
      const declared = (used) =>
        (used.name &&
          nodes.findLast(({ id, start }) => id?.name === used.name && start < used.start)?.init) ||
        used;
      return nodes.flatMap((node) => {
        if (node.arguments && makers.has(node.callee.name ?? node.callee.property?.name)) {
          const at = node.arguments.slice(0, -1).findLastIndex(isCode);
          const [code, text, params] = node.arguments.slice(at);
          return at < 0 ? [] : [{ file, code: code.value, ...paramsOf(params, text) }];
        }
        if (node.type !== 'ObjectExpression') return [];
        const { code, params } = Object.fromEntries(
          node.properties.map(({ key, value }) => [key?.name, value]),
        );
        // A wrapper adds params to a problem that was made elsewhere, as `{ code, params: { ...params, row } }`.
        if (code?.name && params?.properties)
          return [{ file, wraps: partsUsing(file, sources), ...paramsOf(params), exact: false }];
        return isCode(code) && params ? [{ file, code: code.value, ...paramsOf(declared(params)) }] : [];
      });
    });
}

/** The params that a template reads or has placeholders for, in any of a function's branches. */
function paramsUsed(template) {
  if (typeof template !== 'function') return placeholders(template);
  const read = [];
  const text = template(new Proxy({}, { get: (_, name) => read.push(name) && '' }));
  return [...read, ...placeholders(text), ...placeholders(template)];
}

/** Such as `src/features/records`. */
const partOf = (file) => file.split('/').slice(0, 3).join('/');

/** A wrapper counts only for the codes of its own part of the source, and of the parts that import it. */
function partsUsing(file, sources) {
  const path = `/${file.split('/').slice(-2).join('/').replace(/\.ts$/, '.js')}'`;
  return Object.keys(sources)
    .filter((other) => other === file || sources[other].includes(path))
    .map(partOf);
}

function mismatches(problems, words) {
  const faults = [];
  for (const { file, code, params, exact } of problems) {
    const first = problems.find((other) => other.code === code && other.exact);
    if (exact && String(first.params) !== String(params))
      faults.push(`${code} has (${params}) in ${file}, but (${first.params}) in ${first.file}`);
  }
  for (const [index, [code, templates]] of words.entries()) {
    const made = problems.filter((problem) => problem.code === code);
    const wrappers = problems.filter(({ wraps }) => made.some((one) => wraps?.includes(partOf(one.file))));
    const given = ZOD[code] ?? [...made, ...wrappers].flatMap(({ params }) => params);
    if (words.findIndex(([other]) => other === code) < index) faults.push(`${code} is worded twice`);
    if (!ZOD[code] && made.length === 0) faults.push(`${code} is worded, but the gateway has no such code`);
    else
      for (const name of new Set(templates.flatMap(paramsUsed)))
        if (!given.includes(name)) faults.push(`${code} is worded with {${name}}, which it does not have`);
  }
  return faults;
}

test('the console words only the codes and params that the gateway has, and a code always has the same params', async () => {
  const files = ['src', 'schema', 'channels', 'presets']
    .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => `${root}/${file}`))
    .filter((file) => /(?<!\.d)\.ts$/.test(file) && !file.startsWith('src/console/'));
  const problems = problemsIn(Object.fromEntries(files.map((file) => [file, readFileSync(file, 'utf8')])));
  // A run's reason becomes a problem with no params.
  const [reasons] = /REASON_CODES = \[.*?\]/s.exec(readFileSync('src/engine/turn-types.ts', 'utf8'));
  problems.push(...reasons.match(/(?<=')\w+/g).map((code) => ({ file: 'a run', code, params: [] })));
  const modules = await Promise.all(readdirSync(WORDS).map((file) => import(resolve(WORDS, file))));
  const words = modules
    .flatMap((module) => Object.values(module).flatMap(Object.entries))
    .filter(([, templates]) => Array.isArray(templates));
  expect(words.map(([code]) => code)).toContain('not_found');
  expect(mismatches(problems, words)).toEqual([]);
  expect(words.map(([code]) => code)).toEqual(expect.arrayContaining(Object.keys(FIELD_OF)));
});

test('each kind of mismatch is found', () => {
  const problems = problemsIn({
    'a.ts': `function refusal(kind, ...worded: Worded<Text>) {}
      refusal('conflict', 'taken', '{name} is taken', { name });`,
    'b.ts': `const found = { code: 'taken', params: { slug }, message };`,
  });
  const words = [
    ['taken', [null, ({ count }) => (count === 1 ? '{name}' : '{names}')]],
    ['gone', [null, 'No está']],
    ['taken', [null, '{name}']],
  ];
  expect(mismatches(problems, words)).toEqual([
    'taken has (slug) in b.ts, but (name) in a.ts',
    'taken is worded with {count}, which it does not have',
    'taken is worded with {names}, which it does not have',
    'gone is worded, but the gateway has no such code',
    'taken is worded twice',
  ]);
});

test("a wrapper's params count for the codes of its own feature alone", () => {
  const problems = problemsIn({
    'src/features/a/one.ts': `const found = { code: 'near', params: {}, message };`,
    'src/features/a/two.ts': 'const placed = { code, params: { ...params, row }, message };',
    'src/features/b/one.ts': `const found = { code: 'far', params: {}, message };`,
  });
  const words = ['near', 'far'].map((code) => [code, [null, '{row}']]);
  expect(mismatches(problems, words)).toEqual(['far is worded with {row}, which it does not have']);
});

test.each([
  [
    'too_big',
    { origin: 'string', maximum: 60 },
    'can have at most 60 characters',
    'admite como máximo 60 caracteres',
  ],
  [
    'too_small',
    { origin: 'number', minimum: 0, inclusive: false },
    'must be more than 0',
    'debe ser mayor que 0',
  ],
  ['invalid_type', { expected: 'int' }, 'must be a whole number', 'debe ser un número entero'],
  ['not_found', { noun: 'agent', name: '{noun}' }, 'As sent', 'No existe el agente «{noun}».'],
  ['from_a_later_gateway', {}, 'As sent', 'As sent'],
])('%s is worded in both languages', (code, params, english, spanish) => {
  const texts = ['en', 'es'].map((language) => {
    chooseLanguage(language);
    return problemText({ code, params, message: 'As sent' });
  });
  expect(texts).toEqual([english, spanish]);
});

test.each([
  ['rules[2].action.tool', 'Regla 3 › Herramienta'],
  ['flow.nodes[0].edges[1].to', 'Flujo › Nodo 1 › Salida 2'],
  ['[1]', 'Línea 2'],
  ['data.birth_date', 'birth date'],
  ['row 3, column "a.b"', 'Fila 3, columna "a.b"'],
])('the path %s is named "%s"', (path, name) => {
  chooseLanguage('es');
  expect(placeName(path, { flow: 'Flujo' })).toBe(name);
});

test("each of the Cloud API's refused settings becomes an issue about its own field", () => {
  chooseLanguage('es');
  const issues = asIssues({
    code: 'bad_cloud_settings',
    params: { fields: ['pin', 'accessToken'] },
    message: '',
  });
  expect(issues.map((issue) => [issue.path, problemText(issue)])).toEqual([
    ['pin', 'El PIN debe tener seis dígitos.'],
    ['accessToken', 'Copia entero el token de acceso.'],
  ]);
});
