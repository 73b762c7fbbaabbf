import { type GuardedFetch, whyUnreachable } from '../../platform/outbound.js';
import { readAtMost } from '../../sdk/download.js';
import { CalendarError, calendarError } from './service.js';

const LIMIT_SECONDS = 30;
/** For a reply that is parsed on the event loop. */
const SMALL_MIB = 1;

/** A `fetch` whose reply has been read whole. It rejects with a `CalendarError`, but not for a status. */
export type CalendarFetch = (
  url: string | URL | Request,
  init?: RequestInit,
  maxMib?: number,
) => Promise<Response>;

/** Requests to a tenant's calendar, through the outbound guard and within limits of time and size. */
export function calendarFetch(outbound: GuardedFetch, stop?: AbortSignal): CalendarFetch {
  return async (url, init, maxMib = SMALL_MIB) => {
    const timeout = AbortSignal.timeout(LIMIT_SECONDS * 1000);
    try {
      const response = await outbound.fetch(url, {
        ...init,
        signal: stop ? AbortSignal.any([stop, timeout]) : timeout,
      });
      const body = await readAtMost(response.body, maxMib * 2 ** 20);
      if (!body)
        throw calendarError('calendar_too_large', 'It is larger than {maximum} MiB.', { maximum: maxMib });
      const read = new Response(body.length > 0 ? body : null, response);
      return Object.defineProperty(read, 'url', { value: response.url });
    } catch (error) {
      stop?.throwIfAborted();
      if (error instanceof CalendarError) throw error;
      if (!timeout.aborted) throw new CalendarError(whyUnreachable(error));
      throw calendarError('no_answer_in_time', 'It did not answer within {seconds} s.', {
        seconds: LIMIT_SECONDS,
      });
    }
  };
}

export function basicAuth({
  username,
  password,
}: {
  username?: string;
  password?: string;
}): Record<string, string> {
  return username
    ? { authorization: `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}` }
    : {};
}

/** The error for a status that is no success. */
export function refusedWith({ status }: Response): CalendarError {
  if (status === 401 || status === 403) {
    const text = 'It answered {status}. Check the user name and password, and that it is still shared.';
    return calendarError('calendar_login_refused', text, { status });
  }
  if (status === 404) return calendarError('calendar_not_there', 'It answered 404. Check its address.');
  return calendarError('answered_status', 'It answered {status}.', { status });
}
