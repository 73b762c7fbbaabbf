import { Migration } from '@mikro-orm/migrations';

export class HttpTools extends Migration {
  override up(): void {
    this.addSql(`
      create table http_tools (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        description text not null,
        method text not null,
        url text not null,
        body text,
        parameters jsonb not null,
        pick jsonb not null,
        timeout_seconds integer not null,
        header_names jsonb not null,
        missing_headers jsonb not null,
        sealed_headers text,
        status text not null,
        status_reason text,
        failures integer not null,
        revision integer not null,
        configured_at timestamptz(3) not null,
        created_at timestamptz(3) not null,
        unique (tenant_id, slug)
      );

      alter table integration_logs
        alter installation_id drop not null,
        add http_tool_id uuid references http_tools on delete cascade,
        add check ((installation_id is null) <> (http_tool_id is null));
      create index on integration_logs (http_tool_id, created_at, id) where http_tool_id is not null;

      alter table identities add verified_phone text;
      -- A WhatsApp id of digits alone is the number.
      update identities set verified_phone = '+' || regexp_replace(sender, '^521([0-9]{10})$', '52' || substr(sender, 4))
      where external_type = 'whatsapp' and sender ~ '^[0-9]{5,20}$';
    `);
  }
}
