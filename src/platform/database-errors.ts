import { codeOf, messageOf } from './errors.js';

/** Connection, authorisation, resources, shutdown, a missing database, a read-only standby, a reaped session. */
const OUTAGE_STATES = /^(08|28|53|57|3D000|25006|25P03)/;
const NETWORK_CODES = /^E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_AGAIN|NOENT)/;
/** The driver and its pool give these failures no code. */
const DRIVER_MESSAGES =
  /(Connection terminated( unexpectedly| due to connection timeout)?|not queryable|Query read timeout|timeout expired|timeout exceeded when trying to connect|Connection ended unexpectedly)$|^Knex: Timeout acquiring/;

/** The database cannot be used for now, whatever is asked of it. */
export function isOutage(error: unknown): boolean {
  const code = codeOf(error) ?? '';
  return OUTAGE_STATES.test(code) || NETWORK_CODES.test(code) || DRIVER_MESSAGES.test(messageOf(error));
}

/** The same statement may well work in a moment: an outage, a deadlock, or a row that stays locked. */
export function isTransient(error: unknown): boolean {
  return isOutage(error) || ['40001', '40P01', '55P03'].includes(codeOf(error) ?? '');
}

export function isUniqueViolation(error: unknown): boolean {
  return codeOf(error) === '23505';
}
