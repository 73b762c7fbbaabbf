import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../../../platform/errors.js';
import { Shares } from '../../../platform/shares.js';
import { CalendarError, type Period, type Window } from '../service.js';

const LIMIT_SECONDS = 30;
const HEAP_MB = 400;

/** An iCalendar file, or the XML in which a CalDAV server gives several. */
export interface Task {
  text: string;
  format: 'ics' | 'report';
  window: Window;
}
export type Answer = { periods: Period[] } | { error: string };

const threads = new Shares(2);

/** Finds a calendar's busy times in a thread of its own, within limits of time and memory. */
export async function readBusy(task: Task): Promise<Period[]> {
  const release = await threads.take();
  const worker = new Worker(new URL('./thread.js', import.meta.url), {
    workerData: task,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  worker.unref();
  const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  try {
    const [answer]: Answer[] = await once(worker, 'message', { signal });
    if (answer && 'periods' in answer) return answer.periods;
    throw new CalendarError(answer?.error);
  } catch (error) {
    if (!signal.aborted && codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new CalendarError(
      `Reading it takes over ${LIMIT_SECONDS} s or ${HEAP_MB} MB. Look for an event that repeats very often.`,
    );
  } finally {
    await worker.terminate();
    release?.();
  }
}
