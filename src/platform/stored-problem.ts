import type { Problem } from '../sdk/problem.js';
import { storableText } from '../sdk/storable.js';

/** A stored reason as a problem. An older process writes only the text, so a problem with another text is stale. */
export function storedProblem(reason?: string | null, problem?: Problem | null): Problem | null {
  if (!reason) return null;
  return problem?.message === reason ? problem : { code: 'unspecified', params: {}, message: reason };
}

/** The columns `error` and `problem` for a failure, or for none. Its texts may come from outside, so they are made storable. */
export function failureColumns(cause: Problem | null): { error: string | null; problem: Problem | null } {
  const problem: Problem | null = JSON.parse(
    JSON.stringify(cause, (_key, value) => (typeof value === 'string' ? storableText(value) : value)),
  );
  return { error: problem?.message ?? null, problem };
}
