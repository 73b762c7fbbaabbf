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

/** Every turn makes these calls, so they skip grammY's costly abort signal and race of promises. They take no signal. */
const DIRECT = new Set(['sendMessage', 'sendChatAction']);

interface FetchInit {
  /** A stream when the call has a file. */
  body: string | Readable;
  headers: { 'content-type': string };
  signal: AbortSignal;
}

interface Post {
  origin: string;
  path: string;
  type: string;
  body: FetchInit['body'];
}

/**
 * Gives the JSON that Telegram answers with, unless the signal fires or the milliseconds run out. It takes the reply
 * straight from the dispatcher, since a stream for those few bytes costs more than the call.
 */
function post<Answer>({ origin, path, type, body }: Post, limit: AbortSignal | number): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let call: Dispatcher.DispatchController | undefined;
    let givenUp: Error | undefined;
    // A call can be aborted only once it has a socket, so a stalled connect is not waited for.
    const giveUp = (): void => {
      givenUp = new Error('The call timed out, or was aborted');
      reject(givenUp);
      call?.abort(givenUp);
    };
    const timer = typeof limit === 'number' ? setTimeout(giveUp, limit) : undefined;
    if (typeof limit !== 'number') {
      if (limit.aborted) giveUp();
      limit.addEventListener('abort', giveUp);
    }
    dispatcher.dispatch(
      { origin, path, method: 'POST', headers: ['content-type', type], body },
      {
        onRequestStart(controller) {
          call = controller;
          if (givenUp) controller.abort(givenUp);
        },
        onResponseData: (_, chunk) => chunks.push(chunk),
        onResponseEnd() {
          clearTimeout(timer);
          try {
            resolve(JSON.parse(Buffer.concat(chunks).toString()));
          } catch (error) {
            reject(error);
          }
        },
        onResponseError(_, error) {
          clearTimeout(timer);
          reject(error);
        },
      },
    );
  });
}

/** The little of `fetch` that grammY uses. */
async function leanFetch(url: string, { body, headers, signal }: FetchInit): Promise<{ json(): unknown }> {
  const { origin, pathname: path } = new URL(url);
  const answer = await post({ origin, path, type: headers['content-type'], body }, signal);
  return { json: () => answer };
}

export function botApi(token: string, apiRoot: string, timeoutSeconds: number): Api {
  // grammY asks for the type of node-fetch, but passes only a URL and `FetchInit`, and calls only `json`.
  const fetch = leanFetch as unknown as ApiClientOptions['fetch'];
  const api = new Api(token, { apiRoot, timeoutSeconds, fetch });
  const { origin, pathname } = new URL(`${apiRoot}/bot${token}/`);
  api.config.use((throughGrammy, method, payload, signal) =>
    DIRECT.has(method)
      ? post(
          { origin, path: pathname + method, type: 'application/json', body: JSON.stringify(payload) },
          timeoutSeconds * 1000,
        )
      : throughGrammy(method, payload, signal),
  );
  return api;
}

type GrammySignal = Parameters<Api['getMe']>[0];

/** The same signal, with the type that grammY wants. */
export function grammySignal(signal: AbortSignal): GrammySignal {
  // grammY is typed for its polyfill, and uses only the members that a native signal has too.
  return signal as unknown as GrammySignal;
}
