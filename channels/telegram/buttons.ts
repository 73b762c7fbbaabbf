import type { InlineKeyboardMarkup } from 'grammy/types';
import { buttonId, readButtonId } from '../../src/sdk/buttons.js';
import type { InboundMessage } from '../../src/sdk/message.js';

/** Buttons of earlier releases, which are still in customers' chats, have their label after this, or a digest of it. */
const LITERAL = '=';

/** The inline keyboard of a reply's buttons. One goes in each row, because clients cut off labels that share one. */
export function keyboardFor(labels: string[], deliveryId: string): InlineKeyboardMarkup | undefined {
  const rows = labels
    .map((label, index) => ({ text: label.toWellFormed(), callback_data: buttonId({ deliveryId, index }) }))
    .filter(({ text }) => text.trim() !== '')
    .map((button) => [button]);
  return rows.length > 0 ? { inline_keyboard: rows } : undefined;
}

/**
 * Which button was pressed. A press brings its message's keyboard along, with the label, unless Telegram no
 * longer shows that message. Null for data that matches no button.
 */
export function readPress(
  data: string,
  keyboard: { text: string; callback_data?: string }[][] | undefined,
): Pick<InboundMessage, 'text' | 'button'> | null {
  const shown = keyboard?.flat().find((candidate) => candidate.callback_data === data);
  if (keyboard && !shown) return null;

  const button = readButtonId(data);
  const text = data.startsWith(LITERAL) ? data.slice(LITERAL.length) : (shown?.text ?? '');
  return text || button ? { text, button } : null;
}
