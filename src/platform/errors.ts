export const HTTP_STATUS = {
  invalid_input: 400,
  invalid_flow: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  version_conflict: 409,
  agent_inactive: 409,
  checks_failed: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  session_busy: 503,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

export interface Issue {
  path: string;
  message: string;
}

/** An error that a caller may read. Every surface shows the same code and issues. */
export class TurnoError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly issues: Issue[] = [],
  ) {
    super(message);
  }
}

/** Stops the start. The message is one line that says what to do. */
export class StartupError extends Error {}

export function invalidInput(issues: Issue[], code: ErrorCode = 'invalid_input'): TurnoError {
  const named = issues.slice(0, 5).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const rest = issues.length > named.length ? ` (and ${issues.length - named.length} more)` : '';
  return new TurnoError(code, named.join('; ') + rest, issues);
}

/** Another tenant's things get this answer too, so that their existence stays unknown. */
export function notFound(noun: string, name: string | number): TurnoError {
  return new TurnoError('not_found', `There is no ${noun} ${JSON.stringify(String(name).slice(0, 100))}.`);
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `EADDRINUSE`, or PostgreSQL's SQLSTATE. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
