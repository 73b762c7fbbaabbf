import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { refusal, TurnoError } from '../../platform/errors.js';
import { Shares } from '../../platform/shares.js';
import type { Outcome, Task } from './reader-process.js';

const AT_ONCE = 2;
const LIMIT_SECONDS = 30;
const WAIT_SECONDS = 60;
const IDLE_MS = 5000;
/** What one large file leaves behind would count against the memory of the next. */
const REUSED_BELOW_MIB = 200;
const KEPT_STDERR = 8000;

/** Reads uploaded files in other processes, so that no file can stall the gateway or use up its memory. */
export class ReaderPool {
  private readonly places = new Shares(AT_ONCE);
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();

  /** Calls the `read` that `module` exports. Its input and result are copied, and a `TurnoError` is thrown here. */
  async run<Read extends (input: never) => Promise<unknown>>(
    module: URL,
    input: Parameters<Read>[0],
  ): Promise<Awaited<ReturnType<Read>>> {
    const release = await this.places.take({ ms: WAIT_SECONDS * 1000 });
    if (!release)
      throw refusal('unavailable', 'readers_busy', 'Many documents are being read. Try again in a minute.');
    try {
      const outcome = await this.ask({ module: module.href, input });
      // It is what that very function gave.
      if ('result' in outcome) return outcome.result as Awaited<ReturnType<Read>>;
      const { code, problem, message, issues } = outcome.refused;
      throw new TurnoError(code, { ...problem, message }, issues);
    } finally {
      release();
    }
  }

  private async ask(task: Task): Promise<Outcome> {
    const child = this.takeProcess();
    const over = new AbortController();
    const { signal } = over;
    const timer = setTimeout(() => child.kill('SIGKILL'), LIMIT_SECONDS * 1000);
    let stderr = '';
    const collect = (text: string): void => {
      stderr = (stderr + text).slice(-KEPT_STDERR);
    };
    child.stderr?.setEncoding('utf8').on('data', collect);
    try {
      // A process that cannot be written to has ended, which is reported below.
      child.send(task, () => {});
      const [outcome]: (Outcome & { heldMib: number })[] = await Promise.race([
        once(child, 'message', { signal }),
        once(child, 'close', { signal }).then(() => []),
      ]);
      if (!outcome) throw exitError(child, stderr);
      if (outcome.heldMib < REUSED_BELOW_MIB) this.keep(child);
      else child.kill('SIGKILL');
      return outcome;
    } finally {
      clearTimeout(timer);
      over.abort();
      child.stderr?.off('data', collect);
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
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    // It ends by itself when the gateway does.
    child.unref();
    child.channel?.unref();
    if (child.stderr instanceof Socket) child.stderr.unref();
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

/** Why a reader ended with no reply. Only time and memory are blamed on the document; a crash goes to the log. */
function exitError({ killed, signalCode, exitCode }: ChildProcess, stderr: string): Error {
  const remedy = 'to read. Split it, or save it in a plainer format.';
  if (killed)
    return refusal('too_large', 'reading_too_slow', `The document takes over {seconds} s ${remedy}`, {
      seconds: LIMIT_SECONDS,
    });
  // Its own memory watch and the system's both use SIGKILL. V8 aborts, and says why.
  if (signalCode === 'SIGKILL' || stderr.includes('out of memory')) {
    return refusal('too_large', 'reading_out_of_memory', `The document takes too much memory ${remedy}`);
  }
  return new Error(
    `The document reader crashed (${signalCode ?? `exit code ${exitCode}`}). ${stderr}`.trim(),
  );
}
