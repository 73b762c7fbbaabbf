import { GraphQLError } from 'graphql';
import { refusal, TurnoError } from '../../src/platform/errors.js';
import type { Log } from '../../src/platform/log.js';
import { publicError } from '../../src/platform/public-error.js';

/** Gives every error the code and the issues that REST would. */
export function shownError(error: unknown, log: Log): GraphQLError {
  const located = error instanceof GraphQLError ? error : undefined;
  const cause = located?.originalError ?? error;
  // An error with no path arose before any resolver ran, so the request itself is at fault.
  const ofRequest = located && !located.path && !(cause instanceof TurnoError);
  const shown = ofRequest
    ? refusal('invalid_input', 'bad_request', '{cause}', { cause: withoutValue(located.message) })
    : publicError(cause, log);
  const { message, ...details } = shown.toJSON();
  const { http } = located?.extensions ?? {};
  return new GraphQLError(message, {
    source: located?.source,
    positions: located?.positions,
    path: located?.path,
    extensions: { ...details, http: http ?? (located?.path ? undefined : { spec: true, status: 400 }) },
  });
}

/** Cuts the value at fault from the end of one of GraphQL's messages, since it may be a key. */
export function withoutValue(message: string): string {
  return message
    .replace(/^(Syntax Error: .*?String) ".*/s, '$1.')
    .replace(/^(Expected value of type "[^"]+"), found (?!null\.).*/s, '$1.')
    .replace(/^((?:\w+|Enum "\w+") cannot represent [^:]*): .*/s, '$1.');
}
