import type { AuthenticationState, UserFacingSocketConfig, WAVersion } from '@whiskeysockets/baileys';
import { ProxyHttpsAgent } from '../../src/sdk/proxy.js';
import type { Baileys } from './library.js';
import type { SentMessages } from './sent.js';

const nothing = (): void => {};

/** Baileys logs keys and what people write. */
const SILENT: NonNullable<UserFacingSocketConfig['logger']> = {
  level: 'silent',
  child: () => SILENT,
  trace: nothing,
  debug: nothing,
  info: nothing,
  warn: nothing,
  error: nothing,
};

export function socketConfig(
  { Browsers, proto }: Baileys,
  auth: AuthenticationState,
  sent: SentMessages,
  version: WAVersion | undefined,
): UserFacingSocketConfig {
  return {
    auth,
    ...(version && { version }),
    logger: SILENT,
    agent: new ProxyHttpsAgent(),
    fetchAgent: new ProxyHttpsAgent(),
    // Pairing by code is refused for a browser that WhatsApp does not know.
    browser: Browsers.ubuntu('Chrome'),
    // An online device silences the notifications on the owner's phone.
    markOnlineOnConnect: false,
    syncFullHistory: false,
    // Asked when the recipient could not decrypt a message. Whatever this gives is really sent.
    async getMessage({ id }) {
      const message = await sent.find(id ?? '').catch(() => undefined);
      if (message?.encoded) return proto.Message.decode(Buffer.from(message.encoded, 'base64'));
      if (!message?.text) return undefined;
      const { text, expiration } = message;
      return { extendedTextMessage: { text, ...(expiration && { contextInfo: { expiration } }) } };
    },
  };
}
