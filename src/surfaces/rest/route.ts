import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';
import type { Caller } from '../../core/access/caller.js';
import type { UseCases } from '../use-cases.js';

export interface Call {
  use: UseCases;
  caller: Caller;
  param(name: string): string;
  query: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  /** Parsed, for a route that has a `body`. */
  body: unknown;
  /** For a route that has an `upload`. */
  bytes: Buffer;
}

export interface Route {
  name: string;
  summary: string;
  method: 'GET' | 'POST' | 'PATCH';
  /** `:slug` is always the tenant. */
  path: string;
  status: 200 | 201;
  /** A JSON body. */
  body?: z.ZodType;
  /** A file as the body. */
  upload?: { mediaTypes: string[]; maxBytes: number };
  /** These three are by name, with what each is for. */
  params?: Record<string, string>;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  /** The schema of a JSON response, or the media type of a file that `handle` returns as a string or a stream. */
  response: z.ZodType | string;
  handle(call: Call): Promise<unknown>;
}
