import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './support/storage.js';

const WRONG_WAY = {
  'src/sdk/a.ts': '../platform/errors.js',
  'src/engine/a.ts': 'node:fs',
  'src/engine/flow/a.ts': '../../platform/database.js',
  'src/platform/a.ts': '../agents/agents.js',
  'src/model/a.ts': '../turns/inbox.js',
  'src/core/agents/a.ts': '../turns/inbox.js',
  'src/features/records/a.ts': '../../schema/builder.js',
  'src/turns/a.ts': '../../channels/telegram/network.js',
  'channels/telegram/a.ts': '../../src/platform/log.js',
  'integrations/discord/a.ts': '../../src/platform/log.js',
};

test('the linter refuses each import that points the wrong way', () => {
  const cwd = scratchFolder();
  copyFileSync('biome.json', join(cwd, 'biome.json'));
  for (const [file, target] of Object.entries({
    ...WRONG_WAY,
    'channels/telegram/b.ts': '../../src/sdk/channel.js',
  })) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), `import { thing } from '${target}';\n\nthing();\n`);
  }
  const biome = resolve('node_modules/@biomejs/biome/bin/biome');
  const { stdout } = spawnSync(
    process.execPath,
    [biome, 'lint', '--vcs-enabled=false', '--reporter=github'],
    { cwd, encoding: 'utf8' },
  );
  const refused = Array.from(stdout.matchAll(/noRestrictedImports,file=([^,]+)/g), ([, file]) =>
    relative(cwd, file),
  );
  expect(refused.sort()).toEqual(Object.keys(WRONG_WAY).sort());
});
