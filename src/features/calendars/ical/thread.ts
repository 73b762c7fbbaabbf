// A worker thread that reads the busy times of one calendar.

import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../platform/errors.js';
import { problem } from '../../../sdk/problem.js';
import { CalendarError, calendarError } from '../service.js';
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
    if (typeof data !== 'string')
      throw calendarError('calendar_event_missing', 'It listed an event, and did not give it.');
    return [data];
  });
}

async function answer({ text, format, window }: Task): Promise<Answer> {
  try {
    const texts = format === 'report' ? await textsOfReport(text) : [text];
    return { periods: texts.length > 0 ? busyPeriods(texts.join('\r\n'), window) : [] };
  } catch (error) {
    if (error instanceof CalendarError) return { problem: error.problem };
    const cause = messageOf(error).slice(0, 200);
    return { problem: problem('calendar_damaged', 'It is damaged: {cause}', { cause }) };
  }
}

parentPort?.postMessage(await answer(workerData));
