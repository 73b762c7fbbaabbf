import { expect, test } from 'vitest';
import { forTenant, giveWay } from '../../src/platform/tenant-work.js';
import { gate } from '../support/gate.js';

const givesWay = (tenantId) => forTenant({ tenantId }, async () => giveWay() !== undefined);

test('only a tenant that crowds a process which it shares gives way, and only while it does', async () => {
  const done = gate();
  const crowd = (tenantId) => Array.from({ length: 50 }, () => forTenant({ tenantId }, () => done.passed));
  const busy = crowd('busy');
  expect(await givesWay('busy')).toBe(false);

  expect(await givesWay('quiet')).toBe(false);
  expect(await givesWay('busy')).toBe(true);

  const asBusy = crowd('other');
  expect(await givesWay('busy')).toBe(false);
  done.open();
  await Promise.all([...busy, ...asBusy]);
  expect(await givesWay('busy')).toBe(false);
});
