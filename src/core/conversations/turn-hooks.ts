import type { BackAt } from '../../engine/handoff.js';
import type { About } from '../../engine/references.js';
import type { Languages } from '../../engine/texts.js';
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

/** A customer's message that is a keyword, and how things stand when it comes. */
export interface KeywordMessage {
  id: string;
  tenantId: string;
  contactId: string;
  text: string;
  about?: About;
  languages: Languages;
  /** A person has the conversation, or the agent waits for the answer to a question. */
  busy: boolean;
  /** The agent has a rule or an edge for these words. */
  agentAnswers: boolean;
}

export interface KeywordAnswer {
  text: string;
  /** False when the message says more, which the agent answers after this. */
  isAll: boolean;
}

/** Messages that a feature answers in the agent's place. */
export interface Keywords {
  /** Asked of every message, so it does no I/O. */
  has(text: string): boolean;
  /** What to answer, or null to leave it to the agent. It can be asked again for the same message. */
  answer(message: KeywordMessage): Promise<KeywordAnswer | null>;
}

/** How a feature takes part in every turn. */
export interface TurnHooks {
  keywords?: Keywords;
  /** What the model should know about this customer, or null. Called only when a model is asked. */
  background?(turn: TurnParties): Promise<string | null>;
  /** A job to write with the turn's commit, or null. */
  followUp?(turn: TurnParties): FollowUp | null;
  /** These two are asked only before a follow-up. The first gives the end of the quiet hours, if they hold now. */
  quietUntil?(tenantId: string, agentId: string): Promise<number | undefined>;
  hasOptedOut?(tenantId: string, contactId: string, lastTyped: string): Promise<boolean>;
  /** Null when someone answers at all times. Called only when a customer's turn hands off. */
  team?(turn: TurnParties): Promise<TeamPresence | null>;
}
