import { Migration } from '@mikro-orm/migrations';

export class Diary extends Migration {
  override up(): void {
    this.addSql(`
      create table busy_times (
        tenant_id uuid not null,
        resource_id uuid not null references resources on delete cascade,
        calendar_id uuid not null,
        starts_at timestamptz(3) not null,
        ends_at timestamptz(3) not null,
        check (starts_at < ends_at)
      );
      create index on busy_times (resource_id, ends_at);
      create index on busy_times (calendar_id);

      create table diary_settings (
        tenant_id uuid primary key references tenant_registry.tenants,
        closures jsonb not null default '[]',
        cutoff_minutes integer not null default 0,
        quiet_hours jsonb,
        offer_minutes integer default 15,
        currency text,
        wordings jsonb not null default '[]'
      );

      create table services (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        name text not null,
        aliases jsonb not null,
        minutes integer not null,
        buffer_minutes integer not null,
        price double precision,
        resource_ids jsonb not null,
        deleted_at timestamptz(3),
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null
      );
      create index on services (tenant_id);

      alter table resources
        add aliases jsonb not null default '[]',
        add extra_reminder_minutes jsonb not null default '[]';
    `);

    // Adding an interval to a time with a zone is not immutable, so the constraint compares times in UTC.
    this.addSql(`
      alter table bookings
        drop constraint bookings_never_overlap,
        add service_id uuid references services,
        add buffer_minutes integer not null default 0 check (buffer_minutes >= 0),
        add attendance text not null default 'unknown'
          check (attendance in ('unknown', 'confirmed', 'attended', 'no_show')),
        add reminders_done integer not null default 0,
        add reminder_failure text;
      update bookings set reminders_done = 1 where reminded_at is not null;
      alter table bookings add constraint bookings_never_overlap exclude using gist (
        int8range(resource_serial, resource_serial, '[]') with &&,
        tsrange(starts_at at time zone 'UTC', (ends_at at time zone 'UTC') + make_interval(mins => buffer_minutes)) with &&
      ) where (status = 'confirmed');

      create table booking_changes (
        id uuid primary key,
        tenant_id uuid not null,
        booking_id uuid not null references bookings on delete cascade,
        action text not null,
        party text,
        author text,
        details jsonb not null,
        created_at timestamptz(3) not null
      );
      create index on booking_changes (booking_id);
      insert into booking_changes (id, tenant_id, booking_id, action, details, created_at)
        select gen_random_uuid(), tenant_id, id, action, '{}', at
        from bookings, lateral (values
          ('created', created_at),
          ('reminded', reminded_at),
          ('cancelled', case when status = 'cancelled' then greatest(updated_at, created_at + interval '1 ms') end)
        ) known(action, at)
        where at is not null;

      create table waitlist (
        id uuid primary key,
        tenant_id uuid not null,
        contact_id uuid not null references contacts,
        service_id uuid references services,
        resource_id uuid references resources on delete cascade,
        name text,
        starts_at timestamptz(3) not null,
        ends_at timestamptz(3) not null,
        hours jsonb not null,
        conversation_id uuid,
        channel_id uuid,
        channel_account text,
        language text not null,
        closed_at timestamptz(3),
        created_at timestamptz(3) not null
      );
      create index on waitlist (tenant_id, ends_at) where closed_at is null;
      create index on waitlist (contact_id);

      create table waitlist_offers (
        id uuid primary key,
        tenant_id uuid not null,
        wait_id uuid not null references waitlist on delete cascade,
        resource_id uuid not null references resources on delete cascade,
        job_key text not null,
        starts_at timestamptz(3) not null,
        busy_until timestamptz(3) not null,
        expires_at timestamptz(3) not null,
        booking_id uuid,
        created_at timestamptz(3) not null,
        unique (wait_id, job_key)
      );
      create index on waitlist_offers (resource_id, expires_at);
    `);
  }
}
