import { Migration } from '@mikro-orm/migrations';

export class Calendars extends Migration {
  override up(): void {
    this.addSql(`
      create table calendars (
        id uuid primary key,
        tenant_id uuid not null,
        resource_id uuid not null references resources on delete cascade,
        kind text not null,
        name text not null,
        sealed_account text not null,
        error text,
        read_at timestamptz(3) not null,
        created_at timestamptz(3) not null
      );
      create index on calendars (tenant_id, resource_id);
      alter table busy_times add foreign key (calendar_id) references calendars on delete cascade;

      -- No key to the booking: the row is what tells that an erased booking's event has to go.
      create table calendar_entries (
        tenant_id uuid not null,
        calendar_id uuid not null references calendars on delete cascade,
        booking_id uuid not null,
        fingerprint text not null,
        primary key (calendar_id, booking_id)
      );

      create table calendar_feeds (
        resource_id uuid primary key references resources on delete cascade,
        tenant_id uuid not null,
        sealed_token text not null
      );
    `);
  }
}
