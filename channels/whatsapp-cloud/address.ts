import type { ChannelHost } from '../../src/sdk/channel.js';

export const PHONE = /^\d{5,20}$/;
/** Meta's business-scoped user id, which is all that a person with a username may show. */
export const USER_ID = /^[A-Z]{2}\.[\w.]{1,140}$/;

/** A message's recipient in Meta's parameters: a phone number, or a user id. */
export type Address = { to: string } | { recipient: string };

/** The chat of the person with these ids, or null for no id. The phone goes first, since the other WhatsApp channel uses it too. */
export async function chatOf(host: ChannelHost, phone?: string, userId?: string): Promise<string | null> {
  const [first, ...rest] = [phone, userId].filter((id) => id !== undefined);
  return first ? host.identify([first, ...rest]) : null;
}

/** The chat of a person who has written to this number. Unlike `chatOf`, it stores nothing about a stranger. */
export async function knownChat(host: ChannelHost, phone?: string, userId?: string): Promise<string | null> {
  for (const id of [phone, userId]) {
    for (const alias of id ? await host.aliasesOf(id) : []) if (await host.lastHeardFrom(alias)) return alias;
  }
  return null;
}

/** Where to send a chat's replies. Null for a person whom only the other WhatsApp channel can address. */
export async function addressOf(host: ChannelHost, chat: string): Promise<Address | null> {
  const ids = PHONE.test(chat) ? [chat] : await host.aliasesOf(chat);
  const to = ids.find((id) => PHONE.test(id));
  if (to) return { to };

  const recipient = ids.find((id) => USER_ID.test(id));
  return recipient ? { recipient } : null;
}

/** An Argentine or Mexican number as a test number's list of recipients holds it. Null for any other. */
export function withoutMobileDigit(address: Address): Address | null {
  if (!('to' in address) || !/^(549|521)\d{10}$/.test(address.to)) return null;
  return { to: address.to.slice(0, 2) + address.to.slice(3) };
}
