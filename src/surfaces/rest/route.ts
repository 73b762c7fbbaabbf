import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import type { Caller } from '../../core/access/caller.js';
import type { Input } from '../../platform/input.js';
import type { UseCases } from '../use-cases.js';

export interface Call<Body = unknown> {
  use: UseCases;
  caller: Caller;
  param(name: string): string;
  query: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  /** For a route that has a `body`. It is JSON, which the use case checks. */
  body: Body;
  /** For a route that has an `upload`. */
  bytes: Buffer;
}

export interface Route<Body extends z.ZodType = z.ZodType> {
  name: string;
  summary: string;
  method: 'GET' | 'POST' | 'PATCH';
  /** `:slug` is always the tenant. */
  path: string;
  status: 200 | 201;
  /** A JSON body. */
  body?: Body;
  /** For a JSON body that may be larger than others. */
  maxBytes?: number;
  /** A file as the body. */
  upload?: { mediaTypes: string[]; maxBytes: number };
  /** These three are by name, with what each is for. */
  params?: Record<string, string>;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  /** The schema of a JSON response, or the media type of a file that `handle` returns as a string or a stream. */
  response: z.ZodType | string;
  /** The file's other media types, by the query's `format`. */
  formats?: Record<string, string>;
  handle(call: Call<Input<Body>>): Promise<unknown>;
}

/** Gives `handle` the type of the route's body. */
export function route<Body extends z.ZodType>(definition: Route<Body>): Route {
  return definition;
}

/** A route's `query`, from the described options of its use case. */
export function queryOf(options: Record<string, z.ZodType>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(options).map(([name, option]) => [
      name,
      option.description ??
        (option instanceof z.ZodOptional ? z.globalRegistry.get(option.unwrap())?.description : '') ??
        '',
    ]),
  );
}
