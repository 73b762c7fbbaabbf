// What every subject is sent, and what it must answer.

export const CHATS = 2000;
export const QUESTION = 'hola';

// No character here needs escaping in HTML or MarkdownV2, so it is the same in any parse mode.
export const ANSWER = 'Buenas, dime en qué te puedo ayudar';

export const BOT = { id: 7000000001, is_bot: true, first_name: 'Bench', username: 'bench_bot' };
export const BOT_TOKEN = `${BOT.id}:${'A'.repeat(35)}`;

/** The JSON of a private text message. `id` must never repeat, or it counts as a redelivery. */
export function update(id, chatId) {
  return JSON.stringify({
    update_id: id,
    message: {
      message_id: id,
      from: { id: chatId, is_bot: false, first_name: 'Ana', language_code: 'es' },
      chat: { id: chatId, type: 'private', first_name: 'Ana' },
      date: Math.floor(Date.now() / 1000),
      text: QUESTION,
    },
  });
}
