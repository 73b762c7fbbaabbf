import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WAVersion } from '@whiskeysockets/baileys';
import { causeOf } from '../../src/sdk/cause.js';
import type { Cause, ChannelHost, Health } from '../../src/sdk/channel.js';
import { type Auth, loadAuth } from './auth.js';
import { remedyFor, type SocketEnd } from './disconnects.js';
import { Intake, type Source } from './intake.js';
import { type Baileys, loadBaileys } from './library.js';
import type { Options } from './options.js';
import { printPairing } from './pairing.js';
import { handlePairingRefresh, withCurrentSecret } from './pairing-refresh.js';
import { personId } from './people.js';
import type { OpenSocket } from './send.js';
import { SentMessages } from './sent.js';
import type { Service } from './service.js';
import { socketConfig } from './socket-config.js';
import { retryUntil } from './waiting.js';

const HALTED = 'halted';
const REPEAT_HEALTH_MS = 5000;
const PAIRING_LIMIT_MS = 3 * 60_000;
const STEADY_AFTER_MS = 60_000;
const MAX_BACKOFF_MS = 60_000;
const OUTDATED_RETRY_MS = 10 * 60_000;

/** What lasts from one socket to the next, while this process is the listener. */
interface Listening {
  baileys: Baileys;
  auth: Auth;
  sent: SentMessages;
  signal: AbortSignal;
}

/** Turno as a linked device of one phone: it pairs, keeps a socket open, and says how that goes. */
export class Link {
  /** Set while a socket is logged in. */
  open: OpenSocket | undefined;
  private health: Health | undefined;
  private readonly intake: Intake;

  constructor(
    private readonly service: Service,
    private readonly host: ChannelHost,
    private readonly accountId: string,
    private readonly options: Options,
  ) {
    this.intake = new Intake(host, options.max_age_minutes);
  }

  async listen(signal: AbortSignal): Promise<void> {
    // A report is lost if the database is away just then.
    const repeating = setInterval(() => this.health && this.host.report(this.health), REPEAT_HEALTH_MS);
    this.intake.open();
    try {
      const cause = (await this.haltedFor()) ?? (await this.stayConnected(signal));
      if (cause) this.report({ state: 'error', ...cause });
      // Returning would let this process, or another, try again.
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      clearInterval(repeating);
      this.health = undefined;
      await this.intake.close();
    }
  }

  private report(health: Health): void {
    this.health = health;
    this.host.report(health);
  }

  private async haltedFor(): Promise<Cause | undefined> {
    const stored = (await this.host.store.get([HALTED]))[HALTED];
    const halted: ({ attempt: string } & Cause) | undefined = stored && JSON.parse(stored);
    return halted?.attempt === this.options.attempt ? halted : undefined;
  }

  /** Opens one socket after another. Gives the cause if it stops before the signal fires. */
  private async stayConnected(signal: AbortSignal): Promise<Cause | undefined> {
    const { store } = this.host;
    const baileys = await loadBaileys();
    const auth = await loadAuth(baileys, this.host, signal);
    const listening = { baileys, auth, signal, sent: new SentMessages(store, this.accountId) };
    const pinned = parseVersion(this.options.web_version);
    let version = pinned;
    let failures = 0;

    while (!signal.aborted) {
      const since = Date.now();
      const ending = await this.runSocket(listening, version);
      await auth.saved();
      if (signal.aborted) break;
      failures = Date.now() - since > STEADY_AFTER_MS ? 1 : failures + 1;

      const remedy = remedyFor(ending);
      const cause = causeOf(remedy.problem);
      if (remedy.do === 'stop') return cause;
      if (remedy.do === 'halt') {
        const halt = async (): Promise<void> => {
          if (remedy.unpair) await store.clear();
          await store.set({ [HALTED]: JSON.stringify({ attempt: this.options.attempt, ...cause }) });
        };
        await retryUntil(halt, () => signal.aborted, this.host.warn);
        return cause;
      }
      if (remedy.do === 'restart' && failures <= 2) continue;
      if (remedy.do === 'update' && !pinned) {
        const current = await this.service.currentVersion(signal);
        if (current && String(current) !== String(version)) {
          version = current;
          continue;
        }
      }
      this.report({ state: 'error', ...cause });
      const backoffMs = Math.min(MAX_BACKOFF_MS, 500 * 2 ** failures);
      const waitMs = remedy.do === 'update' ? OUTDATED_RETRY_MS : backoffMs;
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
    return undefined;
  }

  /** One socket, from its opening to its end. */
  private async runSocket(
    { baileys, auth, sent, signal }: Listening,
    version?: WAVersion,
  ): Promise<SocketEnd> {
    const socket = await this.service.openSocket(socketConfig(baileys, auth.state, sent, version));
    const source = (): Source => ({ baileys, socket, sent, me: auth.state.creds.me });
    let lastQr: string | undefined;
    let closed = false;
    let timedOut = false;

    const end = (): void => void socket.end(undefined);
    // Baileys' own limit starts only with the first QR code.
    const pairingLimit = setTimeout(() => {
      timedOut = !auth.paired();
      if (timedOut) end();
    }, PAIRING_LIMIT_MS);
    const offer = async (qr: string, isFirst: boolean): Promise<void> => {
      const phone = this.options.phone_number;
      // A second code would cancel the one that the admin is typing.
      if (phone && !isFirst) return;
      const pairing = phone
        ? { code: await socket.requestPairingCode(phone) }
        : { qr: withCurrentSecret(qr, auth.state.creds) };
      if (closed) return;
      this.report({ state: 'pairing', ...pairing });
      await printPairing(this.accountId, pairing);
    };

    handlePairingRefresh(socket, auth.state.creds, () => {
      if (lastQr) offer(lastQr, false).catch(end);
    });
    socket.ev.on('creds.update', auth.save);
    // Messages that waited while Turno was away come as `append`, so the type is not looked at.
    socket.ev.on('messages.upsert', ({ messages }) => {
      for (const message of messages) this.intake.message(message, source());
    });
    socket.ev.on('messages.update', (updates) => {
      for (const update of updates) this.intake.update(update, source());
    });
    const ended = new Promise<Error | undefined>((resolve) => {
      socket.ev.on('connection.update', ({ connection, qr, lastDisconnect }) => {
        if (qr) {
          offer(qr, !lastQr).catch(end);
          lastQr = qr;
        }
        if (connection === 'open') {
          this.open = { baileys, socket, sent };
          const phone = personId(auth.state.creds.me?.id);
          this.report({ state: 'connected', name: phone ? `+${phone}` : undefined });
        }
        if (connection === 'close') {
          closed = true;
          this.open = undefined;
          // Baileys is about to drop the events that it has buffered, whose messages it has acknowledged.
          socket.ev.flush();
          resolve(lastDisconnect?.error);
        }
      });
    });
    signal.addEventListener('abort', end);
    if (signal.aborted) end();

    const error = await ended;
    signal.removeEventListener('abort', end);
    clearTimeout(pairingLimit);
    return {
      code: timedOut ? 408 : statusOf(error),
      paired: auth.paired(),
      offeredPairing: lastQr !== undefined,
    };
  }
}

function statusOf(error: (Error & { output?: { statusCode?: number } }) | undefined): number | undefined {
  return error?.output?.statusCode;
}

function parseVersion(text: string | null | undefined): WAVersion | undefined {
  if (!text) return undefined;
  const [major = 0, minor = 0, revision = 0] = text.split('.').map(Number);
  return [major, minor, revision];
}
