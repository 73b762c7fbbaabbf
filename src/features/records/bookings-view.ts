import { TurnoError } from '../../platform/errors.js';
import { type Problem, problem } from '../../sdk/problem.js';
import type { Entity } from './entities.js';
import { type Field, plainField } from './entity-input.js';
import { isoTimeSql } from './sql.js';

/** The fixed fields of an entity whose source is `bookings`. */
export const BOOKING_FIELDS: Field[] = [
  plainField('resource', 'text'),
  plainField('starts_at', 'datetime'),
  plainField('ends_at', 'datetime'),
  plainField('name', 'text'),
  plainField('notes', 'text'),
  { ...plainField('status', 'select'), options: ['confirmed', 'cancelled'] },
];

/**
 * SQL that folds a column's case, accents and spaces, since a booking stores no folded text. Letters outside ASCII
 * lose their case as far as the database's locale knows it.
 */
function folded(column: string): string {
  const bare = `regexp_replace(normalize(${column}, nfd), '[\\u0300-\\u036f]', '', 'g')`;
  return `nullif(regexp_replace(lower(normalize(${bare}, nfc)), '\\s+', ' ', 'g'), '')`;
}

/** A subquery that gives the bookings the columns of the table `records`. */
export const BOOKINGS_AS_RECORDS = `(
  select b.id, b.tenant_id, b.contact_id,
    b.created_at::timestamptz(3) as created_at, b.updated_at::timestamptz(3) as updated_at,
    jsonb_strip_nulls(jsonb_build_object(
      'resource', r.name, 'starts_at', ${isoTimeSql('b.starts_at')}, 'ends_at', ${isoTimeSql('b.ends_at')},
      'name', nullif(b.name, ''), 'notes', nullif(b.notes, ''), 'status', b.status)) as data,
    jsonb_strip_nulls(jsonb_build_object(
      'resource', ${folded('r.name')}, 'name', ${folded('b.name')}, 'notes', ${folded('b.notes')},
      'status', b.status)) as folded
  from bookings b join resources r on r.id = b.resource_id)`;

/** Why a view of the bookings cannot be written to. */
export function readOnlyReason({ name }: Entity): Problem {
  return problem(
    'read_only_entity',
    '"{name}" is a read-only view of the bookings. Use createBooking and cancelBooking, or give the agent create_booking and cancel_booking with schedules_enabled.',
    { name },
  );
}

export function refuseIfView(entity: Entity): void {
  if (entity.source === 'bookings') throw new TurnoError('invalid_input', readOnlyReason(entity));
}
