import { Agent, interceptors, request } from 'undici';
import { proxyConnector } from '../sdk/proxy.js';

const MAX_REDIRECTS = 5;
const unguarded = new Agent({ connect: proxyConnector() });

export interface LeanResponse extends Pick<Response, 'ok' | 'status'> {
  /** Takes a name in lower case. */
  headers: Pick<Headers, 'get'>;
  body: AsyncIterable<Uint8Array> | null;
}

/** A small `fetch`, whose request body is a text or bytes. */
export type LeanFetch = (url: string, init: RequestInit) => Promise<LeanResponse>;

/**
 * The part of `fetch` that a call to a model needs. Node's own costs a fifth of a model turn's time, and holds
 * each call's web streams until a full collection.
 */
export function leanFetch(agent = unguarded): LeanFetch {
  const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: MAX_REDIRECTS }));

  return async (url, init) => {
    const { statusCode, headers, body } = await request(url, {
      dispatcher,
      method: init.method,
      headers: Object.fromEntries(init.headers instanceof Headers ? init.headers : new Headers(init.headers)),
      body: init.body as string | Uint8Array,
      signal: init.signal,
    });
    return {
      ok: statusCode >= 200 && statusCode < 300,
      status: statusCode,
      headers: { get: (name) => headers[name]?.toString() ?? null },
      body,
    };
  };
}
