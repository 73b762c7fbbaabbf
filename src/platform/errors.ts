import { type Issue, issueAt, type Problem, problem, type Worded } from '../sdk/problem.js';

/** Every kind of error, with its status. */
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

/** An error that a caller may read. `code` is its kind, which sets the HTTP status, and `problem` is its exact cause. */
export class TurnoError extends Error {
  readonly problem: Omit<Problem, 'message'>;

  constructor(
    readonly code: ErrorCode,
    { message, ...cause }: Problem,
    readonly issues: Issue[] = [],
  ) {
    super(message);
    this.problem = cause;
  }

  /** What every surface shows of it. */
  toJSON(): Pick<TurnoError, 'code' | 'message' | 'problem' | 'issues'> {
    return { code: this.code, message: this.message, problem: this.problem, issues: this.issues };
  }
}

/** The usual way to make one: `refusal('conflict', 'name_taken', 'There already is a "{name}".', { name })`. */
export function refusal<Text extends string>(code: ErrorCode, ...worded: Worded<Text>): TurnoError {
  return new TurnoError(code, problem<Text>(...worded));
}

/** An `invalid_input` error with one issue. */
export function invalidField<Text extends string>(path: string, ...worded: Worded<Text>): TurnoError {
  return invalidInput([issueAt<Text>(path, ...worded)]);
}

/** Stops the start. The message is one line that says what to do. */
export class StartupError extends Error {}

/** Refuses an input for all of these issues. The message names the first five. */
export function invalidInput(issues: Issue[], code: ErrorCode = 'invalid_input'): TurnoError {
  const named = issues.slice(0, 5).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const rest = issues.length > named.length ? ` (and ${issues.length - named.length} more)` : '';
  return new TurnoError(
    code,
    { code: 'issues', params: { count: issues.length }, message: named.join('; ') + rest },
    issues,
  );
}

/** The error for a thing that does not exist. Another tenant's things get it too, so that their existence stays unknown. */
export function notFound(noun: string, name: string | number): TurnoError {
  const shown = String(name).slice(0, 100);
  const message = `There is no ${noun} ${JSON.stringify(shown)}.`;
  return new TurnoError('not_found', { code: 'not_found', params: { noun, name: shown }, message });
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `EADDRINUSE`, or PostgreSQL's SQLSTATE. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
