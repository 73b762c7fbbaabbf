import type { Entity } from './entities.js';
import type { StoredRecord } from './query.js';
import type { BusinessRule } from './rules/entities.js';

/** An entity as MCP and the CLI show it. */
export type EntityJson = Pick<Entity, 'id' | 'slug' | 'name' | 'access' | 'source' | 'fields'> & {
  description: string | null;
  customers_may_write: boolean;
};

export function entityJson(row: Entity): EntityJson {
  const { id, slug, name, description = null, access, source, fields } = row;
  return { id, slug, name, description, access, customers_may_write: row.customersMayWrite, source, fields };
}

export type RecordJson = ReturnType<typeof recordJson>;

export function recordJson({ id, data, contactId, createdAt, updatedAt }: StoredRecord) {
  return { id, data, contact_id: contactId, created_at: createdAt, updated_at: updatedAt };
}

export function ruleJson({
  id,
  entityId,
  name,
  enabled,
  events,
  watch,
  conditions,
  actions,
}: BusinessRule): object {
  return { id, entity_id: entityId, name, enabled, events, watch, conditions, actions };
}
