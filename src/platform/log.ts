import { destination, type Level, type Logger, pino } from 'pino';
import { codeOf, messageOf } from './errors.js';

export type Log = Logger;

/** Errors of drivers and clients carry whole statements and requests, so only these parts are kept. */
function describe(error: unknown): object {
  const frames = error instanceof Error ? error.stack?.split('\n').filter((line) => /^ +at /.test(line)) : [];
  // The ORM puts the statement before the database's own message, and the row after it. Both hold customers' text.
  const message = messageOf(error)
    .replace(/\n - detail: .*/s, '')
    .replace(/^(select|insert|update|delete|with) .* - /is, '');
  return { message: message.slice(0, 500), code: codeOf(error), at: frames?.slice(0, 8).join('\n') };
}

export function createLog(level: Level | 'silent'): Log {
  return pino({ level, base: { pid: process.pid }, serializers: { err: describe } }, destination(2));
}
