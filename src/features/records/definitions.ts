import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { Tenant } from '../../core/access/entities.js';
import { invalidInput, notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { idOrNothing, slugFor } from '../../platform/slug.js';
import { type Issue, issueAt } from '../../sdk/problem.js';
import { storableText } from '../../sdk/storable.js';
import { BOOKING_FIELDS, refuseIfView } from './bookings-view.js';
import { Entity } from './entities.js';
import { entityInput } from './entity-input.js';
import { checkFields } from './fields.js';

const MAX_ENTITIES = 200;
/** The built-in tool that an entity with this slug would stand in for. */
const BUILT_IN_TOOLS = new Map([
  ['bookings', 'query_bookings'],
  ['booking', 'create_booking'],
  ['available_slots', 'query_available_slots'],
]);

type Named = Pick<Entity, 'slug' | 'name'> & { id?: string };

export function slugOf(name: string): string {
  return slugFor(name, '').replaceAll('-', '_');
}

/** Whether `name` is the entity's id, its name, or a text that gives its slug. It is true of one entity at most. */
export function isNamed(entity: Named, name: string): boolean {
  return entity.id === name || entity.name === name || entity.slug === slugOf(name);
}

export function entitiesOf(em: EntityManager, tenantId: string): Promise<Entity[]> {
  return em.find(Entity, { tenantId }, { orderBy: { slug: 'asc' } });
}

/** By id, slug or name. */
export function findEntity(
  em: EntityManager,
  tenantId: string,
  name: string,
  lockMode?: LockMode,
): Promise<Entity | null> {
  const $or = [{ id: idOrNothing(name) }, { slug: slugOf(name) }, { name: storableText(name) }];
  return em.findOne(Entity, { tenantId, $or }, { lockMode, refresh: lockMode !== undefined });
}

export async function requireEntity(
  em: EntityManager,
  tenantId: string,
  name: string,
  lockMode?: LockMode,
): Promise<Entity> {
  const entity = await findEntity(em, tenantId, name, lockMode);
  if (!entity) throw notFound('entity', name);
  return entity;
}

/**
 * Finds an entity whose records are about to be written, and takes a shared lock on it. A change of the entity takes
 * an exclusive lock, so no write uses fields that are gone.
 */
export async function lockEntityForWrite(em: EntityManager, tenantId: string, name: string): Promise<Entity> {
  const entity = await requireEntity(em, tenantId, name, LockMode.PESSIMISTIC_READ);
  refuseIfView(entity);
  return entity;
}

export function refuseIfNameTaken(entity: Named, others: Entity[]): void {
  const clash = others.find(
    (other) => isNamed(other, entity.name) || isNamed(other, entity.slug) || isNamed(entity, other.name),
  );
  if (!clash) return;
  throw refusal(
    'conflict',
    'entity_name_taken',
    'The entity "{name}" already goes by that name, with tools such as query_{slug}. Change that one, or choose another name.',
    { name: clash.name, slug: clash.slug },
  );
}

/**
 * Checks input in the shape of the API, in snake_case, and defines the entity. The caller holds the lock on the
 * tenant. The entity is flushed, so the rest of the transaction finds it.
 */
export async function defineEntity(
  em: EntityManager,
  tenantId: string,
  input: Input<typeof entityInput>,
): Promise<Entity> {
  const checked = parseInput(entityInput, input);
  const { name, description, access } = checked;
  const source = checked.source ?? 'records';
  const slug = checked.slug ?? slugOf(name);
  const customersMayWrite = checked.customers_may_write ?? false;

  const issues: Issue[] = [];
  if (!slug)
    issues.push(issueAt('slug', 'no_entity_slug', 'is required when the name has no Latin letter or digit'));
  const tool = BUILT_IN_TOOLS.get(slug);
  if (tool) {
    const text = 'would give a tool the name of the built-in {tool}; choose another';
    issues.push(issueAt(checked.slug ? 'slug' : 'name', 'reserved_entity_name', text, { tool }));
  }
  if (source === 'bookings' && access !== 'customer') {
    issues.push(issueAt('access', 'fixed_view', 'must be customer for a view of the bookings'));
  }
  if (source === 'bookings' && checked.fields?.length) {
    issues.push(issueAt('fields', 'fixed_view', 'a view of the bookings has fixed fields; leave them out'));
  }
  if (issues.length > 0) throw invalidInput(issues);

  const others = await entitiesOf(em, tenantId);
  const self = { slug, name, access, source };
  refuseIfNameTaken(self, others);
  if (others.length >= MAX_ENTITIES) {
    throw refusal(
      'too_large',
      'too_many_entities',
      'A tenant has at most {maximum} entities. Delete one first.',
      { maximum: MAX_ENTITIES },
    );
  }
  const fields =
    source === 'bookings'
      ? BOOKING_FIELDS
      : checkFields(checked.fields ?? [], access, (target) =>
          [self, ...others].find((entity) => isNamed(entity, target)),
        );

  const entity = em.create(Entity, { ...self, tenantId, description, customersMayWrite, fields });
  const tenant = await em.findOneOrFail(Tenant, tenantId);
  tenant.revision += 1;
  await em.flush();
  return entity;
}
