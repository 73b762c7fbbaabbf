import { fold } from '../../engine/text.js';
import { invalidInput } from '../../platform/errors.js';
import { BOOKINGS_AS_RECORDS } from './bookings-view.js';
import type { Entity } from './entities.js';
import { type Filter, filtersSql, wantedBy } from './filters.js';
import type { Notation } from './notation.js';
import { Search } from './search/match.js';
import { indexedSql, type Wanted, wantedSql } from './search/terms.js';
import type { SqlParameters } from './sql.js';

/** Who reads or writes records: a customer, who is kept to their own, or staff and business rules, who reach all. */
export type Viewer = 'staff' | { contactId: string };

/** Which of an entity's records a read is about, and who is reading. */
export interface Selection {
  entity: Entity;
  viewer: Viewer;
  ids?: string[];
  ownerId?: string;
  filters?: Filter[];
  /** Words that must each be in the record, as `Search` finds them. */
  search?: string;
  notation?: Notation;
  /** Only those that have these terms in the index, and none of those sets. */
  rank?: { has: Wanted; lacks: Wanted[] };
}

export interface SelectionSql {
  /** This is what keeps a customer to their own. */
  where: string;
  /** A table that has every record. */
  all: string;
  /** Writes a subquery of those that the index does not rule out, if it can rule any out. */
  indexed?: () => string;
}

/** The parts of every read of records. `targets` are the entities that a search follows relations to. */
export function selectionSql(
  selection: Selection,
  targets: Entity[],
  parameters: SqlParameters,
): SelectionSql {
  const { entity, viewer, ids, ownerId, filters = [], search: text = '', notation, rank } = selection;
  const contactId = viewer === 'staff' ? null : viewer.contactId;
  const isOwn = contactId !== null && entity.access === 'customer';
  const conditions = [`tenant_id = ${parameters.add(entity.tenantId, 'uuid')}`];
  if (entity.source === 'records') conditions.push(`entity_id = ${parameters.add(entity.id, 'uuid')}`);
  if (isOwn) conditions.push(`contact_id = ${parameters.add(contactId, 'uuid')}`);
  if (ids) conditions.push(`id = any(${parameters.add(ids, 'uuid[]')})`);
  if (ownerId) conditions.push(`contact_id = ${parameters.add(ownerId, 'uuid')}`);
  const filtered = filtersSql(entity.fields, filters, parameters, { notation });
  if (filtered.issues.length > 0) throw invalidInput(filtered.issues);
  conditions.push(...filtered.conditions);
  if (rank?.has.length) conditions.push(wantedSql(entity, rank.has, parameters));
  for (const better of rank?.lacks ?? []) conditions.push(`not (${wantedSql(entity, better, parameters)})`);
  const timezone = notation?.timezone ?? 'UTC';
  const search = fold(text).whole
    ? new Search(text, { entity, targets, contactId, timezone }, parameters)
    : null;
  if (search) conditions.push(search.sql);

  const where = conditions.join(' and ');
  if (entity.source === 'bookings') return { where, all: BOOKINGS_AS_RECORDS };
  const certain = [...(rank?.has ?? []), ...filters.flatMap((filter) => wantedBy(entity.fields, filter))];
  const wanted = [...certain, ...(search?.wanted ?? [])];
  // One contact's records, or those of some ids, are few, and have indexes of their own.
  if (isOwn || ids || ownerId || wanted.length === 0) return { where, all: 'records' };

  const indexed = (): string => {
    if (!search?.linked.length) return indexedSql(entity, wanted, parameters);
    const has = wantedSql(entity, wanted, parameters);
    return `(select * from records where ${has} union all
      select found.* from (select distinct * from (${search.linked.join(' union all ')}) as ids) as linked(id), lateral (
        select * from records where (entity_id, id) = (${parameters.add(entity.id, 'uuid')}, linked.id) offset 0) as found
      where not (${has}) offset 0)`;
  };
  return { where, all: 'records', indexed };
}
