import { type ChildProcess, fork } from 'node:child_process';
import { TurnoError } from '../../platform/errors.js';

const MAX_PROCESSES = 16;
const MAX_FOR_A_TENANT = 4;
const IDLE_MS = 60_000;
const WAIT_MS = 20_000;
const HEAP_MB = 256;

export interface Borrower {
  tenantId: string;
  /** A process is used again only under the same key, so what a handler keeps in memory stays with one config. */
  key: string;
}

interface Waiter extends Borrower {
  enter(child: ChildProcess): void;
}

/** The processes that handlers run in. None exists until a call needs it, and each serves one call at a time. */
export class HandlerPool {
  private readonly busy = new Map<ChildProcess, Borrower>();
  private readonly idle = new Map<ChildProcess, { key: string; timer: NodeJS.Timeout }>();
  private readonly waiting = new Set<Waiter>();

  take(borrower: Borrower, signal: AbortSignal): Promise<ChildProcess> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
        this.waiting.delete(waiter);
      };
      const giveUp = (): void => {
        leave();
        reject(
          new TurnoError('unavailable', 'Too many integration calls are running. Try again in a moment.'),
        );
      };
      const timer = setTimeout(giveUp, WAIT_MS);
      const waiter: Waiter = {
        ...borrower,
        enter(child) {
          leave();
          resolve(child);
        },
      };
      signal.addEventListener('abort', giveUp);
      this.waiting.add(waiter);
      this.admit();
    });
  }

  giveBack(child: ChildProcess, { sound }: { sound: boolean }): void {
    const borrower = this.busy.get(child);
    this.busy.delete(child);
    if (borrower && sound) {
      this.idle.set(child, { key: borrower.key, timer: setTimeout(() => this.retire(child), IDLE_MS) });
    } else {
      this.retire(child);
    }
    this.admit();
  }

  close(): void {
    for (const child of [...this.idle.keys(), ...this.busy.keys()]) this.retire(child);
    this.busy.clear();
  }

  /** The tenant with the fewest running calls goes first, so one whose handlers hang cannot keep others out. */
  private admit(): void {
    while (this.busy.size < MAX_PROCESSES) {
      const running = new Map<string, number>();
      for (const { tenantId } of this.busy.values()) running.set(tenantId, (running.get(tenantId) ?? 0) + 1);
      const load = ({ tenantId }: Borrower): number => running.get(tenantId) ?? 0;
      let next: Waiter | undefined;
      for (const waiter of this.waiting)
        if (load(waiter) < (next ? load(next) : MAX_FOR_A_TENANT)) next = waiter;
      if (!next) return;
      const child = this.reuse(next.key) ?? this.start();
      this.busy.set(child, next);
      next.enter(child);
    }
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
