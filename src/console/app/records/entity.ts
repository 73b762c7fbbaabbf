import { type Enum, gql, type RowOf } from '../api/graphql.js';
import { formatNumber, t } from '../state/language.js';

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

export const RECORDS =
  gql(`query Records($entity: ID!, $search: String, $filters: [RecordFilterInput!], $timezone: String, $sort: RecordSortInput, $after: String
) {
  page: records(entity: $entity, search: $search, filters: $filters, timezone: $timezone, sort: $sort, bestFirst: true, after: $after) {
    nodes { id name data relatedNames contact { name sender } }
    pageInfo { hasNextPage endCursor }
  }
}`);
/** Apart from the page, which would otherwise wait until every match is counted. */
export const RECORD_COUNT =
  gql(`query RecordCount($entity: ID!, $search: String, $filters: [RecordFilterInput!], $timezone: String) {
  records(entity: $entity, search: $search, filters: $filters, timezone: $timezone, first: 0) { totalCount }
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

export function recordTitle({ id, name }: Pick<EntityRecord, 'id' | 'name'>): string {
  return name ?? id;
}

export function labelOf({ key, label }: { key: string; label?: string | null }): string {
  return label || key;
}

/** Such as "1 record" and "1,200 records". */
export function recordCount(count: number): string {
  return `${formatNumber(count)} ${count === 1 ? t('record', 'registro') : t('records', 'registros')}`;
}

export function accessNames(): Record<Entity['access'], string> {
  return {
    CUSTOMER: t('Only its own customer', 'Solo su propio cliente'),
    SHARED: t('Every customer', 'Todos los clientes'),
  };
}

export function operatorNames(): Record<Enum<'FilterOperator'>, string> {
  return {
    EQ: t('is', 'es'),
    NEQ: t('is not', 'no es'),
    GT: t('is over, or after', 'es mayor o posterior a'),
    GTE: t('is at least', 'es al menos'),
    LT: t('is under, or before', 'es menor o anterior a'),
    LTE: t('is at most', 'es como mucho'),
    IN: t('is one of', 'es uno de'),
    CONTAINS: t('contains', 'contiene'),
    MENTIONS: t('mentions', 'menciona'),
    STARTS_WITH: t('starts with', 'empieza por'),
    EXISTS: t('has a value', 'tiene valor'),
    NOT_EXISTS: t('is empty', 'está vacío'),
  };
}
