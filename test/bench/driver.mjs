import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { readMessages, writeJson } from './wire.mjs';
import { update } from './workload.mjs';

const STALL_MS = 30_000;
const SETTLE_MS = 500;
/** The most that Telegram opens to one webhook. */
const CONNECTIONS = 100;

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
  /** The ports of the subject's processes, if it has several. */
  ports;
  #lastUpdateId = 0;
  /** For each chat that awaits a reply, its text and what to call when it comes. */
  #awaiting = new Map();

  constructor(scope, name, telegram) {
    this.#scope = scope;
    this.#name = name;
    this.#telegram = telegram;
    telegram.onReply = (chatId, text) => this.#receive(chatId, text);
  }

  /** Ends after `turns`, or sooner once `until` settles. Returns the turns a second, and each turn's milliseconds. */
  async run(crowd, { turns = Number.POSITIVE_INFINITY, atOnce, until, pauseMs }) {
    const { signal } = this.#scope;
    signal.throwIfAborted();

    const latencies = [];
    const started = performance.now();
    let seconds;
    let unsent = turns;
    const stop = () => {
      unsent = 0;
    };
    until?.then(stop, stop);

    const stall = setTimeout(() => {
      this.#fail(`stalled for ${STALL_MS / 1000} s with ${this.#awaiting.size} messages unanswered`);
    }, STALL_MS);

    const webhooks = [...this.#telegram.webhooks.values()];
    const ports = this.ports ?? [webhooks[0].url.port];
    const lanes = Array.from({ length: Math.min(atOnce, CONNECTIONS) }, (_, index) =>
      this.#connect(ports[index % ports.length]),
    );
    const loop = async (_, index) => {
      while (unsent > 0 && crowd.idle.length > 0 && !signal.aborted) {
        unsent--;
        latencies.push(await this.#turn(crowd, lanes[index % lanes.length], webhooks));
        stall.refresh();
        if (pauseMs) await sleep(pauseMs);
      }
    };

    let onAbort;
    try {
      await new Promise((resolve, reject) => {
        onAbort = () => reject(signal.reason);
        signal.addEventListener('abort', onAbort);
        Promise.all(Array.from({ length: atOnce }, loop)).then(resolve, reject);
      });
      seconds = (performance.now() - started) / 1000;
    } finally {
      signal.removeEventListener('abort', onAbort);
      clearTimeout(stall);
      for (const lane of lanes) lane.close();
    }

    // Lets a repeated reply show, and keeps this subject's last writes out of the next one's round.
    await sleep(SETTLE_MS, undefined, { signal });

    return { rate: latencies.length / seconds, latencies };
  }

  /** Ends once the webhook is both acknowledged and answered. Only the answer is timed. */
  async #turn({ idle, next }, lane, webhooks) {
    const chatId = idle.shift();
    const { question, answer, turnsLeft } = next(chatId);
    const json = update(++this.#lastUpdateId, chatId, question);
    const replied = new Promise((resolve) => this.#awaiting.set(chatId, { answer, resolve }));

    const sentAt = performance.now();
    await lane.post(webhooks[chatId % webhooks.length], json);
    const repliedAt = await replied;

    // A customer with a script goes on at once, and leaves at its end. Any other asks again after the rest.
    if (turnsLeft === undefined) idle.push(chatId);
    else if (turnsLeft > 0) idle.unshift(chatId);
    return repliedAt - sentAt;
  }

  #receive(chatId, text) {
    const { answer, resolve } = this.#awaiting.get(chatId) ?? {};
    if (!resolve) return this.#fail(`sent a reply to chat ${chatId}, which awaited none`);
    if (answer.test ? !answer.test(text) : text !== answer)
      return this.#fail(`answered ${JSON.stringify(text)} in place of "${answer}"`);

    this.#awaiting.delete(chatId);
    resolve(performance.now());
  }

  /** A lane is one kept-alive connection to a process, with one request at a time. */
  #connect(port) {
    let socket;
    let acknowledge;

    const open = () => {
      const opened = connect({ host: '127.0.0.1', port, noDelay: true });
      opened.on('error', (error) => this.#fail(`broke a webhook connection (${error.code})`));
      readMessages(opened, (response, body) => {
        const status = response.slice(9, 12);
        if (status.startsWith('2')) acknowledge();
        else this.#fail(`refused a webhook with status ${status}: ${body.slice(0, 200)}`);
      });
      return opened;
    };

    const send = ({ url, secret }, json) =>
      new Promise((resolve) => {
        // A server may have closed the connection as idle while a slow reply was awaited.
        if (!socket?.writable) socket = open();
        acknowledge = resolve;
        const head = `POST ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\nX-Telegram-Bot-Api-Secret-Token: ${secret}`;
        writeJson(socket, head, json);
      });
    let free = Promise.resolve();

    return {
      post(webhook, json) {
        free = free.then(() => send(webhook, json));
        return free;
      },
      close: () => socket?.destroy(),
    };
  }

  #fail(what) {
    this.#scope.fail(new Error(`${this.#name} ${what}.`));
  }
}
