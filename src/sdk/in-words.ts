/** What is no text, as the agent reads it on every channel: `Location: Reforma 1, 19.43, -99.13`. Empty with no details. */
export function labelled(
  label:
    | 'Location'
    | 'Contact'
    | 'Order'
    | 'Product'
    | 'Payment'
    | 'Form'
    | 'Poll'
    | 'Event'
    | 'Options'
    | 'Link',
  details: (string | number | null | undefined)[],
): string {
  const known = details.filter((detail) => detail || detail === 0);
  return known.length > 0 ? `${label}: ${known.join(', ')}` : '';
}

/** Those that are not empty, one on each line. */
export function lines(...texts: (string | null | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}

/** The place in a list, from 0, that `2`, `2.`, `2)` or the keycap emoji picks. Null for any other text. */
export function typedIndex(text: string): number | null {
  const number = /^(\d{1,3})(?:[.)]|\ufe0f?\u20e3)?$/.exec(text.trim())?.[1];
  return number ? Number(number) - 1 : null;
}
