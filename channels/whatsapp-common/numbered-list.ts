import { oneLine } from './format.js';

/** Buttons as lines that count from 1, under a text that is already formatted. */
export function numberedList(text: string, buttons: string[]): string {
  const lines = buttons.map((label, index) => `${index + 1}. ${oneLine(label)}`);
  return [text, lines.join('\n')].filter(Boolean).join('\n\n');
}

/** The place in the list, from 0, that `2`, `2.`, `2)` or the keycap emoji picks. Null for any other text. */
export function typedIndex(text: string): number | null {
  const number = /^(\d{1,3})(?:[.)]|\ufe0f?\u20e3)?$/.exec(text.trim())?.[1];
  return number ? Number(number) - 1 : null;
}
