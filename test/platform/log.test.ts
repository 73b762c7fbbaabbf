import { expect, test } from 'vitest';
import { ownWorld } from '../support/gateway.js';

test("a database's refusal is logged by its cause, without the row's text, and the caller gets no detail", async () => {
  const { gateway, root } = await ownWorld();
  await gateway.sql(`alter table agents add constraint no_secrets check (name not like 'Private%')`);
  const { status, body } = await root.request('POST', '/api/tenants/default/agents-config', {
    name: 'Private words',
  });

  expect([status, body.error.code]).toEqual([500, 'internal']);
  expect(JSON.stringify(body)).not.toContain('no_secrets');
  await expect.poll(() => gateway.output, { timeout: 10_000 }).toContain('no_secrets');
  expect(gateway.output).not.toContain('Private words');
});
