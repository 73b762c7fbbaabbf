import { expect, test } from 'vitest';
import { breaches } from './rules.mjs';

const importing = (imports) =>
  Object.fromEntries(imports.map(([file, target]) => [file, `import type { Thing } from '${target}';\n`]));

test.for([
  ['src/sdk/a.ts', '../platform/errors.js'],
  ['src/engine/a.ts', 'node:fs'],
  ['src/engine/flow/a.ts', '../../platform/database.js'],
  ['src/platform/a.ts', '../core/agents/agents.js'],
  ['src/platform/a.ts', '../engine/turn.js'],
  ['src/model/a.ts', '../turns/inbox.js'],
  ['src/core/agents/a.ts', '../../features/records/index.js'],
  ['src/features/records/a.ts', '../../turns/inbox.js'],
  ['src/features/records/a.ts', '../../../schema/builder.js'],
  ['src/features/records/a.ts', '../scheduling/diary.js'],
  ['src/turns/a.ts', '../../channels/telegram/network.js'],
  ['src/surfaces/cli/a.ts', '../../app/config.js'],
  ['src/surfaces/http/a.ts', '../../console/app/main.js'],
  ['src/console/app/a.ts', '../../engine/rules.js'],
  ['channels/telegram/a.ts', '../../src/platform/log.js'],
  ['integrations/discord/a.ts', '../../src/sdk/integration.js'],
])('%s may not import %s', (pair) => {
  expect(breaches(importing([pair]))).toEqual([expect.stringContaining(`${pair[0]} imports ${pair[1]}`)]);
});

test('imports that go down, or to a feature by its index, pass', () => {
  const imports = [
    ['channels/telegram/a.ts', '../../src/sdk/channel.js'],
    ['src/app/a.ts', '../../channels/telegram/network.js'],
    ['src/features/presets/a.ts', '../records/index.js'],
    ['src/features/records/csv/a.ts', '../store.js'],
    ['src/features/records/a.ts', './csv/import.js'],
    ['schema/a.ts', '../src/features/records/records.js'],
  ];
  expect(breaches(importing(imports))).toEqual([]);
});

test('folders that import each other are found at any depth, through any number, and however the import is written', () => {
  expect(
    breaches({
      'src/console/app/inbox/a.ts': "import {\n  one,\n} from '../runs/b.js';\n",
      'src/console/app/runs/deep/b.ts': "export * from '../../ui/c.js';\n",
      'src/console/app/ui/c.ts': "const inbox = await import('../inbox/d.js');\n",
    }),
  ).toEqual([expect.stringMatching(/inbox -> \S+runs -> \S+ui -> \S+inbox$/)]);
});

test('a folder outside the layers, and a query in a surface, are refused', () => {
  expect(
    breaches({ 'src/utils/a.ts': '', 'src/surfaces/rest/a.ts': "database.query('select')" }),
  ).toHaveLength(2);
});
