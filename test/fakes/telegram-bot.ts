import { randomBytes, randomInt } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { FakeFiles } from './telegram-files.js';
import { badRequest, Refusal } from './telegram-refusal.js';
import { checkContent } from './telegram-uploads.js';

// Random, so that bots of different test files can share a database.
let lastBotId = randomInt(1e9, 8e9);

export class FakeBot {
  readonly id = ++lastBotId;
  readonly username = `test_${this.id}_bot`;
  readonly token = `${this.id}:${randomBytes(26).toString('base64url')}`;
  readonly user = { id: this.id, is_bot: true, first_name: 'Test bot', username: this.username };
  /** Every call made with this bot's token. `status` is undefined until it is answered. */
  readonly calls: { method: string; params; status?: number }[] = [];
  readonly files = new FakeFiles();
  webhook: { url: string; secret: string } | null = null;
  /** Set it to imitate the random restart of ids after a quiet week. */
  nextUpdateId = randomInt(1e6, 1e8);

  #chats = new Map();
  #queue = [];
  #deliveringTo = new Set();
  #allowedUpdates: string[] = [];
  #failures = [];
  #poller = new EventEmitter();
  #lastError = {};
  #revoked = false;
  #stopped = false;

  /** Updates that no 2xx and no offset has confirmed yet. */
  get pending() {
    return this.#queue.length;
  }

  /** Marks commands and mentions as Telegram does. */
  text(chatId: number, text: string, fields = {}) {
    return this.message(chatId, { text, entities: entitiesIn(text), ...fields });
  }

  /** A group's message is by user 1000, unless `fields.from` says otherwise. */
  message(chatId: number, fields) {
    this.knows(chatId);
    if (fields.is_topic_message) this.#chat(chatId).topics.add(fields.message_thread_id);
    const message = this.#newMessage(chatId, {
      from: customerIn(chatId),
      caption_entities: entitiesIn(fields.caption ?? ''),
      ...fields,
    });
    return { update_id: this.nextUpdateId++, message };
  }

  /** These people have started the bot. It can write to no one else. */
  knows(...chatIds: number[]) {
    for (const chatId of chatIds) this.#chat(chatId).started = true;
  }

  edit({ message }, text: string) {
    const edited = { ...message, text, entities: entitiesIn(text), edit_date: message.date + 1 };
    return { update_id: this.nextUpdateId++, edited_message: edited };
  }

  /** The bot's messages to a chat, as an update would quote them. */
  messages(chatId: number) {
    return [...this.#chat(chatId).messages];
  }

  /** Presses a button of the last message, or of `fields.on`. */
  press(chatId: number, label: string, { on: message = this.messages(chatId).at(-1), ...fields } = {}) {
    const button = message?.reply_markup?.inline_keyboard.flat().find(({ text }) => text === label);
    if (!button) throw new Error(`The last message to chat ${chatId} has no button "${label}"`);

    const id = String(randomInt(2 ** 47));
    const query = { id, from: customerIn(chatId), chat_instance: '1', message, data: button.callback_data };
    return { update_id: this.nextUpdateId++, callback_query: { ...query, ...fields } };
  }

  deliver(update) {
    const allowed = this.#allowedUpdates;
    if (allowed.length > 0 && !allowed.some((kind) => kind in update)) return;
    this.#queue.push(update);
    this.#poller.emit('wake');
    void this.#pushTo(laneOf(update));
  }

  /** One webhook request. The status is 0 if nothing answers, or if the address is not on this machine. */
  async post(update, baseUrl?: string): Promise<number> {
    if (!this.webhook) throw new Error('The bot has no webhook');
    const { url, secret } = this.webhook;
    const target = baseUrl ? new URL(new URL(url).pathname + new URL(url).search, baseUrl) : new URL(url);
    if (!isLocal(target)) return 0;

    try {
      const response = await fetch(target, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(secret && { 'x-telegram-bot-api-secret-token': secret }),
        },
        body: JSON.stringify(update),
        redirect: 'manual',
        signal: AbortSignal.timeout(60_000),
      });
      await response.arrayBuffer();
      return response.status;
    } catch {
      return 0;
    }
  }

  sent(
    chatId: number,
  ): { text: string; html: string; buttons: string[]; threadId?: number; file?; location? }[] {
    return [...this.#chat(chatId).sent];
  }

  failNext(method: string, error, { chatId, times = 1 }: { chatId?: number; times?: number } = {}) {
    this.#failures.push({ method, error, chatId, times });
  }

  block(chatId: number) {
    this.knows(chatId);
    this.#chat(chatId).blocked = true;
  }

  revoke() {
    this.#revoked = true;
    this.#poller.emit('wake', new Refusal(401, 'Unauthorized'));
  }

  /** Sends to the old id fail from now on. Returns the two service updates, without delivering them. */
  migrate(oldChatId: number, newChatId: number) {
    this.#chat(oldChatId).movedTo = newChatId;
    return [
      this.message(oldChatId, { migrate_to_chat_id: newChatId }),
      this.message(newChatId, { migrate_from_chat_id: oldChatId }),
    ];
  }

  stop() {
    this.#stopped = true;
  }

  async call(method: string, params, hungUp: AbortSignal) {
    const call = { method, params, status: undefined };
    this.calls.push(call);
    try {
      if (this.#revoked) throw new Refusal(401, 'Unauthorized');
      this.#failIfPlanned(method, params);
      const result = await this.#answer(method, params, hungUp);
      call.status = 200;
      return result;
    } catch (error) {
      call.status = error.code;
      throw error;
    }
  }

  #failIfPlanned(method, params) {
    const plan = this.#failures.find(
      ({ method: name, times, chatId }) =>
        name === method && times > 0 && (chatId === undefined || Number(chatId) === Number(params.chat_id)),
    );
    if (!plan) return;
    plan.times--;
    throw new Refusal(plan.error.error_code, plan.error.description, plan.error.parameters);
  }

  #answer(method, params, hungUp) {
    switch (method) {
      case 'getMe':
        return this.user;
      case 'getWebhookInfo':
        return { url: this.webhook?.url ?? '', pending_update_count: this.pending, ...this.#lastError };
      case 'setWebhook':
        return this.#setWebhook(params);
      case 'deleteWebhook':
        return this.#setWebhook({ ...params, url: '' });
      case 'getUpdates':
        return this.#getUpdates(params, hungUp);
      case 'sendMessage':
      case 'sendPhoto':
      case 'sendDocument':
      case 'sendLocation':
      case 'sendVenue':
        return this.#send(method, params);
      case 'getFile':
        return this.files.describe(params.file_id);
      case 'sendChatAction':
        return Boolean(this.#reachableChat(params));
      case 'answerCallbackQuery':
        if (!params.callback_query_id) throw badRequest('query is too old or query ID is invalid');
        return true;
      default:
        throw new Refusal(404, 'Not Found');
    }
  }

  #setWebhook({ url, secret_token: secret, allowed_updates: allowed, drop_pending_updates: drop }) {
    if (url) checkWebhook(url, secret);
    if (drop) this.#queue = [];
    this.#allowedUpdates = allowed ?? this.#allowedUpdates;
    this.webhook = url ? { url, secret } : null;

    if (url) this.#poller.emit('wake', new Refusal(409, 'Conflict: terminated by setWebhook request'));
    for (const update of this.#queue) void this.#pushTo(laneOf(update));
    return true;
  }

  async #pushTo(lane: string) {
    if (this.#deliveringTo.has(lane)) return;
    this.#deliveringTo.add(lane);
    for (let delay = 0; this.webhook && !this.#stopped; ) {
      const update = this.#queue.find((queued) => laneOf(queued) === lane);
      if (!update) break;

      const status = await this.post(update);
      if (status >= 200 && status < 300) {
        const index = this.#queue.indexOf(update);
        if (index >= 0) this.#queue.splice(index, 1);
        delay = 0;
      } else {
        this.#lastError = {
          last_error_date: Math.floor(Date.now() / 1000),
          last_error_message: status ? `Wrong response from the webhook: ${status}` : 'Connection refused',
        };
        await sleep(delay);
        delay = Math.min(delay * 2 + 10, 250);
      }
    }
    this.#deliveringTo.delete(lane);
  }

  async #getUpdates({ offset = 0, limit = 100, timeout = 0, allowed_updates: allowed }, hungUp) {
    if (this.webhook) throw new Refusal(409, "Conflict: can't use getUpdates method while webhook is active");
    this.#poller.emit('wake', new Refusal(409, 'Conflict: terminated by other getUpdates request'));
    this.#allowedUpdates = allowed ?? this.#allowedUpdates;
    this.#queue = this.#queue.filter((update) => update.update_id >= offset);

    if (this.#queue.length === 0 && timeout > 0) {
      const timer = setTimeout(() => this.#poller.emit('wake'), timeout * 1000);
      const [refusal] = await once(this.#poller, 'wake', { signal: hungUp }).catch(() => []);
      clearTimeout(timer);
      if (refusal) throw refusal;
    }
    return this.#queue.filter((update) => update.update_id >= offset).slice(0, Math.min(limit, 100));
  }

  #send(method, params) {
    const { reply_markup, message_thread_id: threadId } = params;
    const chat = this.#reachableChat(params);
    const content = checkContent(method, params);
    const buttons = (reply_markup?.inline_keyboard ?? []).flat().map(checkButton);

    chat.sent.push({ ...content, buttons, threadId });
    const topic = threadId && { is_topic_message: true, message_thread_id: threadId };
    const words = { [content.file ? 'caption' : 'text']: content.text || undefined };
    chat.messages.push(
      this.#newMessage(Number(params.chat_id), { from: this.user, ...words, reply_markup, ...topic }),
    );
    return chat.messages.at(-1);
  }

  #reachableChat({ chat_id: chatId, message_thread_id: threadId }) {
    if (!Number(chatId)) throw badRequest('chat not found');
    const chat = this.#chat(chatId);
    if (chat.movedTo) {
      throw badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: chat.movedTo });
    }
    if (chatId > 0 && !chat.started)
      throw new Refusal(403, "Forbidden: bot can't initiate conversation with a user");
    if (chat.blocked) {
      const why = chatId > 0 ? 'blocked by the user' : 'kicked from the supergroup chat';
      throw new Refusal(403, `Forbidden: bot was ${why}`);
    }
    if (threadId !== undefined && (threadId === 1 || !chat.topics.has(threadId))) {
      throw badRequest('message thread not found');
    }
    return chat;
  }

  #chat(chatId) {
    const id = Number(chatId);
    if (!this.#chats.has(id))
      this.#chats.set(id, { sent: [], messages: [], topics: new Set(), lastMessageId: 0 });
    return this.#chats.get(id);
  }

  #newMessage(id: number, fields) {
    const chat = id > 0 ? { id, type: 'private' } : { id, type: 'supergroup', title: 'Test group' };
    return {
      message_id: ++this.#chat(id).lastMessageId,
      date: Math.floor(Date.now() / 1000),
      chat,
      ...fields,
    };
  }
}

function customerIn(chatId: number) {
  return { id: chatId > 0 ? chatId : 1000, is_bot: false, first_name: 'Ana' };
}

/** Each chat's messages are delivered one at a time. Presses have a queue of their own for each user. */
function laneOf(update): string {
  if (update.callback_query) return `user ${update.callback_query.from?.id}`;
  return `chat ${(update.message ?? update.edited_message ?? update.my_chat_member)?.chat?.id}`;
}

function entitiesIn(text: string) {
  const entities = [...text.matchAll(/(?<![\w/])(?:\/\w+(?:@\w+)?|@\w+)/g)].map(({ 0: found, index }) => ({
    type: found.startsWith('/') ? 'bot_command' : 'mention',
    offset: index,
    length: found.length,
  }));
  return entities.length > 0 ? entities : undefined;
}

function isLocal(url: URL) {
  return url.hostname === '127.0.0.1' || url.hostname === 'localhost';
}

/** Telegram's rules, except that a gateway on this machine may use plain HTTP and any port. */
function checkWebhook(address: string, secret?: string) {
  if (secret !== undefined && !/^[\w-]{1,256}$/.test(secret)) {
    throw badRequest('secret token contains unallowed characters');
  }
  if (!URL.canParse(address)) throw badRequest('invalid webhook URL specified');
  const url = new URL(address);
  if (isLocal(url)) return;
  if (url.protocol !== 'https:') throw badRequest('bad webhook: An HTTPS URL must be provided for webhook');
  if (!['', '80', '88', '8443'].includes(url.port)) {
    throw badRequest('bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443');
  }
}

function checkButton({ text, callback_data: data = '' }): string {
  if (!text?.trim()) throw badRequest('text buttons are unallowed in the inline keyboard');
  if (data === '' || Buffer.byteLength(data) > 64) throw badRequest('BUTTON_DATA_INVALID');
  return text;
}
