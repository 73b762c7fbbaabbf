import type { ButtonPress } from './message.js';

/** What a button carries, so that a press names its reply and its place there. It fits Telegram's 64 bytes. */
export function buttonId({ deliveryId, index }: ButtonPress): string {
  return `@${index}:${deliveryId}`;
}

/** Reads an id that `buttonId` made. Undefined for any other. */
export function readButtonId(id: string): ButtonPress | undefined {
  const [, index, deliveryId] = /^@(\d{1,3}):([!-~]{1,56})$/.exec(id) ?? [];
  return deliveryId ? { deliveryId, index: Number(index) } : undefined;
}
