import { Migration } from '@mikro-orm/migrations';

export class Alerts extends Migration {
  override up(): void {
    this.addSql(`
      create table alert_recipients (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        name text not null,
        email text,
        channel_id uuid,
        chat text,
        link text,
        events jsonb not null,
        language text not null,
        error text,
        tried_at timestamptz(3),
        created_at timestamptz(3) not null
      );
      create index on alert_recipients (tenant_id);

      create table waiting_alerts (
        tenant_id uuid not null,
        recipient_id uuid not null references alert_recipients on delete cascade,
        event_id uuid not null references events on delete cascade,
        primary key (recipient_id, event_id)
      );
      create index on waiting_alerts (event_id);
    `);
  }
}
