import { codeOf, messageOf } from './errors.js';

/** Connection, authorisation, resources, shutdown, a missing database, a read-only standby, a reaped session. */
const OUTAGE_STATES = /^(08|28|53|57|3D000|25006|25P03)/;
const NETWORK_CODES = /^E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN|NOENT)/;
const BUSY = 'TURNO_BUSY';
const LOCKED = '55P03';
/** The driver and its pool give these failures no code. */
const DRIVER_MESSAGES =
  /(Connection terminated( unexpectedly| due to connection timeout)?|not queryable|Query read timeout|timeout expired|timeout exceeded when trying to connect|Connection ended unexpectedly)$|^Knex: Timeout acquiring/;

/** A tenant's statement found no place in that tenant's share of the connections. */
export class DatabaseBusy extends Error {
  // The ORM wraps errors in its own, and keeps only their properties.
  readonly code = BUSY;
}

/** The database cannot be used for now, whatever is asked of it. */
export function isOutage(error: unknown): boolean {
  const code = codeOf(error) ?? '';
  return OUTAGE_STATES.test(code) || NETWORK_CODES.test(code) || DRIVER_MESSAGES.test(messageOf(error));
}

/** The same statement may well work in a moment: an outage, a deadlock, a row that stays locked, or a full share. */
export function isTransient(error: unknown): boolean {
  return isOutage(error) || ['40001', '40P01', LOCKED, BUSY].includes(codeOf(error) ?? '');
}

/** The statement waited too long for a lock. */
export function isLocked(error: unknown): boolean {
  return codeOf(error) === LOCKED;
}

/** The statement ran or waited too long. Unlike an outage, that can happen to one piece of work alone, and every time. */
export function isTooSlow(error: unknown): boolean {
  return isLocked(error) || codeOf(error) === '57014' || /Query read timeout$/.test(messageOf(error));
}

export function isUniqueViolation(error: unknown): boolean {
  return codeOf(error) === '23505';
}

/** The database answers, but takes no writes. */
export function refusesWrites(error: unknown): boolean {
  return ['25006', '53100'].includes(codeOf(error) ?? '');
}

/** Words a transient error's cause. It names no host, user or row, so any caller may read it. */
export function transientCause(error: unknown): string {
  switch (codeOf(error)) {
    case '25006':
      return 'The database is read-only.';
    case '53100':
      return "The database's disk is full.";
    case '53200':
      return 'The database is out of memory.';
    case '53300':
      return 'The database has too many connections.';
    case '57014':
      return 'The database cancelled a statement that took too long.';
    case '40001':
    case '40P01':
    case LOCKED:
      return 'A table or a row of the database is locked by another session.';
    case BUSY:
      return "This tenant's earlier requests are using its whole share of the database.";
    default:
      return 'The database is unreachable.';
  }
}
