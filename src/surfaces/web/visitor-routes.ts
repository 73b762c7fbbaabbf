import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type Appearance, MAX_FILE_MIB, type NewMessage } from '../../../channels/web/widget/protocol.js';
import { RateLimited, type Visit } from '../../features/web-chat/limits.js';
import type { Site } from '../../features/web-chat/site.js';
import { TurnoError } from '../../platform/errors.js';
import { MAX_MESSAGE_LENGTH } from '../../sdk/message.js';
import { sendClosedPage, sendPage, sendWidget } from './page.js';
import { type StreamNeeds, VisitorStream } from './stream.js';

const CHAT = '/chat/:tenant/:agent';
/** The longest message fits, however it is escaped. */
const MAX_BODY_BYTES = 128 * 1024;

// No cookie is involved and the origin is checked here, so any page may read an answer, or why it got none.
const HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'retry-after',
  'cache-control': 'no-store, no-transform',
  'x-content-type-options': 'nosniff',
};

interface Call {
  Params: { tenant: string; agent: string };
}

export interface VisitorNeeds extends StreamNeeds {
  publicUrl: string | null;
}

/** All that a visitor's browser calls. */
export class VisitorRoutes {
  private readonly streams = new Set<VisitorStream>();
  private readonly publicUrl: URL | null;
  private stopped = false;

  constructor(private readonly needs: VisitorNeeds) {
    this.publicUrl = needs.publicUrl ? new URL(needs.publicUrl) : null;
  }

  /** The hooks apply to every route of `server`, so it is a scope of its own. */
  register(server: FastifyInstance): void {
    const { visitors } = this.needs;
    server.addContentTypeParser(
      'application/json',
      { parseAs: 'string' },
      server.getDefaultJsonParser('error', 'error'),
    );
    server.addHook('onRequest', async (_request, reply) => void reply.headers(HEADERS));
    server.addHook('onError', async (_request, reply, error) => {
      if (error instanceof RateLimited) reply.header('retry-after', error.retryAfterSeconds);
    });
    server.options(`${CHAT}/:call`, (_request, reply) =>
      reply
        .code(204)
        .headers({
          'access-control-allow-headers': 'authorization, content-type',
          'access-control-max-age': 7200,
        })
        .send(),
    );

    server.get('/widget.js', sendWidget);
    server.get<Call>(CHAT, async (request, reply) => {
      try {
        return sendPage(await this.siteOf(request), this.publicUrl?.pathname.replace(/\/$/, '') ?? '', reply);
      } catch (error) {
        const isMissing = error instanceof TurnoError && error.code === 'not_found';
        if (!isMissing || !request.headers.accept?.includes('text/html')) throw error;
        return sendClosedPage(request, reply);
      }
    });
    server.get<Call>(`${CHAT}/appearance`, async (request) => appearanceOf(await this.siteOf(request)));

    server.post<Call>(`${CHAT}/visitors`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      const token = await visitors.admit(await this.siteOf(request), request.ip);
      return reply.code(201).send({ token });
    });

    server.post<Call & { Body: NewMessage }>(
      `${CHAT}/messages`,
      { bodyLimit: MAX_BODY_BYTES },
      async (request, reply) => {
        const key = await visitors.send(await this.visitOf(request), request.body);
        return reply.code(202).send({ key });
      },
    );

    server.post<Call>(`${CHAT}/restart`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      await visitors.restart(await this.visitOf(request));
      return reply.code(204).send();
    });

    server.post<Call & { Querystring: { name?: unknown } }>(
      `${CHAT}/files`,
      {
        bodyLimit: MAX_FILE_MIB * 2 ** 20,
        onRequest: async (request) => visitors.admitFile(await this.visitOf(request)),
      },
      async (request, reply) => {
        const { body, query, headers } = request;
        const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
        const upload = { name: String(query.name ?? ''), statedType: headers['content-type'], bytes };
        return reply.code(201).send(await visitors.upload(await this.visitOf(request), upload));
      },
    );

    server.get<Call>(`${CHAT}/events`, { exposeHeadRoute: false }, async (request, reply) => {
      const visit = await this.visitOf(request);
      const release = await visitors.openStream(visit);
      const response = reply.hijack().raw;
      if (this.stopped || response.destroyed) {
        release();
        response.destroy();
        return;
      }
      response.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
      const stream = new VisitorStream(this.needs, visit, response);
      this.streams.add(stream);
      response.once('close', () => {
        this.streams.delete(stream);
        release();
      });
    });
  }

  stop(): void {
    this.stopped = true;
    for (const stream of this.streams) stream.end();
  }

  private async visitOf(request: FastifyRequest<Call>): Promise<Visit> {
    return this.needs.visitors.identify(
      await this.siteOf(request),
      request.headers.authorization,
      request.ip,
    );
  }

  private siteOf({ params, headers: { origin }, host }: FastifyRequest<Call>): Promise<Site> {
    const own = [this.publicUrl?.origin, `http://${host}`, `https://${host}`];
    return this.needs.visitors.site(params.tenant, params.agent, own.includes(origin) ? undefined : origin);
  }
}

function appearanceOf({ channelId, agentName, settings }: Site): Appearance {
  const { title = agentName, color, position, welcome = null, welcome_buttons, language = null } = settings;
  return {
    channel: channelId,
    title,
    color,
    position,
    welcome,
    welcome_buttons,
    language,
    max_message_length: MAX_MESSAGE_LENGTH,
    allow_files: settings.allow_files,
  };
}
