import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT_MS = 60_000;

/** The user stopped the benchmark, so the children's logs have nothing to explain. */
export class Interruption extends Error {}

/** The life of one benchmark: the first failure from anywhere ends it, and what it made is undone. */
class Scope {
  #controller = new AbortController();
  #cleanups = [];

  signal = this.#controller.signal;

  /** Only the first failure is kept, since the later ones tend to be its effects. */
  fail(error) {
    this.#controller.abort(error);
  }

  defer(cleanup) {
    this.#cleanups.push(cleanup);
  }

  folder() {
    const folder = mkdtempSync(join(tmpdir(), 'turno-bench-'));
    this.defer(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  }

  /** Polls until `check` gives something truthy. */
  async waitFor(what, check, ms = START_TIMEOUT_MS) {
    const deadline = Date.now() + ms;
    for (;;) {
      this.signal.throwIfAborted();
      if (await check()) return;
      if (Date.now() > deadline) throw new Error(`Waited ${ms / 1000} s for ${what}.`);
      await sleep(50);
    }
  }

  /** Runs the cleanups newest first, so that a subject stops before the servers it uses. */
  async close() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) {
      try {
        await cleanup();
      } catch (error) {
        console.error(`Could not clean up: ${error.message}`);
        this.fail(error);
      }
    }
  }
}

/** Gives what `work` returns, once all that it started is gone. A failure ends the process. */
export async function inScope(work) {
  const scope = new Scope();
  const interrupt = (signal) => scope.fail(new Interruption(`Stopped by ${signal}.`));
  const crash = (error) => scope.fail(new Error(error.stack));
  const listeners = { SIGINT: interrupt, SIGTERM: interrupt, SIGHUP: interrupt, uncaughtException: crash };
  for (const [event, listener] of Object.entries(listeners)) process.on(event, listener);

  const result = await work(scope).catch((error) => scope.fail(error));
  // Closing comes first: a subject that repeats a reply while it shuts down has no figures to show.
  await scope.close();
  for (const [event, listener] of Object.entries(listeners)) process.off(event, listener);

  if (!scope.signal.aborted) return result;
  console.error(`\nThe benchmark failed. ${scope.signal.reason.message}`);
  process.exit(1);
}
