// The program that runs one tenant's calls of one integration, one at a time. It reaches the network and its
// tables by asking the gateway.
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { createJiti } from 'jiti';
import * as sdk from '../../../sdk/index.js';
import {
  type CallFacts,
  type FromHandler,
  failureOf,
  type HostRequest,
  MAX_BODY_BYTES,
  MAX_LINES,
  MAX_RESULT_LENGTH,
  type Task,
  type ToHandler,
  type WireResponse,
} from './protocol.js';

const BODILESS = [204, 205, 304];
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let questions = 0;
let lines = 0;
let limit = new AbortController();

function tell(message: FromHandler): void {
  process.send?.(message);
}

/** The gateway answers each kind of question with the type that its asker names. */
function ask<Answer>(question: HostRequest): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const id = ++questions;
    tell({ ...question, id });
    waiting.set(id, { resolve: (value) => resolve(value as Answer), reject });
  });
}

function write(level: sdk.LogLevel, text: string): void {
  // Cut far past where the gateway cuts, which it does only once it has taken the secrets out.
  if (++lines <= MAX_LINES) tell({ type: 'line', level, text: text.slice(0, MAX_RESULT_LENGTH).trimEnd() });
}

async function fetchThroughGateway(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const { url, method, redirect, signal } = request;
  const body = request.body && (await request.arrayBuffer());
  if (body && body.byteLength > MAX_BODY_BYTES) throw new Error('The request is over 10 MB');
  signal.throwIfAborted();
  const answer = await new Promise<WireResponse>((resolve, reject) => {
    // The caller's own signal, since the request's copy stops following it once the request is collected.
    const given = init?.signal ?? signal;
    given.addEventListener('abort', () => reject(given.reason), { once: true });
    const headers = [...request.headers];
    ask<WireResponse>({ type: 'fetch', request: { url, method, redirect, headers, body } }).then(
      resolve,
      reject,
    );
  });
  const response = new Response(BODILESS.includes(answer.status) ? null : answer.body, answer);
  return Object.defineProperty(response, 'url', { value: answer.url });
}

function contextOf(facts: CallFacts): sdk.IntegrationContext {
  const logAt = (level: sdk.LogLevel) => (message: string, fields?: object) =>
    write(level, fields ? `${message} ${inspect(fields, { depth: 4 })}` : String(message));
  return {
    ...facts,
    signal: limit.signal,
    getConfig: async () => facts.config,
    logger: { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') },
    table: (table) => ({
      insert: (row) => ask({ type: 'table', request: { operation: 'insert', table, row } }),
      find: (where = {}, options = {}) =>
        ask({ type: 'table', request: { operation: 'find', table, where, options } }),
      update: (where, row) => ask({ type: 'table', request: { operation: 'update', table, where, row } }),
      delete: (where) => ask({ type: 'table', request: { operation: 'delete', table, where } }),
    }),
  };
}

async function perform({ file, call }: Task): Promise<string> {
  lines = 0;
  limit = new AbortController();
  tell({ type: 'started' });
  const action = await jiti.import(file, { default: true });
  if (typeof action !== 'function') throw new Error('The handler must `export default defineAction(…)`');
  if (!call) return 'null';

  const { input, ...facts } = call;
  const result = await action(contextOf(facts), input);
  const json = JSON.stringify(result ?? null);
  if (json === undefined) throw new Error('The result is not JSON');
  if (json.length > MAX_RESULT_LENGTH) throw new Error(`The result is over ${MAX_RESULT_LENGTH} characters`);
  return json;
}

const jiti = createJiti(import.meta.url, {
  // Its cache would be a shared temporary folder, from which code is then run.
  fsCache: false,
  virtualModules: { 'turno-gateway/sdk': sdk, '@fyso/integrations-sdk': sdk },
});
// Loads the compiler now, so that no handler's time pays for it.
jiti.transform({ source: 'export {}', ts: true });

// Handlers written for Fyso use `IntegrationError` without importing it.
Object.assign(globalThis, { fetch: fetchThroughGateway, IntegrationError: sdk.IntegrationError });
// A secret that is cut short could no longer be recognised.
inspect.defaultOptions.maxStringLength = null;
for (const [stream, level] of [
  [process.stdout, 'info'],
  [process.stderr, 'error'],
] as const) {
  stream.write = (chunk: string | Uint8Array): boolean => {
    write(level, Buffer.from(chunk).toString());
    return true;
  };
}

// A handler that spins never hears that the gateway was killed, so another thread watches for that.
new Worker(
  `setInterval(() => {
     try { process.kill(${process.ppid}, 0); } catch { process.kill(process.pid, 'SIGKILL'); }
   }, 1000);`,
  { eval: true },
).unref();
process.on('disconnect', () => process.exit());
// Ctrl-C and service managers signal every process of the group, while the gateway still finishes its turns.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('uncaughtException', (error) => tell({ type: 'failure', failure: failureOf(error), fatal: true }));

process.on('message', (message: ToHandler) => {
  switch (message.type) {
    case 'task':
      perform(message).then(
        (json) => tell({ type: 'result', json }),
        (error) => tell({ type: 'failure', failure: failureOf(error) }),
      );
      break;
    case 'abort':
      limit.abort();
      break;
    case 'answer': {
      const { id, value, failure } = message;
      const asker = waiting.get(id);
      waiting.delete(id);
      if (!failure) asker?.resolve(value);
      else
        asker?.reject(
          failure.foreseen ? new sdk.IntegrationError(failure.message, failure) : new Error(failure.message),
        );
    }
  }
});
