import { type Problem, problem } from '../sdk/problem.js';
import { MatchBudget } from './budget.js';
import type { Timeout } from './flow/compile.js';
import { timeoutKey } from './flow/timeouts.js';
import { walkFlow } from './flow/walk.js';
import { settleProposal } from './guards/proposals.js';
import { SILENCE_NOTE } from './history.js';
import { hasFiles, settleFiles } from './reply-files.js';
import { endedEarly, failedToolNode } from './turn.js';
import type { Outcome, Ports, Turn } from './turn-types.js';

/** A timeout edge whose time has come. */
export interface DueTimeout extends Timeout {
  /** The number of the customer's last message. */
  seq: number;
  /** Why the customer must not be written to. The edge then counts as taken, and the flow stays where it is. */
  obstacle?: Problem;
}

/** A turn that silence starts. It goes along the edge, with no rule and no fallback. The caller sets `turn.timeout`. */
export async function runFollowUp(turn: Turn, ports: Ports, due: DueTimeout): Promise<Outcome> {
  const { flow, trace } = turn;
  const { node, seq, minutes, obstacle } = due;
  const earlier = flow.silence?.seq === seq ? flow.silence : { seq, taken: [] };
  const silence = { ...earlier, from: node, taken: [...earlier.taken, timeoutKey(due)] };
  flow.silence = silence;
  const { message: reason, ...code } = problem(
    'timed_out',
    'the customer was silent here for {minutes} min',
    { minutes },
  );
  trace.note({ type: 'node', node, reason, problem: code });
  if (obstacle) {
    const { message, ...cause } = obstacle;
    trace.note({ type: 'warning', node, message, problem: cause });
    return { path: 'flow', status: 'success', replies: [] };
  }

  turn.message.text = SILENCE_NOTE;
  // A later yes would answer the follow-up.
  delete flow.proposal;
  const outcome = await follow(turn, ports);
  settleProposal(turn, outcome.replies);
  if (hasFiles(turn, outcome.replies)) outcome.replies = await settleFiles(turn, ports, outcome.replies);
  return outcome;
}

async function follow(turn: Turn, ports: Ports): Promise<Outcome> {
  const { agent, trace } = turn;
  try {
    if (agent.flow) await walkFlow(agent.flow, turn, ports, new MatchBudget('', ports));
    return { path: trace.path, status: 'success', replies: turn.replies, reason: failedToolNode(turn) };
  } catch (error) {
    return endedEarly(turn, error);
  }
}
