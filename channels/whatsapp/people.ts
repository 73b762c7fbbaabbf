import type { WAMessageKey } from '@whiskeysockets/baileys';
import { ChannelError, type ChannelHost } from '../../src/sdk/channel.js';
import { problem } from '../../src/sdk/problem.js';
import type { Socket } from './service.js';
import { within } from './waiting.js';

const PERSON = /^(\d{5,20})(?::\d+)?@(s\.whatsapp\.net|lid)$/;
const LOOK_UP_MS = 2000;

/** A phone number as bare digits, as the Cloud API gives it, or `<digits>@lid`. Null for groups, statuses and the like. */
export function personId(jid: string | null | undefined): string | null {
  const [, digits, server] = PERSON.exec(jid ?? '') ?? [];
  if (!digits) return null;
  return server === 'lid' ? `${digits}@lid` : digits;
}

const isLid = (id: string): boolean => id.endsWith('@lid');
export const isPhone = (id: string): boolean => /^\d+$/.test(id);

/** WhatsApp's address for an id that `personId` gave. */
export function jidOf(id: string): string {
  return isLid(id) ? id : `${id}@s.whatsapp.net`;
}

/** The ids of the person on the other side of a chat, with the phone number first. */
export async function idsOf(id: string, key: WAMessageKey, socket: Socket): Promise<[string, ...string[]]> {
  // In the owner's messages the other form may be the owner's own.
  const given = key.fromMe ? null : personId(key.remoteJidAlt);
  const other = given && isLid(given) !== isLid(id) ? given : await otherForm(id, socket);
  if (!other) return [id];
  return isLid(id) ? [other, id] : [id, other];
}

async function otherForm(id: string, { signalRepository: { lidMapping } }: Socket): Promise<string | null> {
  // Only the way from a phone number to a LID can go over the network, and hold up other chats.
  const found = isLid(id)
    ? lidMapping.getPNForLID(id)
    : within(LOOK_UP_MS, lidMapping.getLIDForPN(jidOf(id)));
  return personId(await found.catch(() => null));
}

/** The address of someone who has not written since pairing. Null if only the Cloud API has an id for them. */
export async function knownJid(host: ChannelHost, chat: string): Promise<string | null> {
  const ids = await host.aliasesOf(chat);
  const id = ids.find(isLid) ?? ids.find(isPhone);
  return id ? jidOf(id) : null;
}

/**
 * The address to write first to. A send to a number that is not on WhatsApp would seem to work, and one as people
 * dial it may have another id there, so WhatsApp is asked. Throws a `ChannelError` if there is none.
 */
export async function firstJid(socket: Socket, host: ChannelHost, chat: string): Promise<string> {
  const jid = await knownJid(host, chat);
  if (!jid) {
    throw new ChannelError(
      'refused',
      'Only the Cloud API has an address for this person. They must write first.',
    );
  }
  if (isLid(jid)) return jid;

  const found = await socket.onWhatsApp(jid);
  if (!found) throw new ChannelError('unreachable', 'WhatsApp did not say whether it knows this number.');
  const id = personId(found.find(({ exists }) => exists)?.jid);
  if (!id) {
    throw new ChannelError(
      'refused',
      problem('not_on_whatsapp', 'The customer cannot be reached on WhatsApp.'),
    );
  }
  await host.identify([chat, id]);
  return jidOf(id);
}
