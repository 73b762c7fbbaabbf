import type { BackAt } from '../../engine/handoff.js';
import type { AgentConfig } from '../agents/agent-input.js';
import type { Audience } from './entities.js';

/** Who a turn is between, and where. */
export interface TurnParties {
  tenantId: string;
  agentId: string;
  contactId: string;
  conversationId: string;
  sessionId: string;
  audience: Audience;
  config: AgentConfig;
}

/** A job that a turn schedules, or moves on. */
export interface FollowUp {
  kind: string;
  key: string;
  delayMs: number;
}

/** Whether the team is there to answer. */
export interface TeamPresence {
  /** Until its hours end. 0 while it is away. */
  minutesLeft: number;
  /** Left out when that is not known. */
  back?: BackAt;
}

/** How a feature takes part in every turn. */
export interface TurnHooks {
  /** What the model should know about this customer, or null. Called only when a model is asked. */
  background?(turn: TurnParties): Promise<string | null>;
  /** A job to write with the turn's commit, or null. */
  followUp?(turn: TurnParties): FollowUp | null;
  /** Null when someone answers at all times. Called only when a customer's turn hands off. */
  team?(turn: TurnParties): Promise<TeamPresence | null>;
}
