/** Keeps hundreds of threads alive on `noise`, in sets that never repeat. */
export const COSTLY = '\\b.{1,900}\\d{3}\\b';

/** Words in an order that has no period, and no digits. */
export function noise(length, words = ['a', 'bc', 'de', 'fga', 'h'], seed = 1) {
  let text = '';
  for (let state = seed; text.length < length; state = (state * 48271) % 2147483647)
    text += `${words[state % words.length]} `;
  return text.slice(0, length);
}
