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
export function crowd(size, exchange) {
  return { size, next: () => exchange, idle: Array.from({ length: size }, () => ++lastChatId) };
}

export const DOCTORS = ['López', 'Ruiz', 'Vega', 'Soto'];
export const TURNS_A_BOOKING = 4;
/** Every half hour from 13:00, so that no hour can be read in two ways. */
const SLOTS_A_DAY = 14;

/** New customers who each book once, in Spanish. Each of the businesses gets its diary filled from the day after tomorrow. */
export function patients(size, businesses = 1) {
  const { idle } = crowd(size);
  const [first] = idle;
  const steps = new Map();
  const next = (chatId) => {
    const place = Math.floor((chatId - first) / businesses);
    const slot = Math.floor(place / DOCTORS.length);
    const day = new Date(Date.now() + (2 + Math.floor(slot / SLOTS_A_DAY)) * 86_400_000);
    const date = day.toLocaleDateString('es', { day: 'numeric', month: 'long', timeZone: 'UTC' });
    const time = `${13 + Math.floor((slot % SLOTS_A_DAY) / 2)}:${slot % 2 ? '30' : '00'}`;
    const step = steps.get(chatId) ?? 0;
    steps.set(chatId, step + 1);
    const [question, answer] = [
      ['hola, quería pedir un turno', /horarios están libres/],
      [`mejor el ${date} a las ${time} con ${DOCTORS[place % DOCTORS.length]}`, /nombre/],
      ['Ana Pérez', new RegExp(`Reservo el .*${time}`)],
      ['sí, dale', new RegExp(`${date} a las ${time} .* está confirmada`)],
    ][step];
    return { question, answer, turnsLeft: TURNS_A_BOOKING - 1 - step };
  };
  return { size, next, idle };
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
