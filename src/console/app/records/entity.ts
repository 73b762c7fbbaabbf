import { gql } from '../api/client.js';
import type { Connection } from '../api/use-pages.js';
import type { Contact } from '../inbox/people.js';
import { formatDay, formatNumber, formatTime, t } from '../state/language.js';

export type FieldType =
  'TEXT' | 'NUMBER' | 'BOOLEAN' | 'DATE' | 'DATETIME' | 'EMAIL' | 'PHONE' | 'SELECT' | 'RELATION';
export interface EntityField {
  key: string;
  label: string | null;
  type: FieldType;
  required: boolean;
  unique: boolean;
  staffOnly: boolean;
  description?: string | null;
  default?: unknown;
  options?: string[] | null;
  entity?: string | null;
}
export interface Entity {
  id: string;
  slug: string;
  name: string;
  description: string | null;
  access: 'CUSTOMER' | 'SHARED';
  source: 'RECORDS' | 'BOOKINGS';
  fields: EntityField[];
}
export interface EntityRecord {
  id: string;
  data: Record<string, unknown>;
  contact: Contact | null;
}

export const RECORDS = gql<{
  page: Connection<EntityRecord>;
}>`query Records($entity: ID!, $search: String, $after: String) {
  page: records(entity: $entity, search: $search, after: $after) {
    nodes { id data contact { name sender } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`;

/** Presets name their tables in English in either language, since tools are named after them. */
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
  return String(data.name ?? Object.values(data).find((value) => typeof value === 'string') ?? id);
}

export function cellText({ type }: EntityField, value: unknown): string {
  if (value === null || value === undefined) return '—';
  if (typeof value === 'boolean') return value ? t('Yes', 'Sí') : 'No';
  if (typeof value === 'number') return formatNumber(value, { maximumFractionDigits: 10 });
  if (type === 'DATE') return formatDay(String(value));
  return type === 'DATETIME' ? formatTime(String(value)) : String(value);
}
