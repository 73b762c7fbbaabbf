import { gql, jsonObject, type RowOf } from '../api/graphql.js';
import { formatDay, formatNumber, formatTime, t } from '../state/language.js';

export const ENTITIES = gql(`query Entities($after: String) {
  page: entities(first: 100, after: $after) {
    nodes {
      id slug name description access source
      fields { key label type required unique staffOnly description default options entity }
    }
    pageInfo { hasNextPage endCursor }
  }
}`);
export type Entity = RowOf<typeof ENTITIES>;
export type EntityField = Entity['fields'][number];

export const RECORDS = gql(`query Records($entity: ID!, $search: String, $after: String) {
  page: records(entity: $entity, search: $search, after: $after) {
    nodes { id data contact { name sender } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`);
export type EntityRecord = RowOf<typeof RECORDS>;

/** Spanish for the presets' entities, whose stored names are English since tools are named after them. */
const IN_SPANISH = new Map([
  ['patients', 'pacientes'],
  ['doctors', 'profesionales'],
  ['appointments', 'citas'],
  ['treatments', 'tratamientos'],
  ['vehicles', 'vehículos'],
  ['repairs', 'reparaciones'],
  ['parts', 'repuestos'],
  ['products', 'productos'],
  ['customers', 'clientes'],
  ['orders', 'pedidos'],
]);

export function entityNoun(name: string): string {
  return t(name, IN_SPANISH.get(name) ?? name);
}

export function entityTitle({ name }: Pick<Entity, 'name'>): string {
  const noun = entityNoun(name);
  return noun.charAt(0).toUpperCase() + noun.slice(1);
}

export function recordTitle({ id, data }: Pick<EntityRecord, 'id' | 'data'>): string {
  const values = jsonObject(data);
  return String(values.name ?? Object.values(values).find((value) => typeof value === 'string') ?? id);
}

export function cellText({ type }: EntityField, value: unknown): string {
  if (value === null || value === undefined) return '—';
  if (typeof value === 'boolean') return value ? t('Yes', 'Sí') : 'No';
  if (typeof value === 'number') return formatNumber(value, { maximumFractionDigits: 10 });
  if (type === 'DATE') return formatDay(String(value));
  return type === 'DATETIME' ? formatTime(String(value)) : String(value);
}
