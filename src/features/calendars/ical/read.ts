import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../../../platform/errors.js';
import { Shares } from '../../../platform/shares.js';
import type { Problem } from '../../../sdk/problem.js';
import { CalendarError, calendarError, type Period, type Window } from '../service.js';

/** The largest text to fetch for `readBusy`. */
export const MAX_TEXT_MIB = 20;
const LIMIT_SECONDS = 30;
const HEAP_MB = 400;

/** An iCalendar file, or the XML in which a CalDAV server gives several. */
export interface Task {
  text: string;
  format: 'ics' | 'report';
  window: Window;
}
export type Answer = { periods: Period[] } | { problem: Problem };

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
    const answer: Answer = (await once(worker, 'message', { signal }))[0];
    if ('periods' in answer) return answer.periods;
    throw new CalendarError(answer.problem);
  } catch (error) {
    if (!signal.aborted && codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw calendarError(
      'calendar_too_slow',
      'Reading it takes over {seconds} s or {megabytes} MB. Look for an event that repeats very often.',
      { seconds: LIMIT_SECONDS, megabytes: HEAP_MB },
    );
  } finally {
    await worker.terminate();
    release?.();
  }
}
