import { Migration } from '@mikro-orm/migrations';

export class Integrations extends Migration {
  override up(): void {
    this.addSql(`
      create schema integration_data;

      create table tenant_registry.integration_installations (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        status text not null,
        status_reason text,
        version text not null,
        sealed_config text,
        secret_fields jsonb not null,
        migrations jsonb not null,
        failures integer not null,
        revision integer not null,
        configured_at timestamptz(3) not null,
        created_at timestamptz(3) not null,
        unique (tenant_id, slug),
        check ((status = 'uninstalled') = (sealed_config is null))
      );

      create table integration_logs (
        id uuid primary key,
        tenant_id uuid not null,
        installation_id uuid not null references tenant_registry.integration_installations on delete cascade,
        contact_id uuid,
        event text not null,
        level text not null,
        tool text,
        message text not null,
        duration_ms integer,
        created_at timestamptz(3) not null
      );
      create index on integration_logs (installation_id, created_at, id);
      create index on integration_logs (contact_id) where contact_id is not null;
    `);
  }
}
