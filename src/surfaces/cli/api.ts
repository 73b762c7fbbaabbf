import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { codeOf, messageOf } from '../../platform/errors.js';
import { Failure } from './failure.js';
import type { Server } from './find-server.js';
import { fromGraphql, type Result, type RowOf, type Variables } from './graphql.js';

/** Longer than a publish's checks may take. */
const SILENCE_LIMIT_MS = 180_000;
const CHUNK_BYTES = 64 * 1024;
const MAX_PAGE_SIZE = 100;

/** A request's body. `type` is its media type. */
export interface Body {
  bytes: Buffer;
  type: string;
  onProgress?(sentBytes: number): void;
}

type ErrorJson = Partial<Pick<Failure, 'code' | 'message' | 'problem' | 'issues'>>;
type GraphqlResponse = { data?: { result: unknown }; errors?: { message: string; extensions?: ErrorJson }[] };

/** An operation's variables as an argument, which is optional when they all are. */
type Given<Text extends string> = object extends Variables<Text> ? [Variables<Text>?] : [Variables<Text>];
type Page<Row> = { nodes: Row[]; page_info: { has_next_page: boolean; end_cursor: string | null } };

/** A client of a gateway's public API, for one tenant. It throws a `Failure`, and trusts a response to have its type. */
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

  /** The operation's one root field, which it must alias `result`, with snake_case keys as in REST. */
  async graphql<const Text extends string>(query: Text, ...[variables]: Given<Text>): Promise<Result<Text>> {
    return this.result(query, variables);
  }

  /** Reads a connection page by page: `first` rows, or else all. The operation takes `$first` and `$after`. */
  async list<const Text extends string>(query: Text, ...[variables]: Given<Text>): Promise<RowOf<Text>[]> {
    const { first: limit = Number.POSITIVE_INFINITY, ...filters } = Object(variables);
    const rows: RowOf<Text>[] = [];
    let after: string | null = null;
    do {
      const first = Math.min(MAX_PAGE_SIZE, limit - rows.length);
      const page: Page<RowOf<Text>> = await this.result(query, { ...filters, first, after });
      rows.push(...page.nodes);
      after = page.page_info.has_next_page ? page.page_info.end_cursor : null;
    } while (after && rows.length < limit);
    return rows;
  }

  /** A path under /api/tenants/<slug>. Without `--tenant` it asks for the slug, which a key does not reveal. */
  async tenantPath(rest: string): Promise<string> {
    this.slug ??= this.tenant ?? (await this.graphql('{ result: tenant { slug } }')).slug;
    return `/api/tenants/${encodeURIComponent(this.slug)}${rest}`;
  }

  /** Sends a request, and gives the body of a successful response. A redirect is not followed, so the token goes nowhere else. */
  async send(method: string, path: string, body?: Body): Promise<Buffer> {
    const { url } = this.server;
    const { status, bytes } = await this.httpRequest(method, path, body).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    if (status < 300) return bytes;
    this.parse(bytes, status);
    throw new Failure('unreachable', `${url} answered with HTTP ${status}, and not as Turno does.`);
  }

  private async result<Value>(query: string, variables: unknown): Promise<Value> {
    const { data } = await this.rest<GraphqlResponse>('POST', '/graphql', { query, variables });
    return fromGraphql(data?.result) as Value; // See the comment on the class.
  }

  private async httpRequest(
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
    let answer: Answer & GraphqlResponse & { error?: ErrorJson };
    try {
      answer = JSON.parse(bytes.toString()) ?? {};
    } catch {
      throw new Failure(
        'unreachable',
        `${this.server.url} answered with HTTP ${status}, and not as Turno does. Check TURNO_URL or PORT.`,
      );
    }
    const [first] = answer.errors ?? [];
    const error = answer.error ?? { message: first?.message, ...first?.extensions };
    const { code, message = '', issues, problem } = error;
    // A JSON-RPC error has a number here, and is an answer like any other.
    if (typeof code !== 'string') return answer;
    throw new Failure(code, code === 'unauthorized' ? this.tokenAdvice(message) : message, issues, problem);
  }

  private tokenAdvice(message: string): string {
    const { url, token, tokenSource } = this.server;
    const cause = token
      ? `${message} It came from ${tokenSource}.`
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
