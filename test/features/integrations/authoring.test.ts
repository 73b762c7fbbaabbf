import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readIntegration } from '../../../dist/src/features/integrations/manifest.js';
import { Scrubber } from '../../../dist/src/features/integrations/scrubber.js';
import { prepareStatements } from '../../../dist/src/features/integrations/storage/prefixing.js';
import { testIntegrationFolder } from '../../../dist/src/features/integrations/testing/folder-tests.js';
import { TestRunner } from '../../../dist/src/features/integrations/testing/test-runner.js';
import { startDiscord, WEBHOOK } from '../../fakes/discord.js';
import { scratchFolder } from '../../support/storage.js';
import { integration, turno, writeFiles } from './setup.js';

test('the starter passes', async () => {
  const folder = join(scratchFolder(), 'crm');
  await turno(['integration', 'new', 'crm', folder]);
  expect(await turno(['integration', 'test', folder])).toMatchObject({
    code: 0,
    output: expect.stringContaining('13 passed'),
  });
  expect((await turno(['integration', 'test', scratchFolder()])).code).toBe(1);
});

const migrating = (sql) => ({ ...integration('a', ''), 'migrations/1.sql': sql });
test.for([
  ['manifest', integration('A B', '')],
  ['files exist', integration('a', '', {}, { handler: 'gone.ts' })],
  ['imports', integration('a', 'await import("node:fs")')],
  ['export', { ...integration('a', ''), 'run.ts': 'export const a = 1' }],
  ['Migrations run', migrating('create table a (b int, b int)')],
  ['JSON result', integration('a', 'return 1n')],
  ['failing service', integration('a', 'return (await fetch("https://service.invalid")).json()')],
  ['within 5 s', integration('a', 'for (;;);')],
  ['direct SQL', integration('a', 'return "select * from agents"')],
  ['search_path', migrating('set search_path = public')],
  ['other integration', integration('a', 'return ctx.getConfig("discord")')],
  ['own tables', migrating('delete from agents')],
  ['No secret', integration('a', 'return ctx.config')],
])('the check of "%s" catches a bad example', async ([title, files]) => {
  const failed = (await testIntegrationFolder(writeFiles(files))).filter(({ faults }) => faults?.length);
  expect(failed.map((check) => check.title)).toEqual([expect.stringContaining(title)]);
});

test('a migration has every name prefixed, and nothing else', async () => {
  const sql = `/* é */ create table "@a" (id int, t text default 'a', constraint @k unique (id));create index if not exists @i on @a (t);update @a set t = @a.t;alter table @a drop constraint if exists @k;alter table @a rename to @b;drop index @i;drop table if exists @b`;
  const statements = await prepareStatements(sql.replaceAll('@', ''), new Set());
  expect(
    statements
      .map((pieces) => pieces.join('@'))
      .join(';')
      .trim(),
  ).toBe(sql);
});

test.for([
  'insert into a select slug from agents',
  'drop table public.agents',
  'create table b (c uuid references agents)',
  'create table b (like agents)',
  'create table b (c agents)',
  "insert into a values (current_setting('role'))",
  'alter table a set schema public',
  'create view b as select 1',
  'commit',
])('a migration may not: %s', async (sql) => {
  await expect(prepareStatements(sql, new Set(['a']))).rejects.toThrow(/not allowed|not a table/);
});

test('a secret is taken out in its common encodings, wherever it stands', () => {
  const encodings = [
    String,
    encodeURIComponent,
    JSON.stringify,
    btoa,
    (text) => Buffer.from(text).toString('hex'),
  ];
  const property = fc.property(
    fc.string({ minLength: 12 }),
    fc.string(),
    fc.constantFrom(...encodings),
    (secret, lead, encode) => {
      expect(new Scrubber([secret]).text(encode(`${lead}${secret}.`))).toContain('[secret]');
    },
  );
  fc.assert(property, { seed: 1 });
  expect(new Scrubber([WEBHOOK]).text(`webhooks ${WEBHOOK.split('/').at(-1)}`)).toBe('webhooks [secret]');
});

async function onDiscord(folder, webhook_url) {
  const discord = await startDiscord();
  const { definition } = await readIntegration(folder);
  const runner = new TestRunner(definition, { webhook_url });
  onTestFinished(() => Promise.all([runner.close(), discord.close()]));
  return {
    discord,
    definition,
    send: (index, input) => runner.call(definition.tools[index], input, discord.fetch),
  };
}

test("Discord keeps to the service's limits, threads and refusals, and pings nobody", async () => {
  const { discord, definition, send } = await onDiscord('integrations/discord', `${WEBHOOK}?thread_id=5`);
  expect(definition.checkConfig({ webhook_url: WEBHOOK.replace('.com', '.com.invalid') })).toHaveLength(1);
  expect((await send(0, { content: '@everyone' })).result).toEqual({ success: true, messageId: 'm1' });
  expect(discord.requests[0].url.href).toMatch(/\/api\/v10\/.*\?thread_id=5&wait=true$/);
  expect(discord.requests[0].body.allowed_mentions).toEqual({ parse: [] });
  expect((await send(1, { title: 'a', footer: 'b' })).result.success).toBe(true);
  expect(
    (await send(1, { description: 'a'.repeat(4096), footer: 'b'.repeat(2000) })).failure.invalidInput,
  ).toBe(true);
  expect(discord.requests).toHaveLength(2);
  for (const [answer, failure] of [
    [[429, { retry_after: 0.05 }], { retryable: true, retryAfterMs: 50 }],
    [[502, '<html>'], { foreseen: true, retryable: false }],
    [[404, { code: 10015 }], { deactivate: true }],
  ]) {
    discord.next(...answer);
    expect((await send(0, { content: 'a' })).failure).toMatchObject(failure);
  }
});

test('an integration written for Fyso loads unchanged', async () => {
  const configSchema = {
    type: 'object',
    properties: { webhook_url: { type: 'string', pattern: '^https://discord\\.com/api/webhooks/' } },
  };
  const folder = writeFiles({
    'fyso-integration.json': integration('discord', '', { configSchema })['turno-integration.json'],
    'run.ts': `import { defineAction, IntegrationContext } from '@fyso/integrations-sdk';
      export default defineAction(async (ctx: IntegrationContext, input: { text: string }) => {
        const { webhook_url } = await ctx.getConfig();
        const reply = await fetch(webhook_url + '?wait=true', { method: 'POST', body: JSON.stringify({ content: input.text }) });
        if (!reply.ok) throw new IntegrationError('Refused', { statusCode: reply.status, retryable: reply.status === 429 });
        return { id: (await reply.json()).id };
      });`,
  });
  expect((await turno(['integration', 'test', folder])).code).toBe(0);
  const { discord, send } = await onDiscord(folder, WEBHOOK);
  expect((await send(0, { text: 'a' })).result).toEqual({ id: 'm1' });
  discord.next(429, {});
  expect((await send(0, { text: 'a' })).failure).toMatchObject({ foreseen: true, retryable: true });
});
