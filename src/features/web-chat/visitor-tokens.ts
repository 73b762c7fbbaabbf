import { randomUUID, timingSafeEqual } from 'node:crypto';
import type { Cipher } from '../../platform/cipher.js';
import { refusal } from '../../platform/errors.js';

const BEARER = /^Bearer ([0-9a-f-]{36})\.([\w-]{43})$/i;

/** A visitor is an id that the gateway chose and signed for one channel. Nothing is stored until they write. */
export class VisitorTokens {
  constructor(private readonly cipher: Cipher) {}

  issue(channelId: string): string {
    const visitor = randomUUID();
    return `${visitor}.${this.sign(channelId, visitor)}`;
  }

  /** The visitor's id. */
  verify(channelId: string, authorization = ''): string {
    const [, visitor, signature] = BEARER.exec(authorization) ?? [];
    if (visitor && signature) {
      if (timingSafeEqual(Buffer.from(signature), Buffer.from(this.sign(channelId, visitor)))) return visitor;
    }
    throw refusal(
      'unauthorized',
      'no_visitor_token',
      "This needs a token of this chat. POST to the chat's /visitors for one.",
    );
  }

  private sign(channelId: string, visitor: string): string {
    return this.cipher.derive(`web-visitor:${channelId}:${visitor}`);
  }
}
