import { Migration } from '@mikro-orm/migrations';

export class Records extends Migration {
  override up(): void {
    // Only entities refer to the tenant's row: a write that did would wait for whoever holds the tenant's lock.
    this.addSql(`
      create table entities (
        id uuid primary key,
        tenant_id uuid not null references tenant_registry.tenants,
        slug text not null,
        name text not null,
        description text,
        access text not null,
        customers_may_write boolean not null,
        source text not null,
        fields jsonb not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        unique (tenant_id, slug)
      );

      -- An id is unique within its entity, so that an export keeps its ids and relations wherever it is imported.
      create table records (
        entity_id uuid not null references entities on delete cascade,
        id uuid not null,
        tenant_id uuid not null,
        contact_id uuid references contacts,
        data jsonb not null,
        folded jsonb not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        primary key (entity_id, id)
      );
      create index on records (entity_id, created_at, id);
      create index on records (contact_id, entity_id) where contact_id is not null;

      -- One row for each value of a unique field.
      create table record_keys (
        entity_id uuid not null,
        record_id uuid not null,
        field text collate "C" not null,
        digest text collate "C" not null,
        primary key (record_id, entity_id, field),
        unique (digest, field, entity_id),
        foreign key (entity_id, record_id) references records on delete cascade
      );

      -- One row for each value of a relation.
      create table record_links (
        entity_id uuid not null,
        record_id uuid not null,
        field text collate "C" not null,
        target_entity_id uuid not null,
        target_id uuid not null,
        primary key (record_id, entity_id, field),
        foreign key (entity_id, record_id) references records on delete cascade,
        foreign key (target_entity_id, target_id) references records on delete cascade
      );
      create index on record_links (target_id, target_entity_id);

      create table business_rules (
        id uuid primary key,
        tenant_id uuid not null,
        entity_id uuid not null references entities on delete cascade,
        name text not null,
        enabled boolean not null,
        events jsonb not null,
        watch jsonb not null,
        conditions jsonb not null,
        actions jsonb not null,
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null
      );
      create index on business_rules (entity_id);
      create index on business_rules (tenant_id, created_at, id);

      create table rule_executions (
        id uuid primary key,
        tenant_id uuid not null,
        rule_id uuid not null references business_rules on delete cascade,
        entity_id uuid not null,
        record_id uuid not null,
        chain_id uuid not null,
        event text not null,
        status text not null,
        actions jsonb not null,
        results jsonb not null,
        error text,
        created_at timestamptz(3) not null,
        finished_at timestamptz(3),
        -- Why rules cannot loop: of all that one write sets off, a rule gets one execution.
        unique (record_id, chain_id, rule_id),
        foreign key (entity_id, record_id) references records on delete cascade
      );
      create index on rule_executions (tenant_id, created_at, id);
      create index on rule_executions (rule_id, created_at, id);
    `);
  }
}
