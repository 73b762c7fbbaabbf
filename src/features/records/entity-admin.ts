import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import type { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { lockTenant } from '../../core/access/tenants.js';
import { refuseIfInUse } from '../../core/agents/in-use.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { convertRecords } from './convert-records.js';
import { defineEntity, entitiesOf, isNamed, refuseIfNameTaken, requireEntity } from './definitions.js';
import { Entity } from './entities.js';
import { type Access, entityDeletion, type entityInput, entityPatch } from './entity-input.js';
import { checkFields } from './fields.js';
import type { RecordReader } from './query.js';
import { refuseIfRulesBreak } from './rules/check.js';
import type { RecordStore } from './store.js';

type Patch = z.infer<typeof entityPatch>;

/** The use cases that define, read, change and delete a tenant's entities. */
export class Entities {
  constructor(
    private readonly database: Database,
    private readonly reader: RecordReader,
    private readonly store: RecordStore,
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
      if (entity.source === 'bookings' && (patch.fields || patch.access === 'shared')) {
        throw refusal(
          'invalid_input',
          'fixed_view',
          'A view of the bookings has fixed fields and customer access.',
        );
      }
      if (patch.name !== undefined) await rename(em, entity, patch.name, others);
      if (patch.access && patch.access !== entity.access)
        await this.changeAccess(em, entity, patch.access, others);
      if (patch.description !== undefined) entity.description = patch.description;
      entity.customersMayWrite = patch.customers_may_write ?? entity.customersMayWrite;
      if (entity.source === 'records') await this.changeFields(em, entity, patch, others);
    });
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
    }
    entity.access = access;
  }

  private async changeFields(
    em: EntityManager,
    entity: Entity,
    patch: Patch,
    others: Entity[],
  ): Promise<void> {
    const oldFields = entity.fields;
    const oldKeys = oldFields.map(({ key }) => key);
    const dropped = patch.drop_fields ?? [];
    const inputs: NonNullable<Patch['fields']> =
      patch.fields ?? oldFields.filter(({ key }) => !dropped.includes(key));
    const issues: Issue[] = [];
    const expectOld = (key: string, path: string): void => {
      if (!oldKeys.includes(key))
        issues.push(
          issueAt(path, 'not_a_saved_field', '"{key}" is not one of: {keys}', { key, keys: oldKeys }),
        );
    };
    for (const [index, key] of dropped.entries()) expectOld(key, `drop_fields[${index}]`);
    const renamed = new Set(inputs.map((input) => input.renamed_from));
    const formerKeys = inputs.map(({ key, renamed_from: former }, index) => {
      if (former) expectOld(former, `fields[${index}].renamed_from`);
      // A new field that takes the key of a renamed one starts empty.
      return former ?? (renamed.has(key) ? '' : key);
    });
    if (issues.length > 0) throw invalidInput(issues);

    entity.fields = checkFields(inputs, entity.access, (target) =>
      [entity, ...others].find((candidate) => isNamed(candidate, target)),
    );
    await refuseIfRulesBreak(em, entity);
    await convertRecords(em, this.reader, this.store, { entity, oldFields, formerKeys, dropped });
  }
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
