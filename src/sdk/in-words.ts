/** What is no text, as the agent reads it on every channel: `Location: Reforma 1, 19.43, -99.13`. Empty with no details. */
export function labelled(
  label: 'Location' | 'Contact' | 'Order',
  details: (string | number | null | undefined)[],
): string {
  const known = details.filter((detail) => detail || detail === 0);
  return known.length > 0 ? `${label}: ${known.join(', ')}` : '';
}
