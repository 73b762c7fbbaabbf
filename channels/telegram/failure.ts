import { GrammyError, HttpError } from 'grammy';
import { ChannelError } from '../../src/sdk/channel.js';

/** What went wrong in a call, with no secret in it. grammY's own errors hold the URL, and so the token. */
export interface Failure {
  /** Telegram's error code, or null when it gave no usable answer. */
  code: number | null;
  description: string;
  retryAfterMs?: number;
  /** The chat's new id, when a group has become a supergroup. */
  movedTo?: number;
}

export function readFailure(error: unknown, token: string): Failure {
  // A proxy's JSON error page also becomes a GrammyError, but one with no code.
  if (!(error instanceof GrammyError) || typeof error.error_code !== 'number') {
    return { code: null, description: networkCause(error) };
  }

  const { retry_after: seconds, migrate_to_chat_id: movedTo } = error.parameters;
  // The part after the colon is the secret, and looks the same in an echoed URL that encodes the colon.
  const secret = token.slice(token.indexOf(':') + 1);
  return {
    code: error.error_code,
    description: String(error.description).replaceAll(secret, '[token]').slice(0, 300),
    retryAfterMs: typeof seconds === 'number' && seconds >= 0 ? seconds * 1000 : undefined,
    movedTo,
  };
}

/** Never the error's own message, which may quote the URL or the response. */
function networkCause(error: unknown): string {
  const cause = error instanceof HttpError ? error.error : null;
  if (cause instanceof Error && 'code' in cause && typeof cause.code === 'string') return cause.code;
  if (cause instanceof Error && cause.message.includes('timed out')) return 'timed out';
  return 'the answer was not from a Bot API server';
}

export function isBadToken({ code }: Failure): boolean {
  return code === 401 || code === 404;
}

export function isOutage({ code }: Failure): boolean {
  return code === null || code >= 500;
}

/** The likely cause and what to do, for the admin. */
export function explain(failure: Failure): string {
  const { code, description } = failure;
  const said = `${code}: ${description}`;

  if (code === null) {
    return `Telegram could not be reached (${description}). Check this server's network, and TURNO_TELEGRAM_API_ROOT if it is set.`;
  }
  if (code === 401) {
    return `Telegram refused the bot token (${said}). It is wrong or was revoked: get the current one from @BotFather and connect the bot again.`;
  }
  if (code === 404) {
    return `Telegram knows no such bot (${said}). Check the token with @BotFather, and TURNO_TELEGRAM_API_ROOT if it is set.`;
  }
  if (code === 409) {
    const rival = /webhook/i.test(description) ? 'has set a webhook for' : 'is polling';
    return `Another program ${rival} this bot (${said}). Stop it, or revoke the token with @BotFather and connect the bot with the new one.`;
  }
  if (code === 429) return `Telegram is limiting this bot's calls (${said}). Wait, and it will pass.`;
  if (code >= 500) return `Telegram is having trouble (${said}). Wait, and it should pass.`;
  if (/bad webhook/i.test(description)) {
    return `Telegram refused the webhook (${said}). TURNO_PUBLIC_URL must be a public HTTPS address on port 443, 80, 88 or 8443; unset it to poll instead.`;
  }
  return `Telegram refused the call (${said}).`;
}

/** Awaits a Bot API call, and turns its failure into a `ChannelError`. */
export async function orChannelError<T>(call: Promise<T>, token: string): Promise<T> {
  try {
    return await call;
  } catch (error) {
    const failure = readFailure(error, token);
    const kind = isOutage(failure) ? 'unreachable' : 'refused';
    throw new ChannelError(kind, explain(failure), failure.retryAfterMs);
  }
}
