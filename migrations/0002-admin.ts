import { Migration } from '@mikro-orm/migrations';

export class Admin extends Migration {
  override up(): void {
    this.addSql(`
      create table tenant_registry.api_keys (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        name text not null,
        role text not null,
        hash text not null unique,
        hint text not null,
        revoked_at timestamptz(3),
        created_at timestamptz(3) not null
      );
      create index on tenant_registry.api_keys (tenant_id, created_at, id);

      create table prompt_templates (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        name text not null,
        prompt text not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        unique (tenant_id, slug)
      );

      create table providers (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        name text not null,
        base_url text not null,
        sealed_key text,
        key_saved_at timestamptz(3),
        chat_model text not null,
        embedding_model text,
        transcription_model text,
        extra_body jsonb not null,
        position integer not null,
        created_at timestamptz(3) not null,
        unique (tenant_id, slug)
      );
    `);
  }
}
