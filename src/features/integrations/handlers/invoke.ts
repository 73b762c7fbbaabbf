import type { ChildProcess } from 'node:child_process';
import { messageOf } from '../../../platform/errors.js';
import { readAtMost } from '../../../sdk/download.js';
import type { LogLevel } from '../../../sdk/integration.js';
import { storableJson, storableText } from '../../../sdk/storable.js';
import type { Scrubber } from '../scrubber.js';
import type { HandlerPool } from './pool.js';
import {
  type Failure,
  type FromHandler,
  failureOf,
  type HostRequest,
  MAX_BODY_BYTES,
  type Task,
  type ToHandler,
  type WireRequest,
  type WireResponse,
} from './protocol.js';

const START_LIMIT_MS = 20_000;
/** Between a handler's abort signal and its end. */
const GRACE_MS = 200;
const MAX_TEXT_LENGTH = 2000;

/** All that a handler can reach. */
export interface HandlerAccess {
  /** Calls with the same key may share a process. */
  key: string;
  fetch(url: string, init: RequestInit): Promise<Response>;
  table(request: unknown): Promise<unknown>;
  scrubber: Scrubber;
  signal: AbortSignal;
}

export interface OutputLine {
  level: LogLevel;
  text: string;
}

/** How one run of a handler went. Nothing in it holds a secret. */
export interface Attempt {
  result?: unknown;
  failure?: Failure;
  timedOut: boolean;
  lines: OutputLine[];
}

interface Ending {
  json?: string;
  failure?: Failure;
  /** The process may serve another call. */
  sound: boolean;
  timedOut?: boolean;
}

/** Runs a handler once. It throws only when no process became free. */
export async function invoke(
  pool: HandlerPool,
  task: Task & { timeoutMs: number },
  access: HandlerAccess,
): Promise<Attempt> {
  const clean = (text: string): string =>
    storableText(access.scrubber.text(storableText(text)).slice(0, MAX_TEXT_LENGTH));
  const lines: OutputLine[] = [];
  const child = await pool.take(access.key, access.signal);
  const ending = await converse(child, task, access, ({ level, text }) =>
    lines.push({ level, text: clean(text) }),
  );
  pool.giveBack(child, ending);

  const { json = 'null', failure, timedOut = false } = ending;
  if (failure) return { failure: { ...failure, message: clean(failure.message) }, timedOut, lines };
  try {
    return { result: access.scrubber.json(storableJson(JSON.parse(json))), timedOut, lines };
  } catch {
    return { failure: { message: 'The result is nested too deeply', foreseen: false }, timedOut, lines };
  }
}

function converse(
  child: ChildProcess,
  { timeoutMs, file, call }: Task & { timeoutMs: number },
  access: HandlerAccess,
  onLine: (line: OutputLine) => void,
): Promise<Ending> {
  const over = new AbortController();
  // A process that cannot be written to has ended, which its `exit` reports.
  const send = (message: ToHandler): unknown => over.signal.aborted || child.send(message, () => {});

  return new Promise((resolve) => {
    let stopping: Ending | undefined;
    const end = (ending: Ending): void => {
      clearTimeout(timer);
      over.abort();
      child.off('message', hear).off('exit', exited).off('error', failed);
      access.signal.removeEventListener('abort', cancel);
      resolve(stopping ?? ending);
    };
    const broken = (message: string): Ending => ({ failure: { message, foreseen: false }, sound: false });
    const stop = (ending: Ending): void => {
      if (stopping) return;
      stopping = ending;
      send({ type: 'abort' });
      clearTimeout(timer);
      timer = setTimeout(() => end(ending), GRACE_MS);
    };
    const timeOut = (): void => {
      const message = `The tool gave no answer within ${timeoutMs / 1000} s.`;
      stop({ failure: { message, foreseen: true }, sound: false, timedOut: true });
    };
    const cancel = (): void => stop(broken('The call was cancelled'));
    const failed = (error: Error): void => end(broken(`The handler's process failed: ${messageOf(error)}`));
    const exited = (code: number | null, signal: string | null): void =>
      end(broken(`The handler's process ended (${signal ?? `exit code ${code}`})`));

    const hear = (message: FromHandler): void => {
      switch (message.type) {
        case 'started':
          if (stopping) break;
          clearTimeout(timer);
          timer = setTimeout(timeOut, timeoutMs);
          break;
        case 'line':
          onLine(message);
          break;
        case 'result':
          end({ json: message.json, sound: true });
          break;
        case 'failure':
          end({ failure: message.failure, sound: !message.fatal });
          break;
        case 'fetch':
        case 'table':
          answer(message, access, over.signal).then(
            (value) => send({ type: 'answer', id: message.id, value }),
            (error) => send({ type: 'answer', id: message.id, failure: failureOf(error) }),
          );
      }
    };

    let timer = setTimeout(() => end(broken("The handler's process did not start")), START_LIMIT_MS);
    child.on('message', hear).on('exit', exited).on('error', failed);
    access.signal.addEventListener('abort', cancel);
    send({ type: 'task', file, call });
  });
}

function answer(question: HostRequest, access: HandlerAccess, signal: AbortSignal): Promise<unknown> {
  return question.type === 'table' ? access.table(question.request) : relay(question.request, access, signal);
}

async function relay(
  { url, ...init }: WireRequest,
  access: HandlerAccess,
  signal: AbortSignal,
): Promise<WireResponse> {
  const response = await access.fetch(url, { ...init, signal });
  const body = await readAtMost(response.body, MAX_BODY_BYTES);
  if (!body) throw new Error('The response is over 10 MB');
  const { status, statusText, headers } = response;
  return { url: response.url, status, statusText, headers: [...headers], body };
}
