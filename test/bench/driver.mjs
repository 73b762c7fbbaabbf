import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { readMessages, writeJson } from './wire.mjs';
import { ANSWER, CHATS, update } from './workload.mjs';

const FIRST_CHAT_ID = 100_000_001;
const STALL_MS = 15_000;
const SETTLE_MS = 500;

/**
 * Plays the customers of one subject in a closed loop, and checks every reply.
 *
 * A chat has one message in flight at most, so a reply belongs to that message. A repeat that passes
 * for the next message's reply leaves the true one with no message, and is caught then.
 */
export class Driver {
  #scope;
  #name;
  #telegram;
  #lastUpdateId = 0;
  #idleChats = Array.from({ length: CHATS }, (_, index) => FIRST_CHAT_ID + index);
  /** For each chat that awaits a reply, what to call when it comes. */
  #awaiting = new Map();

  constructor(scope, name, telegram) {
    this.#scope = scope;
    this.#name = name;
    this.#telegram = telegram;
    telegram.onReply = (chatId, text) => this.#receive(chatId, text);
  }

  /** Returns the turns a second, each turn's milliseconds, and the count of Bot API calls. */
  async run(turns, concurrency) {
    const { signal } = this.#scope;
    signal.throwIfAborted();

    const callsBefore = this.#telegram.calls;
    const latencies = [];
    const started = performance.now();
    let seconds;
    let unsent = turns;

    const stall = setTimeout(() => {
      const unanswered = this.#awaiting.size;
      this.#fail(
        `stalled for ${STALL_MS / 1000} s with ${unanswered} of ${turns - unsent} messages unanswered`,
      );
    }, STALL_MS);

    const lanes = Array.from({ length: concurrency }, () => this.#connect());
    const loop = async (lane) => {
      while (unsent > 0 && !signal.aborted) {
        unsent--;
        latencies.push(await this.#turn(lane));
        stall.refresh();
      }
    };

    let onAbort;
    try {
      await new Promise((resolve, reject) => {
        onAbort = () => reject(signal.reason);
        signal.addEventListener('abort', onAbort);
        Promise.all(lanes.map(loop)).then(resolve, reject);
      });
      seconds = (performance.now() - started) / 1000;
    } finally {
      signal.removeEventListener('abort', onAbort);
      clearTimeout(stall);
      for (const lane of lanes) lane.close();
    }

    // Lets a repeated reply show, and keeps this subject's last writes out of the next one's round.
    await sleep(SETTLE_MS, undefined, { signal });

    return { rate: turns / seconds, latencies, calls: this.#telegram.calls - callsBefore };
  }

  /** Ends once the webhook is both acknowledged and answered. Only the answer is timed. */
  async #turn(lane) {
    const chatId = this.#idleChats.shift();
    const json = update(++this.#lastUpdateId, chatId);
    const replied = new Promise((resolve) => this.#awaiting.set(chatId, resolve));

    const sentAt = performance.now();
    await lane.post(json);
    const repliedAt = await replied;

    this.#idleChats.push(chatId);
    return repliedAt - sentAt;
  }

  #receive(chatId, text) {
    const resolve = this.#awaiting.get(chatId);
    if (!resolve) return this.#fail(`sent a reply to chat ${chatId}, which awaited none`);
    if (text !== ANSWER) return this.#fail(`answered ${JSON.stringify(text)} in place of "${ANSWER}"`);

    this.#awaiting.delete(chatId);
    resolve(performance.now());
  }

  /** A lane is one kept-alive connection to the webhook, with one request at a time. */
  #connect() {
    const { url, secret } = this.#telegram.webhook;
    const head = [
      `POST ${url.pathname}${url.search} HTTP/1.1`,
      `Host: ${url.host}`,
      `X-Telegram-Bot-Api-Secret-Token: ${secret}`,
    ].join('\r\n');

    let socket;
    let acknowledge;

    const open = () => {
      const opened = connect({ host: url.hostname, port: url.port, noDelay: true });
      opened.on('error', (error) => this.#fail(`broke a webhook connection (${error.code})`));
      readMessages(opened, (response, body) => {
        const status = response.slice(9, 12);
        if (status.startsWith('2')) acknowledge();
        else this.#fail(`refused a webhook with status ${status}: ${body.slice(0, 200)}`);
      });
      return opened;
    };

    return {
      post: (json) =>
        new Promise((resolve) => {
          // A server may have closed the connection as idle while a slow reply was awaited.
          if (!socket?.writable) socket = open();
          acknowledge = resolve;
          writeJson(socket, head, json);
        }),
      close: () => socket?.destroy(),
    };
  }

  #fail(what) {
    this.#scope.fail(new Error(`${this.#name} ${what}.`));
  }
}
