import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { cliOf } from './turno.js';

const world = sharedWorld({ env: { TURNO_ALLOW_PRIVATE_URLS: 'true' } });
const HELP = {
  name: 'Help',
  system_prompt: 'Be brief.',
  rules: [{ type: 'exact', pattern: 'hi', response: 'Hello' }],
};

test('a folder is exported, edited, applied to another tenant, and exported again', {
  timeout: 120_000,
}, async () => {
  const [first, second] = [await world.root.newTenant(), await world.root.newTenant()];
  await first.createAgent(HELP);
  await first.graphql(
    'mutation { createProvider(input: { name: "Own", baseUrl: "http://127.0.0.1:9/v1", chatModel: "m", apiKey: "sk-1" }) { id } }',
  );
  const cli = cliOf(first);
  const env = { TURNO_TOKEN: second.token };
  expect(await cli.run(['export', 'a'])).toMatch(/left out:\n {2}providers\/own.api_key/);
  cli.write('a/README.md', 'Ours');
  cli.write('a/agents/.DS_Store', 'Litter');
  expect(await cli.run(['apply', 'a', '--dry-run'], { env })).toMatch(
    /^\+ agents\/help\n.*dry run.*own.api_key/ms,
  );
  const input = '{"providers/own.api_key": "sk-2"}';
  expect(await cli.run(['apply', 'a', '--secrets', '-'], { env, input })).toMatch(/Applied 2 changes.\n$/);

  await second.rest('PATCH', '/v1/agents/help', { system_prompt: 'A draft' });
  cli.write('a/agents/help.md', '\ufeffBe kind.\r\n');
  const refused = await cli.attempt(['apply', 'a'], { env });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('It needs --overwrite-drafts') });
  expect(refused.stdout).toContain('- system_prompt: Be brief.\n    + system_prompt: Be kind.');
  expect(await cli.json(['apply', 'a', '--overwrite-drafts'], { env })).toMatchObject({ applied: true });

  await first.graphql('mutation { deleteAgent(agent: "help") }');
  expect((await cli.json(['export', 'a'])).removed).toEqual(['agents/help.json', 'agents/help.md']);
  expect(readFileSync(join(cli.cwd, 'a/README.md'), 'utf8')).toBe('Ours');
});

test('an export touches nothing that is not its own, and a link is not followed', {
  timeout: 120_000,
}, async () => {
  const cli = cliOf(await world.root.newTenant());
  mkdirSync(join(cli.cwd, 'a'));
  cli.write('a/diary.json', 'Mine');
  expect((await cli.attempt(['export', 'a'])).stderr).toContain('diary.json is not from an export');

  cli.write('outside.md', 'Mine');
  cli.write('a/turno.json', '{"format": 1, "files": ["../outside.md"]}');
  await cli.run(['export', 'a']);
  expect(existsSync(join(cli.cwd, 'outside.md'))).toBe(true);
  symlinkSync('../outside.md', join(cli.cwd, 'a/link.md'));
  expect((await cli.attempt(['apply', 'a'])).stderr).toContain('link.md is a link');
  expect(await cli.attempt(['apply', 'none'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no such folder'),
  });
});
