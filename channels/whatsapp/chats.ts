/** Where the person last wrote from, which is where WhatsApp expects the answer. */
export const addressKey = (chat: string): string => `address:${chat}`;

/** The labels that the last reply offered, as JSON. */
export const buttonsKey = (chat: string): string => `buttons:${chat}`;

/** The label behind `2`, `2.`, `2)` or the keycap emoji. */
export function chosenLabel(text: string, offered: string | undefined): string | undefined {
  const number = /^(\d{1,3})(?:[.)]|\ufe0f?\u20e3)?$/.exec(text.trim())?.[1];
  if (!number || !offered) return undefined;
  const labels: string[] = JSON.parse(offered);
  return labels[Number(number) - 1];
}
