import { Migration } from '@mikro-orm/migrations';

export class Scheduling extends Migration {
  override up(): void {
    // Without an extension an exclusion constraint can compare ranges but not ids. So each resource has a
    // number, and a booking's resource takes part in the constraint as a range of that one number.
    this.addSql(`
      create table resources (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        serial integer generated always as identity,
        name text not null,
        timezone text not null,
        slot_minutes integer not null,
        hours jsonb not null,
        exceptions jsonb not null,
        notice_minutes integer not null,
        horizon_days integer not null,
        reminder_minutes integer,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        unique (tenant_id, id, serial)
      );

      create table bookings (
        id uuid primary key,
        tenant_id uuid not null,
        resource_id uuid not null,
        resource_serial integer not null,
        contact_id uuid references contacts,
        name text,
        notes text,
        starts_at timestamptz(3) not null,
        ends_at timestamptz(3) not null,
        status text not null check (status in ('confirmed', 'cancelled')),
        conversation_id uuid,
        channel_id uuid,
        language text not null,
        reminded_at timestamptz(3),
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        check (starts_at < ends_at),
        foreign key (tenant_id, resource_id, resource_serial) references resources (tenant_id, id, serial),
        constraint bookings_never_overlap exclude using gist (
          int8range(resource_serial, resource_serial, '[]') with &&,
          tstzrange(starts_at, ends_at) with &&
        ) where (status = 'confirmed')
      );
      create index on bookings (resource_id, starts_at);
      create index on bookings (contact_id, starts_at);
      create index on bookings (tenant_id, starts_at);
      create index on bookings (tenant_id, created_at, id);
    `);
  }
}
