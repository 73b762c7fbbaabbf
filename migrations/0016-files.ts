import { Migration } from '@mikro-orm/migrations';

export class Files extends Migration {
  override up(): void {
    this.addSql(`
      create table files (
        id uuid primary key,
        tenant_id uuid not null,
        name text not null,
        mime_type text not null,
        size integer not null default 0,
        status text not null,
        description text,
        contact_id uuid,
        conversation_id uuid,
        message_id uuid,
        uploader text,
        transcript text,
        problem jsonb,
        created_at timestamptz(3) not null default now()
      );
      create index on files (tenant_id, created_at, id) include (size);
      create index on files (tenant_id, name) where contact_id is null;
      create index on files (contact_id, created_at) where contact_id is not null;
      create index on files (created_at) where uploader is not null and message_id is null;

      create table file_slices (
        file_id uuid not null references files on delete cascade,
        position integer not null,
        bytes bytea not null,
        primary key (file_id, position)
      );
      -- Photos, audio and PDFs are compressed already.
      alter table file_slices alter bytes set storage external;

      -- One row for each value of a file field.
      create table record_files (
        entity_id uuid not null,
        record_id uuid not null,
        field text collate "C" not null,
        file_id uuid not null references files,
        primary key (record_id, entity_id, field),
        foreign key (entity_id, record_id) references records on delete cascade
      );
      create index on record_files (file_id);
    `);
  }
}
