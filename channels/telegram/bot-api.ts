import type { Readable } from 'node:stream';
import { Api, type ApiClientOptions } from 'grammy';
import { Agent, type Dispatcher } from 'undici';
import { proxyConnector } from '../../src/sdk/proxy.js';

/** How long Telegram may hold a `getUpdates` call open when it has nothing to deliver. */
export const LONG_POLL_SECONDS = 25;
export const CALL_TIMEOUT_SECONDS = 10;
export const UPLOAD_TIMEOUT_SECONDS = 120;

/** The kinds of update that Telegram is asked for. */
export const ALLOWED_UPDATES = ['message', 'edited_message', 'callback_query'] as const;

// Shared by all bots, which talk to one host. Idle sockets do not keep the process alive.
/** The connection pool of all calls to Telegram. It goes through the environment's proxy. */
export const dispatcher = new Agent({ keepAliveTimeout: 30_000, connect: proxyConnector() });

interface FetchInit {
  /** A stream when the call has a file. */
  body: string | Readable;
  headers: { 'content-type': string };
  signal: AbortSignal;
}

/**
 * The little of `fetch` that grammY uses. It takes the reply straight from the dispatcher,
 * since a stream for those few bytes costs more than the call.
 */
function leanFetch(url: string, { body, headers, signal }: FetchInit): Promise<{ json(): unknown }> {
  return new Promise((resolve, reject) => {
    const { origin, pathname: path } = new URL(url);
    const chunks: Buffer[] = [];
    let call: Dispatcher.DispatchController | undefined;
    // A call can be aborted only once it has a socket, so a stalled connect is not waited for.
    const abort = (): void => {
      const error = new Error('The call was aborted');
      reject(error);
      call?.abort(error);
    };
    signal.addEventListener('abort', abort);
    dispatcher.dispatch(
      { origin, path, method: 'POST', headers: { 'content-type': headers['content-type'] }, body },
      {
        onRequestStart(controller) {
          call = controller;
          if (signal.aborted) abort();
        },
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseEnd: () => resolve({ json: () => JSON.parse(Buffer.concat(chunks).toString()) }),
        onResponseError: (_, error) => reject(error),
      },
    );
  });
}

export function botApi(token: string, apiRoot: string, timeoutSeconds: number): Api {
  // grammY asks for the type of node-fetch, but passes only a URL and `FetchInit`, and calls only `json`.
  const fetch = leanFetch as unknown as ApiClientOptions['fetch'];
  return new Api(token, { apiRoot, timeoutSeconds, fetch });
}

type GrammySignal = Parameters<Api['getMe']>[0];

/** The same signal, with the type that grammY wants. */
export function grammySignal(signal: AbortSignal): GrammySignal {
  // grammY is typed for its polyfill, and uses only the members that a native signal has too.
  return signal as unknown as GrammySignal;
}
