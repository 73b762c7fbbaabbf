import { createHash } from 'node:crypto';

/** What the channel keeps in its store. The store's keys are not encrypted, so they hold no phone number. */
export const NOTE = {
  /** The numbered list that a chat was last sent. The next reply ends it. */
  numbered: (chat: string): string => keyFor('numbered', chat),
  /** When Meta last said that a chat's 24-hour window had closed, in milliseconds. */
  closedAt: (chat: string): string => keyFor('closed', chat),
  /** The customer's last choice to stop or resume marketing messages, as JSON. */
  marketingChoice: (chat: string): string => keyFor('marketing', chat),
  /** When Meta last held a marketing message back from the customer, in milliseconds. */
  cappedAt: (chat: string): string => keyFor('capped', chat),
  /** The text of a reply has left, and its numbered list has not. */
  leadSent: (deliveryId: string): string => keyFor('lead', deliveryId),
  /** This message's failure has been reported. */
  reported: (messageId: string): string => keyFor('reported', messageId),
  /** Why Meta restricts the number. No call reveals that but a send, so it is kept until one works. */
  restriction: 'restriction',
  /** The number was last found unable to receive, so a send that works does not make the channel well. */
  cannotReceive: 'cannot-receive',
};

function keyFor(note: string, id: string): string {
  return `${note}:${createHash('sha256').update(id).digest('base64url')}`;
}
