import { EventEmitter } from 'node:events';
import type { Coordination } from '../../platform/coordination.js';

export type ConversationEvent =
  /** Its transcript or its handoff is different now. Read it again. */
  | { type: 'changed' }
  /** A person has taken it, so a turn in flight stops. */
  | { type: 'taken' }
  /** All that the model has written so far of the answer to this message. Empty when it takes that back. */
  | { type: 'draft'; messageId: string; text: string };

/**
 * Live news of conversations, across processes. It can be lost, so followers also read by themselves now and
 * then. Turns announce only conversations that are on the web or with a person.
 */
export class ConversationEvents {
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly coordination: Coordination) {
    coordination.subscribe('conversation', (news) => {
      const id = news.slice(0, 36);
      if (this.events.listenerCount(id) > 0) this.events.emit(id, JSON.parse(news.slice(36)));
    });
  }

  announce(conversationId: string, event: ConversationEvent): void {
    this.coordination.publish('conversation', `${conversationId}${JSON.stringify(event)}`);
  }

  /** Returns what stops the following. */
  follow(conversationId: string, listener: (event: ConversationEvent) => void): () => void {
    this.events.on(conversationId, listener);
    return () => this.events.off(conversationId, listener);
  }
}
