import { setTimeout as sleep } from 'node:timers/promises';
import type { ChannelHost } from '../../src/sdk/channel.js';

const RETRY_MS = 500;

/** The work's result, or undefined if it takes longer. The work goes on. */
export async function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  let limit: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    limit = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(limit));
}

/** Retries the work through a database outage. Throws its last failure once `givenUp` is true. */
export async function retryUntil<Result>(
  work: () => Promise<Result>,
  givenUp: () => boolean,
  warn: ChannelHost['warn'],
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (givenUp()) throw error;
      warn("WhatsApp's messages or session could not be stored or read. Turno keeps trying", error);
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
}
