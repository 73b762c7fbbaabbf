import type { Problem } from '../sdk/problem.js';
import { storableJson } from '../sdk/storable.js';

/** A stored reason as a problem. An older process writes only the text, so a problem with another text is stale. */
export function storedProblem(reason?: string | null, problem?: Problem | null): Problem | null {
  if (!reason) return null;
  return problem?.message === reason ? problem : { code: 'unspecified', params: {}, message: reason };
}

/** The columns `error` and `problem` for a failure, or for none. Its texts may come from outside, so they are made storable. */
export function failureColumns(cause: Problem | null): { error: string | null; problem: Problem | null } {
  // Cleaning a value's texts keeps its shape.
  const problem = storableJson(cause) as Problem | null;
  return { error: problem?.message ?? null, problem };
}
