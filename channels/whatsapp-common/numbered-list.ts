import { typedIndex } from '../../src/sdk/in-words.js';

import { oneLine } from './format.js';
import type { Said } from './said.js';

/** Buttons as lines that count from 1, under a text that is already formatted. */
export function numberedList(text: string, buttons: string[]): string {
  const lines = buttons.flatMap((label, index) => (label.trim() ? `${index + 1}. ${oneLine(label)}` : []));
  return [text, lines.join('\n')].filter(Boolean).join('\n\n');
}

interface Offered {
  labels: string[];
  deliveryId?: string;
}

/** What a channel stores of the list that a chat was last sent. Null when there was none. */
export function listNote(labels: string[], deliveryId: string): string | null {
  return labels.length > 0 ? JSON.stringify({ labels, deliveryId } satisfies Offered) : null;
}

/** Whether a message is just a number. One that quotes a message is about that one, which the core looks up. */
export function isBareNumber({ text, pressedButton, attachments, quoted, edits }: Said): boolean {
  return !pressedButton && attachments.length === 0 && !quoted && !edits && typedIndex(text) !== null;
}

/** The message as a press, when it is a number on the list in this note. */
export function withChoice(said: Said, note: string | undefined): Said {
  if (!note || !isBareNumber(said)) return said;
  const stored: Offered | string[] = JSON.parse(note);
  // Earlier releases stored the labels alone.
  const { labels, deliveryId }: Offered = Array.isArray(stored) ? { labels: stored } : stored;
  const index = typedIndex(said.text) ?? -1;
  const text = labels[index];
  if (!text?.trim()) return said;
  return { ...said, text, pressedButton: true, button: deliveryId ? { deliveryId, index } : undefined };
}
