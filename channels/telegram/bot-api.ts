import { Api, type ApiClientOptions } from 'grammy';
import { Agent, request } from 'undici';

/** How long Telegram may hold a `getUpdates` call open when it has nothing to deliver. */
export const LONG_POLL_SECONDS = 25;
export const CALL_TIMEOUT_SECONDS = 10;

/** Presses and messages start turns. Asking for nothing else spares a request for every edit. */
export const ALLOWED_UPDATES = ['message', 'callback_query'] as const;

// Shared by all bots, which talk to one host. Idle sockets do not keep the process alive.
export const dispatcher = new Agent({ keepAliveTimeout: 30_000 });

interface FetchInit {
  body: string;
  signal: AbortSignal;
}

/** The little of `fetch` that grammY uses for JSON calls, without the cost of web streams and headers. */
function leanFetch(url: string, { body, signal }: FetchInit): Promise<{ json(): Promise<unknown> }> {
  return new Promise((resolve, reject) => {
    // undici honours grammY's signal polyfill, but only once it has a socket: a stalled connect would wait.
    signal.addEventListener('abort', () => reject(new Error('The call was aborted')));
    const headers = { 'content-type': 'application/json' };
    request(url, { method: 'POST', headers, body, signal, dispatcher }).then(
      (response) => resolve(response.body),
      reject,
    );
  });
}

export function botApi(token: string, apiRoot: string, timeoutSeconds: number): Api {
  // grammY asks for the type of node-fetch, but passes only a URL and `FetchInit`, and calls only `json`.
  const fetch = leanFetch as unknown as ApiClientOptions['fetch'];
  return new Api(token, { apiRoot, timeoutSeconds, fetch });
}

type GrammySignal = Parameters<Api['getMe']>[0];

export function grammySignal(signal: AbortSignal): GrammySignal {
  // grammY is typed for its polyfill, and uses only the members that a native signal has too.
  return signal as unknown as GrammySignal;
}
