// What every subject is sent, and what it must answer.
// No character of an answer needs escaping in HTML or MarkdownV2, so it is the same in any parse mode.

export const RULE = { question: 'hola', answer: 'Buenas, dime en qué te puedo ayudar' };
export const MODEL = {
  question: 'Quería saber si abrís el sábado por la mañana',
  answer: 'Sí, el sábado abrimos de nueve a dos, y no hace falta pedir cita',
};
export const HISTORY_MESSAGES = 20;

export const BOT = { id: 7000000001, is_bot: true, first_name: 'Bench', username: 'bench_bot' };
export const BOT_TOKEN = `${BOT.id}:${'A'.repeat(35)}`;

let lastChatId = 100_000_000;

/** New customers who all ask one thing. Turno answers each 60 times a minute, so a crowd must be large enough. */
export function crowd(size, { question, answer }) {
  return { size, question, answer, idle: Array.from({ length: size }, () => ++lastChatId) };
}

/** The JSON of a private text message. `id` must never repeat, or it counts as a redelivery. */
export function update(id, chatId, text) {
  return JSON.stringify({
    update_id: id,
    message: {
      message_id: id,
      from: { id: chatId, is_bot: false, first_name: 'Ana', language_code: 'es' },
      chat: { id: chatId, type: 'private', first_name: 'Ana' },
      date: Math.floor(Date.now() / 1000),
      text,
    },
  });
}
