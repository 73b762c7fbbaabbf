import { isTransient, transientCause } from './database-errors.js';
import { refusal, TurnoError } from './errors.js';
import type { Log } from './log.js';

/** What a caller is told of a failure. The details of an unexpected one go to the log alone. */
export function publicError(error: unknown, log: Log): TurnoError {
  if (error instanceof TurnoError) return error;
  if (isTransient(error)) {
    return refusal(
      'unavailable',
      'database_unavailable',
      `${transientCause(error)} Try again in a moment.`,
      {},
    );
  }
  log.error({ err: error }, 'A request failed');
  return refusal('internal', 'internal', "Something went wrong on the server. The cause is in Turno's log.");
}
