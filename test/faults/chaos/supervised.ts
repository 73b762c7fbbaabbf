import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const MAIN = new URL('./main.mjs', import.meta.url);
const TURN_LIMIT_MS = 20_000;
const START_TRIES = 20;

/** A gateway process, started again as a supervisor would. */
export class Supervised {
  /** Undefined while it is not running, since its port may then be another program's. */
  url;
  /** The last output of each process that ended by itself after it had started. */
  readonly crashes: string[] = [];
  private child;
  private exited;
  private closed = false;

  constructor(
    private readonly build: string,
    private readonly env,
  ) {}

  /** A start fails while Redis or PostgreSQL is away. */
  async start() {
    let output = '';
    for (let tries = 0; tries < START_TRIES && !this.closed; tries++) {
      this.child = fork(MAIN, [this.build, String(TURN_LIMIT_MS)], {
        env: this.env,
        silent: true,
        execArgv: [],
      });
      for (const stream of [this.child.stdout, this.child.stderr]) {
        stream.on('data', (text) => {
          output = (output + text).slice(-3000);
        });
      }
      this.exited = once(this.child, 'close').then(() => {
        if (this.url) this.crashes.push(output);
        this.url = undefined;
        return [];
      });
      [this.url] = await Promise.race([once(this.child, 'message'), this.exited]);
      if (this.url) return;
      await sleep(500);
    }
    throw new Error(`Turno did not start:\n${output}`);
  }

  get pid() {
    return this.child.pid;
  }

  signal(name: 'SIGSTOP' | 'SIGCONT') {
    this.child.kill(name);
  }

  async kill() {
    this.url = undefined;
    this.child?.kill('SIGKILL');
    await this.exited;
  }

  close() {
    this.closed = true;
    return this.kill();
  }
}
