import { Migration } from '@mikro-orm/migrations';

export class Knowledge extends Migration {
  override up(): void {
    this.addSql(`
      create table knowledge_bases (
        tenant_id uuid primary key references tenant_registry.tenants,
        revision bigint not null default 1,
        removal_revision bigint not null default 0,
        passage_count integer not null default 0,
        embedding_failures integer not null default 0,
        embedding_error text
      );

      create table documents (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        title text not null,
        format text not null,
        language text,
        url text,
        content text not null,
        warning text,
        passage_count integer not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null
      );
      create index on documents (tenant_id, created_at, id);

      create table passages (
        id bigint generated always as identity primary key,
        tenant_id uuid not null,
        document_id uuid not null references documents on delete cascade,
        revision bigint not null,
        heading text not null,
        content text not null,
        digest text not null,
        language text not null,
        terms bytea not null,
        vector_space text not null,
        vector bytea
      );
      create index on passages (document_id);
      create index on passages (tenant_id, revision, id);
      create index on passages (tenant_id, vector_space);
    `);
  }
}
