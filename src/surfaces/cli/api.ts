import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { codeOf, type Issue, messageOf } from '../../platform/errors.js';
import { Failure } from './failure.js';
import type { Server } from './find-server.js';
import { fromGraphql } from './from-graphql.js';

/** Longer than a publish's checks may take. */
const SILENCE_LIMIT_MS = 180_000;
const CHUNK_BYTES = 64 * 1024;
const MAX_PAGE_SIZE = 100;

export interface Body {
  bytes: Buffer;
  type: string;
  onProgress?(sentBytes: number): void;
}

interface Refusal {
  code: string;
  message: string;
  issues: Issue[];
}

interface Envelope {
  error?: Partial<Refusal>;
  errors?: { message: string; extensions?: Partial<Refusal> }[];
  data?: { result: unknown };
}

interface Connection<Row> {
  nodes: Row[];
  page_info: { has_next_page: boolean; end_cursor: string | null };
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

/** A gateway's public API. The types of its answers are the caller's word, since they are the API's contract. */
export class Api {
  private slug: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly tenant: string | undefined,
  ) {}

  async rest<Answer>(method: string, path: string, json?: unknown): Promise<Answer> {
    const body = json === undefined ? undefined : jsonBody(json);
    return this.parse(await this.send(method, path, body));
  }

  async upload<Answer>(path: string, body: Body): Promise<Answer> {
    return this.parse(await this.send('POST', path, body));
  }

  /** The operation's one root field, which it must call `result`, in the manner of REST. */
  async graphql<Answer>(query: string, variables: object = {}): Promise<Answer> {
    const { data } = await this.rest<Envelope>('POST', '/graphql', { query, variables });
    return fromGraphql(data?.result) as Answer; // See the comment on the class.
  }

  /** Reads a connection, whose operation takes `$first` and `$after` and selects `PAGE_INFO`. */
  async list<Row>(query: string, variables: object = {}, limit = Number.POSITIVE_INFINITY): Promise<Row[]> {
    const rows: Row[] = [];
    let after: string | null = null;
    do {
      const first = Math.min(MAX_PAGE_SIZE, limit - rows.length);
      const page: Connection<Row> = await this.graphql(query, { ...variables, first, after });
      rows.push(...page.nodes);
      after = page.page_info.has_next_page ? page.page_info.end_cursor : null;
    } while (after && rows.length < limit);
    return rows;
  }

  /** For the routes that have the tenant in their path. A key does not say which tenant it is of. */
  async tenantPath(rest: string): Promise<string> {
    this.slug ??= this.tenant ?? (await this.graphql<{ slug: string }>('{ result: tenant { slug } }')).slug;
    return `/api/tenants/${encodeURIComponent(this.slug)}${rest}`;
  }

  /** The bytes of an answer that is a success. A redirect is not followed, so the token goes nowhere else. */
  async send(method: string, path: string, body?: Body): Promise<Buffer> {
    const { url } = this.server;
    const { status, bytes } = await this.exchange(method, path, body).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    if (status < 300) return bytes;
    this.parse(bytes, status);
    throw new Failure('unreachable', `${url} answered with HTTP ${status}, and not as Turno does.`);
  }

  private async exchange(
    method: string,
    path: string,
    body?: Body,
  ): Promise<{ status: number; bytes: Buffer }> {
    const { url, token } = this.server;
    // Unlike fetch, these tell how much of a body has left.
    const { request } = await (url.startsWith('https:') ? import('node:https') : import('node:http'));
    const headers = {
      accept: 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...(this.tenant && { 'x-tenant': encodeURIComponent(this.tenant) }),
      ...(body && { 'content-type': body.type, 'content-length': body.bytes.length }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      // Node's 250 ms for a host's first address are too few for a distant gateway.
      const options = { method, headers, timeout: SILENCE_LIMIT_MS, autoSelectFamilyAttemptTimeout: 2500 };
      const outgoing = request(url + path, options, resolve);
      outgoing.on('error', reject).on('timeout', () => outgoing.destroy(new Error('it stopped answering')));
      Readable.from(body ? chunksOf(body) : [], { highWaterMark: 1 }).pipe(outgoing);
    });
    return { status: response.statusCode ?? 0, bytes: await buffer(response) };
  }

  private parse<Answer>(bytes: Buffer, status = 200): Answer {
    let answer: Envelope & Answer;
    try {
      answer = JSON.parse(bytes.toString()) ?? {};
    } catch {
      throw new Failure(
        'unreachable',
        `${this.server.url} answered with HTTP ${status}, and not as Turno does. Check TURNO_URL or PORT.`,
      );
    }
    const [first] = answer.errors ?? [];
    const { code, message = '', issues } = answer.error ?? { message: first?.message, ...first?.extensions };
    // A JSON-RPC error has a number here, and is an answer like any other.
    if (typeof code !== 'string') return answer;
    throw new Failure(code, code === 'unauthorized' ? this.tokenAdvice(message) : message, issues);
  }

  private tokenAdvice(refusal: string): string {
    const { url, token, tokenSource } = this.server;
    const cause = token
      ? `${refusal} It came from ${tokenSource}.`
      : `Turno is running at ${url}, but there is no token in ${tokenSource}.`;
    return `${cause} Run this in the server's folder, or set TURNO_DATA_DIR or TURNO_TOKEN.`;
  }

  private unreachable(error: unknown): Failure {
    const { url, isLocal } = this.server;
    return new Failure(
      'unreachable',
      isLocal && codeOf(error) === 'ECONNREFUSED'
        ? `Nothing is running at ${url}. Start Turno with "turno serve", or set TURNO_URL to where it is.`
        : `Cannot reach ${url}: ${messageOf(error)}.`,
    );
  }
}

function jsonBody(json: unknown): Body {
  return { bytes: Buffer.from(JSON.stringify(json)), type: 'application/json' };
}

function* chunksOf({ bytes, onProgress }: Body): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
    onProgress?.(Math.min(bytes.length, start + CHUNK_BYTES));
  }
}
