import type { Cause } from './channel.js';
import type { Problem } from './problem.js';

/** A problem, or a bare text, in the form that a channel's health and a send's result take it. */
export function causeOf(problem: string | Problem): Cause {
  return typeof problem === 'string' ? { reason: problem } : { reason: problem.message, problem };
}

/** Why a send stops when `mayLeave` turns false. */
export const OVERTAKEN = 'Another process has taken the conversation over.';
