import type { OwnerMessage, Receipt } from '../../sdk/channel.js';
import type { ExternalType, InboundMessage } from '../../sdk/message.js';

/** The channel that something came by. */
export interface Origin {
  tenantId: string;
  agentId: string;
  channelId: string;
  externalType: ExternalType;
  /** Dedupe keys are unique for an account, and hold when it is connected again. */
  account: string;
}

/** The turn path, as channels see it. */
export interface ChannelInbox {
  fromChannel(origin: Origin, messages: InboundMessage[]): Promise<void>;
  moveChat(origin: Origin, from: string, to: string): Promise<void>;
  lastHeardFrom(origin: Origin, chat: string): Promise<Date | null>;
  deliveryFailed(origin: Origin, deliveryId: string, reason: string): Promise<void>;
  receipts(origin: Origin, receipts: Receipt[]): Promise<void>;
}

/** How a feature learns that the business answered a chat from its own phone. */
export interface OwnerReplies {
  ownerReplied(origin: Origin, message: OwnerMessage): Promise<void>;
}

/** How a feature learns of a customer's choice about offers that no turn sees. */
export interface MarketingChoices {
  /** They used their service's own switch. */
  marketingChosen(origin: Origin, chat: string, choice: { stopped: boolean }): Promise<void>;
  /** A message of theirs was throttled, whatever it says. It is told before the acknowledgement, and may be told again. */
  passedOver(
    origin: Origin,
    chat: string,
    message: { id: string; contactId: string; text: string },
  ): Promise<void>;
}
