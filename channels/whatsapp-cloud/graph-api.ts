import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { type Failure, metaErrorSchema } from './failure.js';
import type { Settings } from './settings.js';

const VERSION = 'v26.0';
const CALL_TIMEOUT_MS = 20_000;

const refusalSchema = z.object({ error: metaErrorSchema });
const networkErrorSchema = z.object({ cause: z.object({ code: z.string() }) });

export type Answer<Value> = { value: Value; failure?: undefined } | { failure: Failure };

/** Meta's Graph API, with one access token. */
export class GraphApi {
  private readonly token: string;
  /** An app with "Require app secret" refuses calls without it. Any app refuses a wrong one, which checks the secret. */
  private readonly proof: string;
  private readonly secrets: string[];

  constructor(
    readonly root: string,
    { accessToken, appSecret, pin }: Settings,
  ) {
    this.token = accessToken;
    this.proof = createHmac('sha256', appSecret).update(accessToken).digest('hex');
    this.secrets = [accessToken, this.proof, ...(pin ? [pin] : [])];
  }

  /** A GET, or a POST when there is a body. Never throws. */
  async call<Value>(
    path: string,
    expected: z.ZodType<Value>,
    { body, signal = AbortSignal.timeout(CALL_TIMEOUT_MS) }: { body?: object; signal?: AbortSignal } = {},
  ): Promise<Answer<Value>> {
    try {
      const response = await this.request(`${this.root}/${VERSION}/${path}`, signal, body);
      const { ok, status } = response;
      const json: unknown = await response.json().catch(() => null);

      const answer = expected.safeParse(json);
      if (ok && answer.success) return { value: answer.data };

      const refusal = refusalSchema.safeParse(json).data?.error;
      if (!refusal) return { failure: { code: null, details: `an unexpected answer, with HTTP ${status}` } };
      // Meta quotes a value that it finds malformed.
      const details = this.secrets.reduce((text, secret) => text.replaceAll(secret, '…'), refusal.details);
      return { failure: { ...refusal, status, details } };
    } catch (error) {
      return { failure: networkFailure(error, signal) };
    }
  }

  /** The request carries the token, so it follows no redirect. */
  request(url: string, signal: AbortSignal, body?: object): Promise<Response> {
    const isJson = body && !(body instanceof FormData);
    return fetch(`${url}${url.includes('?') ? '&' : '?'}appsecret_proof=${this.proof}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Bearer ${this.token}`,
        ...(isJson && { 'content-type': 'application/json' }),
      },
      body: body instanceof FormData ? body : JSON.stringify(body),
      redirect: 'manual',
      signal,
    });
  }
}

/** The failure of a request that got no answer. Only the error's code is kept, since its text can quote the request. */
export function networkFailure(error: unknown, signal: AbortSignal): Failure {
  const cause = networkErrorSchema.safeParse(error).data?.cause.code ?? 'the connection failed';
  return { code: null, details: signal.aborted ? 'no answer in time' : cause };
}
