import { connect } from '../../channels/whatsapp-cloud/setup.js';
import { Refusal } from '../../fakes/telegram-refusal.js';
import { refusal } from '../../fakes/whatsapp-cloud-shapes.js';
import { chatIn, type Sent } from './evidence.js';
import type { FaultKind } from './plan.js';

/** A text, the content of a document, or the press of a button on a message. */
export type Content = { text: string } | { file: string } | { press: string; on: Sent };

/** One connected account of a service, as its customers meet it. */
export interface Line {
  /** The webhook request for a customer's message. */
  write(chat: number, content: Content, name?: string): { path: string; headers: object; body: string };
  /** From now on the service refuses what is sent to this chat. */
  block(chat: number): void;
}

interface Setting {
  world;
  client;
  agent;
  active: Set<FaultKind>;
  /** Called with each message that the service takes. */
  took(sent: Sent): void;
}

const JSON_BODY = { 'content-type': 'application/json' };
const stamp = (headers) => ({ at: Date.now(), pid: Number(headers['x-pid']) });

export async function telegramLine({ world, client, agent, active, took }: Setting): Promise<Line> {
  const bot = world.telegram.addBot();
  const call = bot.call.bind(bot);
  bot.call = async (method, params, hungUp, headers) => {
    bot.calls.length = 0;
    if (!/^send(Message|Document)$/.test(method)) return call(method, params, hungUp);
    if (active.has('telegram-429')) throw new Refusal(429, 'Too Many Requests', { retry_after: 1 });
    if (active.has('telegram-502')) throw new Refusal(502, 'Bad Gateway');
    const message = await call(method, params, hungUp);
    const { chat, message_id: id, text = message.caption ?? '' } = message;
    took({ chat: chat.id, id: String(id), text, file: params.document?.bytes.toString(), ...stamp(headers) });
    return message;
  };
  await client.connect(agent, bot);

  function update(chat, { text, file, press, on }, name) {
    const from = { id: chat, is_bot: false, first_name: name };
    if (text) return bot.text(chat, text, { from });
    if (file) {
      const document = {
        ...bot.files.add(Buffer.from(file)),
        file_name: 'note.txt',
        mime_type: 'text/plain',
      };
      return bot.message(chat, { from, document });
    }
    const message = bot.messages(chat).find(({ message_id }) => String(message_id) === on.id);
    return bot.press(chat, press, { on: message, from });
  }

  const headers = { ...JSON_BODY, 'x-telegram-bot-api-secret-token': bot.webhook.secret };
  const { pathname: path } = new URL(bot.webhook.url);
  return {
    write: (chat, content, name = 'Ana') => ({
      path,
      headers,
      body: JSON.stringify(update(chat, content, name)),
    }),
    block: (chat) => bot.block(chat),
  };
}

export async function cloudLine({ world, client, agent, active, took }: Setting): Promise<Line> {
  const number = world.meta.addNumber();
  const people = new Map();
  const blocked = new Set();
  const take = number.take.bind(number);
  number.take = async (request, headers) => {
    number.attempts.length = 0;
    if (request.status) return take(request);
    if (active.has('meta-429')) return refusal(130429, 'Rate limit hit');
    if (active.has('meta-503')) return refusal(131016, 'Service unavailable', 503);
    const chat = chatIn(request.to ?? request.recipient);
    if (blocked.has(chat)) return refusal(131026, 'Message undeliverable');
    const answer = await take(request);
    const id = answer.json.messages?.[0].id;
    const message = id && number.accepted.findLast((one) => one.id === id);
    if (message)
      took({ chat, id, text: message.text, file: message.file?.bytes.toString(), ...stamp(headers) });
    return answer;
  };
  await connect(client, agent, number);

  function change(chat, { text, file, press, on }, name) {
    const digits = String(chat).padStart(8, '0');
    if (!people.has(chat))
      people.set(chat, number.person({ name, phone: `346${digits}`, userId: `ES.100000000000${digits}` }));
    const person = people.get(chat);
    if (text) return number.text(person, text);
    if (file) {
      const document = {
        id: number.addFile(Buffer.from(file)),
        filename: 'note.txt',
        mime_type: 'text/plain',
      };
      return number.message(person, { type: 'document', document });
    }
    const message = number.sent(person).find(({ id }) => id === on.id);
    const index = message.choices.findIndex(({ title }) => title === press);
    return number.press(person, index, message);
  }

  const { pathname: path } = new URL(number.webhookUrl);
  return {
    write(chat, content, name = 'Ana') {
      const body = number.bodyOf(change(chat, content, name));
      return { path, headers: { ...JSON_BODY, 'x-hub-signature-256': number.signatureOf(body) }, body };
    },
    block: (chat) => blocked.add(chat),
  };
}
