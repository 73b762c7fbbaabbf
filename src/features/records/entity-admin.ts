import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import { refuseIfInUse } from '../../core/agents/in-use.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import type { RecordConverter, ValueChange } from './convert-records.js';
import { defineEntity, entitiesOf, isNamed, refuseIfNameTaken, requireEntity } from './definitions.js';
import { Entity } from './entities.js';
import {
  type Access,
  type EntityPatch,
  entityDeletion,
  type entityInput,
  entityPatch,
} from './entity-input.js';
import { planChange } from './field-change.js';
import type { RecordReader } from './query.js';
import { refuseIfRulesBreak } from './rules/check.js';

/** The use cases that define, read, change and delete a tenant's entities. */
export class Entities {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly converter: RecordConverter,
  ) {}

  /** Operators may read entities, since they need the fields to fill in a record. */
  async get(caller: Caller, name: string): Promise<Entity> {
    requireRole(caller, 'operator');
    return requireEntity(this.database.em(), caller.tenantId, name);
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<Entity>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Entity, { tenantId: caller.tenantId }, page);
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<Entity[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Entity, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async define(caller: Caller, input: Input<typeof entityInput>): Promise<Entity> {
    requireRole(caller, 'admin');
    return this.database.transaction(async (em) => {
      await lockTenant(em, caller.tenantId);
      return defineEntity(em, caller.tenantId, input);
    });
  }

  async update(caller: Caller, name: string, input: Input<typeof entityPatch>): Promise<Entity> {
    requireRole(caller, 'admin');
    const patch = parseInput(entityPatch, input);
    return this.change(caller, name, async (em, entity, others) => {
      refuseIfFixed(entity, patch);
      if (patch.name !== undefined) await rename(em, entity, patch.name, others);
      if (patch.access && patch.access !== entity.access)
        await this.changeAccess(em, entity, patch.access, others);
      if (patch.description !== undefined) entity.description = patch.description;
      entity.customersMayWrite = patch.customers_may_write ?? entity.customersMayWrite;
      if (entity.source === 'bookings') return;
      const change = planChange(entity, patch, others);
      entity.fields = change.entity.fields;
      await refuseIfRulesBreak(em, entity);
      await this.converter.apply(em, change, patch.alter_values ?? false);
    });
  }

  /** What `update` would do to the stored values, field by field. */
  async preview(caller: Caller, name: string, input: Input<typeof entityPatch>): Promise<ValueChange[]> {
    requireRole(caller, 'admin');
    const patch = parseInput(entityPatch, input);
    const em = this.database.em();
    const entity = await requireEntity(em, caller.tenantId, name);
    refuseIfFixed(entity, patch);
    if (entity.source === 'bookings') return [];
    const change = planChange(entity, patch, await entitiesOf(em, caller.tenantId));
    await refuseIfRulesBreak(em, change.entity);
    return this.converter.preview(em, change);
  }

  async delete(caller: Caller, name: string, input: Input<typeof entityDeletion>): Promise<Entity> {
    requireRole(caller, 'admin');
    const { delete_records: withRecords } = parseInput(entityDeletion, input);
    return this.change(caller, name, async (em, entity, others) => {
      await refuseIfInUse(em, entity.tenantId, { noun: 'entity', name: entity.name }, ({ tools_scope }) =>
        Object.keys(tools_scope).some((key) => isNamed(entity, key)),
      );
      refuseIfPointedTo(entity, others, 'Remove that field first.');
      const counted = entity.source === 'records' && !withRecords;
      const count = counted ? await this.reader.count(em, { entity, viewer: 'staff' }) : 0;
      if (count > 0) {
        const text = '"{name}" still has records ({count}). Pass deleteRecords: true to delete them with it.';
        throw refusal('conflict', 'entity_has_records', text, { name: entity.name, count });
      }
      em.remove(entity);
    });
  }

  private change(
    { tenantId }: Caller,
    name: string,
    work: (em: EntityManager, entity: Entity, others: Entity[]) => Promise<void>,
  ): Promise<Entity> {
    return this.database.transaction(async (em) => {
      const tenant = await lockTenant(em, tenantId);
      const entity = await requireEntity(em, tenantId, name, LockMode.PESSIMISTIC_WRITE);
      const others = (await entitiesOf(em, tenantId)).filter(({ id }) => id !== entity.id);
      await work(em, entity, others);
      tenant.revision += 1;
      return entity;
    });
  }

  private async changeAccess(
    em: EntityManager,
    entity: Entity,
    access: Access,
    others: Entity[],
  ): Promise<void> {
    if (access === 'customer') {
      const shared = others.filter((other) => other.access === 'shared');
      refuseIfPointedTo(
        entity,
        shared,
        "A shared record cannot point to a customer's, so remove that field first.",
      );
    } else {
      const [owned] = await this.database.query<{ id: string }>(
        'select id from records where tenant_id = $1 and entity_id = $2 and contact_id is not null limit 1',
        [entity.tenantId, entity.id],
        em,
      );
      if (owned) {
        const text =
          'Record {record} belongs to a contact, and every customer would see it. Delete or unassign such records first.';
        throw refusal('conflict', 'records_have_owners', text, { record: owned.id });
      }
      const [holder] = await this.database.query<{ id: string }>(
        `select record_id as id from record_files join files on files.id = file_id
         where files.tenant_id = $1 and entity_id = $2 and files.contact_id is not null limit 1`,
        [entity.tenantId, entity.id],
        em,
      );
      if (holder) {
        const text =
          "Record {record} holds a customer's file, which cannot be in a shared record. Clear such fields first.";
        throw refusal('conflict', 'records_have_customer_files', text, { record: holder.id });
      }
    }
    entity.access = access;
  }
}

function refuseIfFixed({ source }: Entity, { fields, access }: EntityPatch): void {
  if (source === 'bookings' && (fields || access === 'shared'))
    throw refusal(
      'invalid_input',
      'fixed_view',
      'A view of the bookings has fixed fields and customer access.',
    );
}

async function rename(em: EntityManager, entity: Entity, name: string, others: Entity[]): Promise<void> {
  const renamed = { id: entity.id, slug: entity.slug, name };
  refuseIfNameTaken(renamed, others);
  await refuseIfInUse(em, entity.tenantId, { noun: 'name', name: entity.name }, ({ tools_scope }) =>
    Object.keys(tools_scope).some((key) => isNamed(entity, key) && !isNamed(renamed, key)),
  );
  entity.name = name;
}

function refuseIfPointedTo(entity: Entity, others: Entity[], remedy: string): void {
  for (const { name, fields } of others) {
    const relation = fields.find((field) => field.entity === entity.slug);
    if (relation) {
      const text = `The field "{key}" of "{from}" points to "{to}". ${remedy}`;
      throw refusal('conflict', 'entity_is_related', text, {
        key: relation.key,
        from: name,
        to: entity.name,
      });
    }
  }
}
