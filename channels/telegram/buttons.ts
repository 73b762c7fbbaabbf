import { createHash } from 'node:crypto';
import type { InlineKeyboardMarkup } from 'grammy/types';

const MAX_DATA_BYTES = 64;
const LITERAL = '=';
const HASHED = '#';

/** The inline keyboard of a reply's buttons. One goes in each row, because clients cut off labels that share one. */
export function keyboardFor(labels: string[]): InlineKeyboardMarkup | undefined {
  const rows = labels
    .filter((label) => label.trim() !== '')
    .map((label) => label.toWellFormed())
    .map((text) => [{ text, callback_data: dataFor(text) }]);
  return rows.length > 0 ? { inline_keyboard: rows } : undefined;
}

function dataFor(label: string): string {
  const literal = LITERAL + label;
  if (Buffer.byteLength(literal) <= MAX_DATA_BYTES) return literal;
  return HASHED + createHash('sha256').update(label).digest('base64url');
}

/**
 * A press brings its message's keyboard along, so any process can find a long label without storing it.
 * Null for data that matches no button, and for a long label whose message Telegram no longer shows.
 */
export function pressedLabel(
  data: string,
  keyboard: { text: string; callback_data?: string }[][] | undefined,
): string | null {
  const literal = data.startsWith(LITERAL) ? data.slice(LITERAL.length) : null;
  if (!keyboard) return literal;

  const button = keyboard.flat().find((candidate) => candidate.callback_data === data);
  return button ? (literal ?? button.text) : null;
}
