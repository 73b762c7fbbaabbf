import { setTimeout as sleep } from 'node:timers/promises';

const START_TIMEOUT_MS = 60_000;

/** The user stopped the benchmark, so the children's logs have nothing to explain. */
export class Interruption extends Error {}

/** The life of one benchmark: the first failure from anywhere ends it, and what it made is undone. */
export class Scope {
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

  /** Polls until `check` gives something truthy. */
  async waitFor(what, check) {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (;;) {
      this.signal.throwIfAborted();
      if (await check()) return;
      if (Date.now() > deadline) throw new Error(`Waited ${START_TIMEOUT_MS / 1000} s for ${what}.`);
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
