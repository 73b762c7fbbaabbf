import { type IntegrationContext, IntegrationError } from 'turno-gateway/sdk';

export type Context = IntegrationContext<{ webhook_url: string }>;

export interface Sent {
  success: true;
  messageId: string;
}

interface Answer {
  id?: string;
  code?: number;
  message?: string;
  retry_after?: number;
}

const USER_AGENT = 'DiscordBot (https://www.npmjs.com/package/turno-gateway, 1.0.0)';
const UNKNOWN_WEBHOOK = 10_015;
const BAD_TOKEN = 50_027;
const INPUT_FAULTS: Record<number, string> = {
  50006: 'The message is empty.',
  50035: 'Discord found the message invalid.',
  220001: 'This is a forum channel, so give a thread_name.',
  220002: 'This webhook posts in one thread, so leave thread_name out.',
};

/** When the webhook may be called again. A handler's process serves one webhook. */
let quietUntil = 0;

export function refuse(message: string): never {
  throw new IntegrationError(message, { invalidInput: true });
}

/** The manifest's limits count code points. Discord's unit is not documented, so this counts the larger one. */
export function requireLength(name: string, text: string, limit: number): void {
  if (text.length > limit)
    refuse(`${name} has ${text.length} characters, and Discord takes ${limit}. Shorten it.`);
}

export async function send(ctx: Context, message: object): Promise<Sent> {
  const url = webhookUrl(ctx);
  // Without it Discord gives no error for a message that it did not save.
  url.searchParams.set('wait', 'true');
  // A model or a customer wrote the text, so it must ping nobody.
  const { id } = await request(ctx, url, JSON.stringify({ ...message, allowed_mentions: { parse: [] } }));
  if (!id) throw new IntegrationError('Discord did not confirm the message.');
  return { success: true, messageId: id };
}

export function webhookUrl({ config }: Context): URL {
  const url = new URL(config.webhook_url);
  // Older versions, which a copied URL may get, give retry_after in milliseconds.
  url.pathname = url.pathname.replace(/^\/api\/(v\d+\/)?/, '/api/v10/').replace(/\/$/, '');
  return url;
}

/** Posts the body, or reads the webhook when there is none. */
export async function request({ signal }: Context, url: URL, body?: string): Promise<Answer> {
  const waitMs = quietUntil - Date.now();
  if (waitMs > 2500) throw rateLimited(waitMs);
  if (waitMs > 0) await new Promise((resolve) => setTimeout(resolve, waitMs));

  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { 'User-Agent': USER_AGENT, ...(body && { 'Content-Type': 'application/json' }) },
    body,
    redirect: 'error',
    signal,
  });
  const { status, headers } = response;
  // Cloudflare, in front of Discord, answers in HTML.
  const answer: Answer = (await response.json().catch(() => null)) ?? {};
  if (headers.get('X-RateLimit-Remaining') === '0') {
    quietUntil = Date.now() + Number(headers.get('X-RateLimit-Reset-After')) * 1000;
  }
  if (response.ok) return answer;

  if (status === 429) {
    const retryAfterMs = Math.ceil((Number(answer.retry_after ?? headers.get('Retry-After')) || 1) * 1000);
    quietUntil = Date.now() + retryAfterMs;
    throw rateLimited(retryAfterMs);
  }
  if (answer.code === UNKNOWN_WEBHOOK || answer.code === BAD_TOKEN) {
    // Discord restricts an address that keeps calling such a URL.
    throw new IntegrationError(
      'The Discord webhook no longer exists, or its token is wrong. It needs a new URL.',
      {
        statusCode: status,
        deactivate: true,
      },
    );
  }
  const fault = INPUT_FAULTS[answer.code ?? 0];
  // Not retried: after a 5xx the message may have been posted all the same.
  throw new IntegrationError(fault ?? `Discord refused the request: ${answer.message ?? 'no reason given'}`, {
    statusCode: status,
    invalidInput: Boolean(fault),
  });
}

function rateLimited(retryAfterMs: number): IntegrationError {
  return new IntegrationError(
    `Discord's rate limit was reached. Try again in ${Math.ceil(retryAfterMs / 1000)} s.`,
    {
      statusCode: 429,
      retryable: true,
      retryAfterMs,
    },
  );
}
