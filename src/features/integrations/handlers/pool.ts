import { type ChildProcess, fork } from 'node:child_process';
import { refusal } from '../../../platform/errors.js';
import { type Release, Shares } from '../../../platform/shares.js';

const MAX_PROCESSES = 16;
const MAX_FOR_A_TENANT = 4;
const IDLE_MS = 60_000;
const WAIT_MS = 20_000;
const HEAP_MB = 256;

/** The processes that handlers run in. None exists until a call needs it, and each serves one call at a time. */
export class HandlerPool {
  private readonly places = new Shares(MAX_PROCESSES, { mostForOne: MAX_FOR_A_TENANT });
  private readonly busy = new Map<ChildProcess, { key: string; release: Release }>();
  private readonly idle = new Map<ChildProcess, { key: string; timer: NodeJS.Timeout }>();

  /** A process is used again only under the same `key`, so what a handler keeps in memory stays with one config. */
  async take(key: string, signal: AbortSignal): Promise<ChildProcess> {
    signal.throwIfAborted();
    const release = await this.places.take({ ms: WAIT_MS, signal });
    if (!release)
      throw refusal(
        'unavailable',
        'handlers_busy',
        'Too many integration calls are running. Try again in a moment.',
      );
    try {
      const child = this.reuse(key) ?? this.start();
      this.busy.set(child, { key, release });
      return child;
    } catch (error) {
      release();
      throw error;
    }
  }

  giveBack(child: ChildProcess, { sound }: { sound: boolean }): void {
    const borrower = this.busy.get(child);
    this.busy.delete(child);
    if (borrower && sound) {
      this.idle.set(child, { key: borrower.key, timer: setTimeout(() => this.retire(child), IDLE_MS) });
    } else {
      this.retire(child);
    }
    borrower?.release();
  }

  close(): void {
    for (const child of [...this.idle.keys(), ...this.busy.keys()]) this.retire(child);
    this.busy.clear();
  }

  private reuse(key: string): ChildProcess | undefined {
    for (const [child, kept] of this.idle) {
      if (kept.key !== key || !child.connected) continue;
      clearTimeout(kept.timer);
      this.idle.delete(child);
      return child;
    }
    return undefined;
  }

  private start(): ChildProcess {
    const [oldest] = this.idle.keys();
    if (oldest && this.busy.size + this.idle.size >= MAX_PROCESSES) this.retire(oldest);
    const child = fork(new URL('./handler-process.js', import.meta.url), {
      env: {},
      execArgv: [`--max-old-space-size=${HEAP_MB}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // A handler that is still at work after its call has ended must not meet the next call.
    const retireIfIdle = (): void => {
      if (this.idle.has(child)) this.retire(child);
    };
    return child.on('message', retireIfIdle).on('exit', retireIfIdle).on('error', retireIfIdle);
  }

  private retire(child: ChildProcess): void {
    clearTimeout(this.idle.get(child)?.timer);
    this.idle.delete(child);
    child.kill('SIGKILL');
  }
}
