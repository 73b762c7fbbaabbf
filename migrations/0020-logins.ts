import { Migration } from '@mikro-orm/migrations';

export class Logins extends Migration {
  override up(): void {
    this.addSql(`
      create table users (
        id uuid primary key,
        email text not null unique,
        name text not null,
        password_hash text not null,
        owns_server boolean not null default false,
        created_at timestamptz(3) not null
      );

      create table members (
        id uuid primary key,
        tenant_id uuid not null,
        user_id uuid not null references users on delete cascade,
        role text not null,
        created_at timestamptz(3) not null,
        unique (tenant_id, user_id)
      );
      create index on members (user_id);

      create table request_keys (
        hash text primary key,
        tenant_id uuid not null,
        request_print text not null,
        state text not null default 'running',
        sealed_answer text,
        created_at timestamptz(3) not null default now()
      );
      create index on request_keys (tenant_id);
    `);
  }
}
