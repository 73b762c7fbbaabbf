import { type IntegrationContext, isIntegrationError, type LogLevel } from '../../../sdk/integration.js';

export const MAX_BODY_BYTES = 10_000_000;
export const MAX_RESULT_LENGTH = 256_000;
/** How many lines of a handler's log are kept for one call. */
export const MAX_LINES = 50;

/** The part of a handler's context that is plain data, and so can be sent to its process. */
export type CallFacts = Pick<
  IntegrationContext,
  'config' | 'idempotencyKey' | 'tenantId' | 'contactId' | 'contact' | 'staff'
>;

/** What a handler's process is asked to run. */
export interface Task {
  file: string;
  /** Without it the handler is only loaded. */
  call?: CallFacts & { input: unknown };
}

export interface Failure {
  message: string;
  /** The handler said so itself, with an `IntegrationError`. */
  foreseen: boolean;
  statusCode?: number;
  retryable?: boolean;
  retryAfterMs?: number;
  invalidInput?: boolean;
  deactivate?: boolean;
}

/** A handler's `fetch`, as it is sent to the gateway's process. */
export interface WireRequest {
  url: string;
  method: string;
  headers: [string, string][];
  redirect: Request['redirect'];
  body: ArrayBuffer | null;
}

export interface WireResponse {
  url: string;
  status: number;
  statusText: string;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer>;
}

/** What a handler asks the gateway to do for it. */
export type HostRequest = { type: 'fetch'; request: WireRequest } | { type: 'table'; request: unknown };

export type ToHandler =
  | ({ type: 'task' } & Task)
  | { type: 'abort' }
  | { type: 'answer'; id: number; value?: unknown; failure?: Failure };

export type FromHandler =
  | (HostRequest & { id: number })
  | { type: 'started' }
  | { type: 'line'; level: LogLevel; text: string }
  | { type: 'result'; json: string }
  | { type: 'failure'; failure: Failure; fatal?: boolean };

export function failureOf(error: unknown): Failure {
  if (isIntegrationError(error)) {
    const { message, statusCode, retryable, retryAfterMs, invalidInput, deactivate } = error;
    return {
      message: String(message),
      foreseen: true,
      statusCode,
      retryable,
      retryAfterMs,
      invalidInput,
      deactivate,
    };
  }
  if (!(error instanceof Error)) return { message: String(error), foreseen: false };
  // A failed fetch says why only in its cause.
  const cause = error.cause instanceof Error ? `: ${error.cause.message}` : '';
  return { message: error.message + cause, foreseen: false };
}
