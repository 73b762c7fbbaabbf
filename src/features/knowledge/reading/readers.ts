import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { TurnoError } from '../../../platform/errors.js';
import { Shares } from '../../../platform/shares.js';
import { MAX_CHARACTERS } from '../limits.js';
import { type Labels, type Prepared, prepare, tooMuchText } from '../prepare.js';
import type { Outcome, Task } from './reader-process.js';
import type { Source } from './source.js';

/** Plain text up to this length takes a few milliseconds, and is not worth a process. */
const SHORT_TEXT = 10_000;
const AT_ONCE = 2;
const LIMIT_SECONDS = 30;
const WAIT_SECONDS = 60;
const IDLE_MS = 5000;

/** Reads documents in other processes, so that no file can stall the gateway or use up its memory. */
export class Readers {
  private readonly places = new Shares(AT_ONCE);
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();

  async read(source: Source, labels: Labels): Promise<Prepared> {
    if (source.format === 'text' && source.text.length <= SHORT_TEXT) return prepare(source, labels);
    if (source.format !== 'pdf' && source.format !== 'html' && source.text.length > MAX_CHARACTERS) {
      throw tooMuchText();
    }
    const release = await this.places.take({ ms: WAIT_SECONDS * 1000 });
    if (!release)
      throw new TurnoError('unavailable', 'Many documents are being read. Try again in a minute.');
    try {
      const outcome = await this.ask({ source, labels });
      if ('prepared' in outcome) return outcome.prepared;
      if ('fault' in outcome) throw new Error(`Reading a document failed: ${outcome.fault}`);
      const { code, message, issues } = outcome.refusal;
      throw new TurnoError(code, message, issues);
    } finally {
      release();
    }
  }

  private async ask(task: Task): Promise<Outcome> {
    const child = this.takeProcess();
    const over = new AbortController();
    const { signal } = over;
    const timer = setTimeout(() => child.kill('SIGKILL'), LIMIT_SECONDS * 1000);
    try {
      // A process that cannot be written to has ended, which is reported below.
      child.send(task, () => {});
      const [outcome]: Outcome[] = await Promise.race([
        once(child, 'message', { signal }),
        once(child, 'exit', { signal }).then(() => []),
      ]);
      if (!outcome) {
        const cause = child.killed ? `takes over ${LIMIT_SECONDS} s` : 'takes too much memory';
        throw new TurnoError(
          'too_large',
          `The document ${cause} to read. Split it, or add it as plain text.`,
        );
      }
      this.keep(child);
      return outcome;
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  }

  private takeProcess(): ChildProcess {
    for (const [child, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(child);
      if (child.connected) return child;
    }
    // It parses what strangers wrote, so it gets none of the gateway's secrets.
    const child = fork(new URL('./reader-process.js', import.meta.url), {
      env: {},
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // It ends by itself when the gateway does.
    child.unref();
    child.channel?.unref();
    return child;
  }

  /** For the next file of a series. */
  private keep(child: ChildProcess): void {
    const retire = (): void => {
      this.idle.delete(child);
      child.kill('SIGKILL');
    };
    this.idle.set(child, setTimeout(retire, IDLE_MS).unref());
  }
}
