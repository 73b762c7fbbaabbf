import type { TurnHooks } from '../core/conversations/turn-hooks.js';
import { awayReplies } from '../engine/handoff.js';
import type { Outcome } from '../engine/turn-types.js';
import type { TurnContext } from './turn-ports.js';

/**
 * Gives the minutes for which a turn that hands off silences the agent, which never reach past the team's hours.
 * Outside them it is none, and the outcome's replies are changed to say when someone will answer.
 */
export async function fitHandoffToHours(
  hooks: TurnHooks[],
  { turn, parties, retry }: TurnContext,
  outcome: Outcome,
): Promise<number> {
  const hook = parties.audience === 'customer' ? hooks.find(({ team }) => team) : undefined;
  const team = await retry(async () => hook?.team?.(parties));
  if (team?.minutesLeft === 0) outcome.replies = awayReplies(turn, outcome.replies, team.back);
  return Math.min(parties.config.handoff_timeout_minutes, team?.minutesLeft ?? Infinity);
}
