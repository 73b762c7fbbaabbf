import { expect } from 'vitest';
import { eventually } from './gateway.js';

/** Every row of every table as `table {json}`, or those of one tenant and of tables that name no tenant. */
export async function storedRows(gateway, tenantId?: string): Promise<string[]> {
  const tables = await gateway.sql(
    `select oid::regclass::text as name from pg_class
     where relkind = 'r' and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')`,
  );
  const rows = tables.map(({ name }) => {
    const owner = name === 'tenant_registry.tenants' ? 'id' : 'tenant_id';
    return `select '${name}' as name, to_jsonb(stored) as json, to_jsonb(stored) ->> '${owner}' as owner from ${name} stored`;
  });
  const found = await gateway.sql(
    `select name || ' ' || json::text as line from (${rows.join(' union all ')}) everything
     where $1::text is null or owner is null or owner = $1 order by 1`,
    [tenantId ?? null],
  );
  return found.map(({ line }) => line);
}

/** Waits until no message, reply or job is being worked on. */
export function settled(gateway) {
  return eventually(async () => {
    const unfinished = await gateway.sql(
      `select 'a message' as work from inbox
       union all select 'a reply' from outbox
       union all select kind from jobs where run_at <= now() or claim is not null`,
    );
    expect(unfinished).toEqual([]);
  });
}
