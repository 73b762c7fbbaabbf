import { GrammyError, HttpError } from 'grammy';
import { ChannelError } from '../../src/sdk/channel.js';
import { type Problem, problem } from '../../src/sdk/problem.js';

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
  const cause = error instanceof HttpError ? error.error : error;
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
export function explain({ code, description }: Failure): Problem {
  if (code === null) {
    return problem(
      'telegram_unreachable',
      `Telegram could not be reached (${description}). Check this server's network, and TURNO_TELEGRAM_API_ROOT if it is set.`,
    );
  }
  const said = { answer: `${code}: ${description}` };
  if (code === 401) {
    return problem(
      'telegram_bad_token',
      'Telegram refused the bot token ({answer}). It is wrong or was revoked: get the current one from @BotFather and connect the bot again.',
      said,
    );
  }
  if (code === 404) {
    return problem(
      'telegram_unknown_bot',
      'Telegram knows no such bot ({answer}). Check the token with @BotFather, and TURNO_TELEGRAM_API_ROOT if it is set.',
      said,
    );
  }
  if (code === 409) {
    const rival = /webhook/i.test(description) ? 'has set a webhook for' : 'is polling';
    return problem(
      'telegram_bot_in_use',
      `Another program ${rival} this bot ({answer}). Stop it, or revoke the token with @BotFather and connect the bot with the new one.`,
      said,
    );
  }
  if (code === 429)
    return problem(
      'telegram_busy',
      "Telegram is limiting this bot's calls ({answer}). Wait, and it will pass.",
      said,
    );
  if (code >= 500)
    return problem('telegram_busy', 'Telegram is having trouble ({answer}). Wait, and it should pass.', said);
  if (/bad webhook/i.test(description)) {
    return problem(
      'telegram_bad_webhook',
      'Telegram refused the webhook ({answer}). TURNO_PUBLIC_URL must be a public HTTPS address on port 443, 80, 88 or 8443; unset it to poll instead.',
      said,
    );
  }
  return problem('telegram_refused', 'Telegram refused the call ({answer}).', said);
}

/** For an answer that is not what the Bot API gives. `what` is a sentence that says which. */
export function unexpectedAnswer(what: string): ChannelError {
  return new ChannelError(
    'unreachable',
    problem('telegram_unreachable', `${what} Check TURNO_TELEGRAM_API_ROOT if it is set.`),
  );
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
