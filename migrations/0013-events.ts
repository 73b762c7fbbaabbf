import { Migration } from '@mikro-orm/migrations';

export class Events extends Migration {
  override up(): void {
    this.addSql(`
      alter table jobs add again boolean not null default false;

      -- An execution is of a record, named by its entity and its id, or of a booking.
      alter table rule_executions alter entity_id drop not null, add booking_id uuid references bookings on delete cascade;
      create index on rule_executions (booking_id) where booking_id is not null;

      create table listeners (
        tenant_id uuid not null,
        type text not null,
        job_kind text not null,
        id uuid not null,
        primary key (tenant_id, type, job_kind, id)
      );

      create table events (
        id uuid primary key,
        tenant_id uuid not null,
        type text not null,
        contact_id uuid,
        data jsonb not null,
        created_at timestamptz(3) not null default clock_timestamp()
      );
      create index on events (tenant_id, created_at);
      create index on events (contact_id) where contact_id is not null;

      create table webhooks (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        url text not null,
        events jsonb not null,
        enabled boolean not null,
        sealed_secret text not null,
        created_at timestamptz(3) not null
      );
      create index on webhooks (tenant_id);

      create table webhook_deliveries (
        id uuid primary key,
        tenant_id uuid not null,
        webhook_id uuid not null references webhooks on delete cascade,
        event_id uuid not null references events on delete cascade,
        status text not null,
        attempts integer not null,
        response_status integer,
        error text,
        due_at timestamptz(3),
        give_up_at timestamptz(3) not null,
        attempted_at timestamptz(3),
        created_at timestamptz(3) not null,
        unique (event_id, webhook_id)
      );
      create index on webhook_deliveries (webhook_id, created_at, id);
      create index on webhook_deliveries (webhook_id, due_at) where due_at is not null;
    `);
  }
}
