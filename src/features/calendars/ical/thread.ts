// A worker thread that reads the busy times of one calendar.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../platform/errors.js';
import { CalendarError } from '../service.js';
import { busyPeriods } from './busy.js';
import type { Answer, Task } from './read.js';

/** The iCalendar texts in a CalDAV server's answer to a query. */
async function textsOfReport(xml: string): Promise<string[]> {
  const { davRequest } = await import('tsdav');
  const objects = await davRequest({
    url: 'caldav:',
    init: { method: 'REPORT', body: '' },
    convertIncoming: false,
    fetch: async () => new Response(xml, { status: 207, headers: { 'content-type': 'text/xml' } }),
  });
  return objects.flatMap(({ href, props }) => {
    const data = props?.calendarData?._cdata ?? props?.calendarData;
    // Some servers list the collection itself.
    if (!href || href.endsWith('/')) return [];
    if (typeof data !== 'string') throw new CalendarError('It listed an event, and did not give it.');
    return [data];
  });
}

async function answer({ text, format, window }: Task): Promise<Answer> {
  try {
    const texts = format === 'report' ? await textsOfReport(text) : [text];
    return { periods: texts.length > 0 ? busyPeriods(texts.join('\r\n'), window) : [] };
  } catch (error) {
    return {
      error:
        error instanceof CalendarError ? error.message : `It is damaged: ${messageOf(error).slice(0, 200)}`,
    };
  }
}

parentPort?.postMessage(await answer(workerData));
