import { createHmac, randomBytes } from 'node:crypto';
import { type GuardedFetch, whyUnreachable } from '../../platform/outbound.js';
import { type Problem, problem } from '../../sdk/problem.js';

const SECRET_PREFIX = 'whsec_';
const TIMEOUT_SECONDS = 15;

/** How one request ended. It was delivered if there is no problem. */
export interface Attempt {
  responseStatus: number | null;
  problem: Problem | null;
}

export function newSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString('base64');
}

function refusedWith(status: number): Problem {
  return status < 400
    ? problem(
        'answered_redirect',
        'It answered {status}. Redirects are not followed: give the final address.',
        { status },
      )
    : problem('answered_status', 'It answered {status}.', { status });
}

/** Posts a payload, signed as Standard Webhooks has it. The reply's body is never read, and no redirect is followed. */
export async function post(
  outbound: GuardedFetch,
  { url, secret }: { url: string; secret: string },
  { id, payload }: { id: string; payload: object },
  stop?: AbortSignal,
): Promise<Attempt> {
  const body = JSON.stringify(payload);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64');
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const response = await outbound.fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: stop ? AbortSignal.any([stop, timeout]) : timeout,
    });
    await response.body?.cancel();
    const { ok, status } = response;
    return { responseStatus: status, problem: ok ? null : refusedWith(status) };
  } catch (error) {
    stop?.throwIfAborted();
    return {
      responseStatus: null,
      problem: timeout.aborted
        ? problem('no_answer_in_time', 'It did not answer within {seconds} s.', { seconds: TIMEOUT_SECONDS })
        : whyUnreachable(error),
    };
  }
}
