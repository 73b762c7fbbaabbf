import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, inject, onTestFinished, vi } from 'vitest';
import { startProvider } from '../fakes/openai.js';
import { startTelegram } from '../fakes/telegram.js';
import { startWhatsAppCloud } from '../fakes/whatsapp-cloud.js';
import { Client } from './client.js';
import { createDatabase, dataFolder, freePort, scratchFolder, startRedis, USUAL_STORAGE } from './storage.js';

export const ROOT_TOKEN = 'root-token-of-the-tests';
export const MAIN = fileURLToPath(new URL('../../dist/src/main.js', import.meta.url));
const BUNDLED_MAIN = fileURLToPath(new URL('./bundled-main.mjs', import.meta.url));
/** Loaded first, so that no process of a test can open a real connection to WhatsApp. The bundle has it too. */
const FAKE_WHATSAPP = new URL('../fakes/baileys-socket.mjs', import.meta.url).href;

/** Waits until the check stops throwing, and gives its result. */
export const eventually = (check, timeout = 30_000) => vi.waitFor(check, { timeout, interval: 25 });

/** One real process of Turno. */
export class Gateway {
  url;
  output = '';
  child;
  exited;
  private calls = 0;

  constructor(
    readonly env,
    readonly options = {},
  ) {}

  /**
   * With `cli` it is `turno` with those arguments; otherwise a gateway that tests can probe. Both run from a bundle of
   * dist/, which starts sooner. With `shipped`, `turno` runs from dist/ itself.
   */
  launch() {
    const {
      cli,
      shipped = process.env.TEST_ENTRY === 'shipped',
      cwd = scratchFolder(),
      ...options
    } = this.options;
    const settings = { env: { PATH: process.env.PATH, ...this.env }, cwd, silent: true, execArgv: [] };
    const args = cli ? ['cli', ...cli] : ['probed', JSON.stringify(options)];
    this.child =
      cli && shipped
        ? fork(MAIN, cli, { ...settings, execArgv: ['--import', FAKE_WHATSAPP] })
        : fork(BUNDLED_MAIN, [inject('bundle'), ...args], settings);
    this.child.setMaxListeners(0);
    this.exited = once(this.child, 'close').then(([code]) => code);
    this.output = '';
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text;
      });
    }
    return this;
  }

  async start() {
    this.launch();
    this.url = await Promise.race([
      new Promise((resolve) => {
        this.child.stdout.on('data', () => {
          const url = /running at (http:[^\s,]+)/.exec(this.output)?.[1];
          if (url) resolve(url);
        });
      }),
      this.exited.then(() => Promise.reject(new Error(`Turno did not start:\n${this.output}`))),
    ]);
    return this;
  }

  /** Gives the exit code. */
  stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }

  kill() {
    return this.stop('SIGKILL');
  }

  /** Runs SQL in the process, which is the only way into an embedded database. It is for moving time and for audits. */
  sql(text, values = []) {
    return this.probe({ text, values });
  }

  /** The text of every statement that the process ran during `work`, its background work included. */
  async statementsDuring(work) {
    await this.probe({ statements: true });
    await work();
    return this.probe({ statements: false });
  }

  /** Sets the process's clock forward or back. */
  jumpClock(jumpMs) {
    return this.probe({ jumpMs });
  }

  private probe(request) {
    const id = ++this.calls;
    return new Promise((resolve, reject) => {
      const listener = (answer) => {
        if (answer.id !== id) return;
        this.child.off('message', listener);
        answer.error ? reject(new Error(answer.error)) : resolve(answer.result);
      };
      this.child.on('message', listener).send({ id, ...request });
    });
  }
}

/**
 * A database, the fake services, and the gateways that share them.
 *
 * Options: `storage` ('servers' or 'embedded'), `env`, `model: false` for no provider, `polling: true` for no public
 * URL, `start: false`, and those of a process: `cli`, `shipped`, `demo`, `testTools`, `turnLimitMs`, and `dns` (name to address).
 */
export class World {
  telegram;
  meta;
  provider;
  database;
  redis;
  env;
  /** The first process, and the root token's client on it. */
  gateway;
  root;
  private options;
  private readonly gateways = [];

  async open({
    storage = USUAL_STORAGE,
    env = {},
    model = true,
    polling = false,
    start = true,
    ...options
  } = {}) {
    this.options = options;
    this.telegram = await startTelegram();
    this.meta = await startWhatsAppCloud();
    this.provider = await startProvider();
    const port = await freePort();
    // `turno` itself, and a test that starts its own process, still get an empty database to migrate.
    const template = start && !options.cli ? inject('migratedDatabase') : undefined;
    if (storage === 'servers')
      [this.database, this.redis] = await Promise.all([createDatabase(template), startRedis()]);
    this.env = {
      PORT: String(port),
      TURNO_ADMIN_TOKEN: ROOT_TOKEN,
      TURNO_SECRET_KEY: 'a key for tests, of more than 32 characters',
      TURNO_TELEGRAM_API_ROOT: this.telegram.url,
      TURNO_WHATSAPP_API_ROOT: this.meta.url,
      ...(this.database
        ? { DATABASE_URL: this.database.url, REDIS_URL: this.redis.url }
        : { TURNO_DATA_DIR: await dataFolder() }),
      ...(model
        ? {
            OPENAI_BASE_URL: this.provider.url,
            OPENAI_API_KEY: this.provider.apiKey,
            TURNO_MODEL: 'test-model',
          }
        : {}),
      ...(polling ? {} : { TURNO_PUBLIC_URL: `http://127.0.0.1:${port}` }),
      ...env,
    };
    this.gateway = this.process({ PORT: String(port) });
    this.root = new Client(this.gateway, ROOT_TOKEN);
    if (start) await this.gateway.start();
    return this;
  }

  /** Another process on the same storage, not yet started. */
  process(env = {}, options = {}) {
    const gateway = new Gateway({ ...this.env, PORT: '0', ...env }, { ...this.options, ...options });
    this.gateways.push(gateway);
    return gateway;
  }

  /** A new agent, with a new bot connected to it. */
  async botWith(fields, client = this.root) {
    const agent = await client.createAgent(fields);
    const bot = this.telegram.addBot();
    return { agent, bot, channel: await client.connect(agent, bot) };
  }

  async close() {
    await Promise.all(this.gateways.filter(({ child }) => child).map((gateway) => gateway.kill()));
    await Promise.all([
      this.telegram?.close(),
      this.meta?.close(),
      this.provider?.close(),
      this.redis?.kill(),
      this.database?.drop(),
    ]);
  }
}

/** One world for all tests of a file or a `describe`. */
export function sharedWorld(options?) {
  const world = new World();
  beforeAll(() => world.open(options));
  afterAll(() => world.close());
  return world;
}

/** A world for the running test alone. */
export function ownWorld(options?) {
  const world = new World();
  onTestFinished(() => world.close());
  return world.open(options);
}

/** The texts that a chat has been sent, once there are at least `count`. */
export function textsSent(bot, chat, count, timeout?) {
  return eventually(() => {
    const texts = bot.sent(chat).map(({ text }) => text);
    if (texts.length < count)
      throw new Error(`Chat ${chat} has ${texts.length} of ${count} messages: ${JSON.stringify(texts)}`);
    return texts;
  }, timeout);
}
