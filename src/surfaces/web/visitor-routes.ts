import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Appearance, NewMessage } from '../../../channels/web/widget/protocol.js';
import { Limits, RateLimited, type Visit } from '../../features/web-chat/limits.js';
import { ANY_ORIGIN } from '../../features/web-chat/settings.js';
import { findSite, type Site } from '../../features/web-chat/site.js';
import { VisitorTokens } from '../../features/web-chat/visitor-tokens.js';
import type { Cipher } from '../../platform/cipher.js';
import { TurnoError } from '../../platform/errors.js';
import { parseInput } from '../../platform/input.js';
import { MAX_MESSAGE_LENGTH } from '../../sdk/message.js';
import type { Inbox } from '../../turns/inbox.js';
import { sendPage, sendWidget } from './page.js';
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

const messageInput: z.ZodType<NewMessage> = z.strictObject({
  key: z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, - or _'),
  // Not Zod's `max`, which counts an emoji as one and would let through a text that is then cut.
  text: z
    .string()
    .trim()
    .min(1, 'must not be blank')
    .refine((text) => text.length <= MAX_MESSAGE_LENGTH, `must be at most ${MAX_MESSAGE_LENGTH} characters`),
  pressed_button: z.boolean().default(false),
  language: z.string().max(100).optional(),
});

interface Call {
  Params: { tenant: string; agent: string };
}

export interface VisitorNeeds extends StreamNeeds {
  cipher: Cipher;
  inbox: Inbox;
  publicUrl: string | null;
}

/** All that a visitor's browser calls. */
export class VisitorRoutes {
  private readonly tokens: VisitorTokens;
  private readonly limits: Limits;
  private readonly streams = new Set<VisitorStream>();
  private readonly publicUrl: URL | null;
  private stopped = false;

  constructor(private readonly needs: VisitorNeeds) {
    this.tokens = new VisitorTokens(needs.cipher);
    this.limits = new Limits(needs.database, needs.cipher);
    this.publicUrl = needs.publicUrl ? new URL(needs.publicUrl) : null;
  }

  /** The hooks apply to every route of `server`, so it is a scope of its own. */
  register(server: FastifyInstance): void {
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
    server.get<Call>(CHAT, async (request, reply) =>
      sendPage(await this.siteOf(request), this.publicUrl?.pathname.replace(/\/$/, '') ?? '', reply),
    );
    server.get<Call>(`${CHAT}/appearance`, async (request) => appearanceOf(await this.siteOf(request)));

    server.post<Call>(`${CHAT}/visitors`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      const site = await this.siteOf(request);
      await this.limits.newVisitor(site, request.ip);
      return reply.code(201).send({ token: this.tokens.issue(site.channelId) });
    });

    server.post<Call>(`${CHAT}/messages`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      const visit = await this.visitOf(request);
      const message = parseInput(messageInput, request.body);
      await this.limits.message(visit);
      await this.accept(visit, message);
      return reply.code(202).send({ key: message.key });
    });

    server.get<Call>(`${CHAT}/events`, { exposeHeadRoute: false }, async (request, reply) => {
      const visit = await this.visitOf(request);
      const release = await this.limits.stream(visit);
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

  private async accept({ site, visitor }: Visit, message: NewMessage): Promise<void> {
    const { tenantId, agentId, channelId } = site;
    await this.needs.inbox.fromChannel(
      { tenantId, agentId, channelId, externalType: 'web', account: `web:${agentId}` },
      [
        {
          // One visitor's key must not shadow another's.
          dedupeKey: `${visitor}:${message.key}`,
          chat: visitor,
          sender: { id: visitor, language: message.language },
          text: message.text,
          pressedButton: message.pressed_button,
          attachments: [],
        },
      ],
    );
    this.needs.events.announce(visitor, { type: 'changed' });
  }

  private async visitOf(request: FastifyRequest<Call>): Promise<Visit> {
    const site = await this.siteOf(request);
    const visitor = this.tokens.verify(site.channelId, request.headers.authorization);
    return { site, visitor, address: request.ip };
  }

  private async siteOf({ params, headers, host }: FastifyRequest<Call>): Promise<Site> {
    const site = await findSite(this.needs.database, params.tenant, params.agent);
    const { origin } = headers;
    const own = [this.publicUrl?.origin, `http://${host}`, `https://${host}`];
    const allowed = [...own, ...site.settings.allowed_origins];
    if (!origin || allowed.includes(origin) || site.settings.allowed_origins.includes(ANY_ORIGIN))
      return site;
    throw new TurnoError(
      'forbidden',
      `${origin.slice(0, 300)} may not use this chat. Add it to allowedOrigins with connectWeb.`,
    );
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
  };
}
