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

      -- A login is of an account, of a key, or of the root token.
      create table logins (
        id uuid primary key default gen_random_uuid(),
        hash text not null unique,
        user_id uuid references users on delete cascade,
        key_id uuid references tenant_registry.api_keys on delete cascade,
        root_print text,
        idle_hours int not null,
        used_at timestamptz(3) not null default now(),
        created_at timestamptz(3) not null default now(),
        check (num_nonnulls(user_id, key_id, root_print) = 1)
      );
      create index on logins (user_id);

      create table account_links (
        id uuid primary key,
        hash text not null unique,
        kind text not null,
        email text not null,
        tenant_id uuid,
        role text,
        maker_id uuid,
        expires_at timestamptz(3) not null,
        created_at timestamptz(3) not null
      );
      create index on account_links (tenant_id);
      create index on account_links (email);

      create table attempts (
        key text primary key,
        count int not null,
        ends_at timestamptz(3) not null
      );

      create table audit_entries (
        id uuid primary key,
        tenant_id uuid not null,
        author text not null,
        user_id uuid,
        key_id uuid,
        action text not null,
        target_id uuid,
        subject text,
        fields jsonb not null,
        created_at timestamptz(3) not null
      );
      create index on audit_entries (tenant_id, created_at, id);
      create index on audit_entries (target_id);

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
