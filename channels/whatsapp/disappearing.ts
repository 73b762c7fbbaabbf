import type { WAMessage } from '@whiskeysockets/baileys';
import { contextOf } from './content.js';
import type { Baileys } from './library.js';

/** The seconds after which this message disappears, or 0. Undefined when its content is not shown to Turno. */
export function expirationOf(baileys: Baileys, { message }: WAMessage): number | undefined {
  const inner = baileys.normalizeMessageContent(message);
  return inner && (contextOf(inner)?.expiration ?? 0);
}

/** The chat's new timer in seconds, or 0 for off, when this is the notice that someone changed it. */
export function timerSetBy(baileys: Baileys, { message }: WAMessage): number | undefined {
  const notice = baileys.normalizeMessageContent(message)?.protocolMessage;
  const isSetting = notice?.type === baileys.proto.Message.ProtocolMessage.Type.EPHEMERAL_SETTING;
  return isSetting ? (notice.ephemeralExpiration ?? 0) : undefined;
}
