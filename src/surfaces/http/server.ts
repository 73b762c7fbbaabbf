import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Authenticator } from '../../core/access/authenticator.js';
import type { Caller } from '../../core/access/caller.js';
import { FLOW_JSON_SCHEMA } from '../../core/agents/flow-input.js';
import type { ChannelRegistry } from '../../core/channels/registry.js';
import type { Metrics } from '../../ops/metrics.js';
import { codeOf, HTTP_STATUS, messageOf, refusal, type TurnoError } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import { publicError } from '../../platform/public-error.js';
import { forRequest } from '../../platform/tenant-work.js';
import { Download } from '../rest/download.js';
import { openApiDocument } from '../rest/openapi.js';
import { ROUTES } from '../rest/routes.js';
import type { UseCases } from '../use-cases.js';
import { cookieOf } from './cookie.js';
import { ignoreForwardedPorts } from './forwarded-for.js';

const MAX_STREAM_MS = 600_000;
const MAX_BODY_BYTES = 2 * 1024 * 1024;

export interface GraphqlEndpoint {
  playground(withExamples: boolean): Promise<string>;
  execute(
    request: { method: string; url: string; accept?: string; body?: Buffer },
    caller: Caller,
    streamEnded: AbortSignal,
  ): Promise<Response>;
}

export interface ServerSetup {
  use: UseCases;
  authenticator: Authenticator;
  registry: ChannelRegistry;
  metrics: Metrics;
  graphql: GraphqlEndpoint;
  /** For each store, why it cannot be used, or null. */
  problems(): Promise<{ database: string | null; locks: string | null }>;
  trustedProxies: string[];
  log: Log;
}

interface Raw {
  Body: Buffer | undefined;
  Params: Record<string, string>;
  Querystring: Record<string, unknown>;
}

/** The HTTP server, with the webhooks, REST, GraphQL and the health routes. */
export function createServer({
  use,
  authenticator,
  registry,
  metrics,
  graphql,
  problems,
  trustedProxies,
  log,
}: ServerSetup): FastifyInstance {
  const refuse = (cause: unknown, request: FastifyRequest, reply: FastifyReply): FastifyReply => {
    const error = publicError(requestFault(cause, request) ?? cause, log).toJSON();
    const { message, ...extensions } = error;
    const { code } = error;
    if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer');
    reply.code(HTTP_STATUS[code]).type('application/json');
    return request.routeOptions?.url === '/graphql'
      ? reply.send({ errors: [{ message, extensions }] })
      : reply.send({ error });
  };
  const callerOf = ({ headers, params }: FastifyRequest<Raw>): Promise<Caller> => {
    const tenant = params.slug ?? (headers['x-tenant']?.toString() || undefined);
    const cookie = cookieOf(headers);
    return cookie && !headers.authorization
      ? authenticator.authenticateCookie(cookie, tenant)
      : authenticator.authenticate(headers.authorization, tenant);
  };
  /** Runs a request that has an Idempotency-Key once, and answers a repeat as the first. `body` tells requests apart. */
  const answerOnce = async (
    { headers }: FastifyRequest<Raw>,
    reply: FastifyReply,
    { caller, key, body }: { caller: Caller; key: string; body: string },
    work: () => Promise<[status: number, json: string]>,
  ): Promise<FastifyReply> => {
    const keyed = { key, body, credential: headers.authorization || (cookieOf(headers) ?? '') };
    const answer = await forRequest(caller, () =>
      use.once.run(caller, keyed, async () => (await work()).join('')),
    );
    return reply
      .code(Number(answer.slice(0, 3)))
      .type('application/json')
      .send(answer.slice(3));
  };

  const server = Fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 30_000,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true },
    frameworkErrors: refuse,
  });
  if (trustedProxies.length > 0) ignoreForwardedPorts(server);
  server.setErrorHandler(refuse);
  server.setNotFoundHandler(({ method, url }) => {
    throw refusal(
      'not_found',
      'no_route',
      'There is no route {method} {path}. See /openapi.json and /graphql.',
      { method, path: url.split('?')[0] ?? '' },
    );
  });
  // Bodies stay bytes until the caller is known, and a webhook's signature is checked over them.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  server.route<Raw>({
    method: ['GET', 'POST'],
    url: '/webhooks/:kind/:channel',
    // Meta sends batches of up to 3 MB.
    bodyLimit: 2 * MAX_BODY_BYTES,
    async handler({ method, params, query, headers, body = Buffer.alloc(0) }, reply) {
      const answer = await registry.receive(params.kind ?? '', params.channel ?? '', {
        method,
        query,
        headers,
        body,
      });
      return reply.code(answer.status).send(answer.body);
    },
  });

  for (const route of ROUTES) {
    const bodyLimit = route.upload?.maxBytes ?? route.maxBytes;
    server.route<Raw>({
      method: route.method,
      url: route.path,
      bodyLimit,
      // A large upload is not read from a stranger.
      onRequest: bodyLimit ? [async (request) => void (await callerOf(request))] : [],
      async handler(request, reply) {
        const { params, query, headers, body: bytes = Buffer.alloc(0) } = request;
        const caller = await callerOf(request);
        const param = (name: string): string => params[name] ?? '';
        const body = route.body && parseJson(bytes);
        const handle = async (): Promise<unknown> => {
          const handled = await route.handle({ use, caller, param, query, headers, body, bytes });
          const { slug: _, ...named } = params;
          if (route.method !== 'GET')
            await use.audit.record(caller, route.name, { ...named, input: body }, handled);
          return handled;
        };
        const key = headers['idempotency-key']?.toString();
        if (key && route.upload) {
          const print = `${request.url} ${createHash('sha256').update(bytes).digest('hex')}`;
          return answerOnce(request, reply, { caller, key, body: print }, async () => {
            try {
              return [route.status, JSON.stringify(await handle())];
            } catch (cause) {
              const error = publicError(cause, log).toJSON();
              return [HTTP_STATUS[error.code], JSON.stringify({ error })];
            }
          });
        }
        const result = await forRequest(caller, handle);
        const stream = result instanceof Download ? result.body : result;
        if (stream instanceof Readable)
          stream.once(
            'close',
            authenticator.watch.add(caller, () => reply.raw.destroy()),
          );
        if (result instanceof Download) return result.send(reply);
        if (typeof route.response === 'string')
          reply.type(route.formats?.[String(query.format)] ?? route.response);
        return reply.code(route.status).send(result);
      },
    });
  }

  server.get<Raw>('/files/:id', async ({ params, query, headers }, reply) => {
    const file = await use.files.openLink(params.id ?? '', String(query.expires), String(query.signature));
    // The widget shows it on the business's own site.
    reply.header('cross-origin-resource-policy', 'cross-origin');
    return new Download(use.files, file, headers.range).send(reply);
  });

  const streams = new Set<AbortController>();
  server.addHook('preClose', async () => {
    for (const stream of streams) stream.abort();
  });
  server.route<Raw>({
    method: ['GET', 'POST'],
    url: '/graphql',
    async handler(request, reply) {
      const { method, url, headers, body } = request;
      const asksNothing = method !== 'POST' && !/[?&]query=/.test(url);
      // The page holds no data. What is run in it needs the token, like any other call.
      if (asksNothing || (method !== 'POST' && headers.accept?.includes('text/html'))) {
        return reply.type('text/html; charset=utf-8').send(await graphql.playground(asksNothing));
      }
      const caller = await callerOf(request);
      const stream = new AbortController();
      const key = headers['idempotency-key']?.toString();
      if (key && body) {
        return answerOnce(request, reply, { caller, key, body: body.toString() }, async () => {
          const first = await graphql.execute({ method, url, body }, caller, stream.signal);
          return [first.status, await first.text()];
        });
      }
      const response = await forRequest(caller, () =>
        graphql.execute({ method, url, accept: headers.accept, body }, caller, stream.signal),
      );
      const type = response.headers.get('content-type') ?? 'application/json';
      reply.code(response.status).type(type);
      if (!type.startsWith('text/event-stream')) return reply.send(await response.text());

      const unwatch = authenticator.watch.add(caller, () => stream.abort());
      const limit = setTimeout(() => stream.abort(), MAX_STREAM_MS);
      streams.add(stream);
      reply.raw.once('close', () => {
        unwatch();
        clearTimeout(limit);
        streams.delete(stream);
        stream.abort();
      });
      if (reply.raw.closed) reply.raw.emit('close');
      return reply.headers({ 'cache-control': 'no-cache', 'x-accel-buffering': 'no' }).send(response.body);
    },
  });

  server.get('/', (_request, reply) => reply.redirect('/graphql'));
  server.get('/openapi.json', () => openApiDocument(ROUTES));
  server.get('/flow.schema.json', () => FLOW_JSON_SCHEMA);
  server.get('/healthz', () => ({ status: 'ok' }));
  server.get('/readyz', async (_request, reply) => {
    const found = await problems();
    const [database, locks] = [!found.database, !found.locks];
    const reason = found.database ?? found.locks ?? undefined;
    // Without Redis, messages are still stored, so a load balancer should go on sending them.
    const status = database ? (locks ? 'ok' : 'degraded') : 'unavailable';
    return reply.code(database ? 200 : 503).send({ status, database, locks, reason });
  });
  server.get<Raw>('/metrics', async (request, reply) => {
    const text = await metrics.render(await callerOf(request));
    return reply.type(metrics.contentType).send(text);
  });
  return server;
}

/** Answers the requests in flight, and hangs up on each connection once it is idle. */
export async function closeServer(server: FastifyInstance): Promise<void> {
  const hangingUp = setInterval(() => server.server.closeIdleConnections(), 50);
  await server.close().finally(() => clearInterval(hangingUp));
}

export function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body) || '{}');
  } catch (error) {
    // The parser's own message can quote the body, and with it a secret.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    throw position
      ? refusal('invalid_input', 'bad_json_at', 'The body is not valid JSON (at position {position}).', {
          position: Number(position),
        })
      : refusal('invalid_input', 'bad_json', 'The body is not valid JSON.');
  }
}

/** What Fastify refuses before a route is reached. */
function requestFault(error: unknown, request: FastifyRequest): TurnoError | undefined {
  if (codeOf(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return refusal('too_large', 'body_too_large', 'The body is over {mib} MiB.', {
      mib: request.routeOptions.bodyLimit / 1024 / 1024,
    });
  }
  const refused = error instanceof Error && 'statusCode' in error && Number(error.statusCode) < 500;
  return refused ? refusal('invalid_input', 'bad_request', '{cause}', { cause: error.message }) : undefined;
}
