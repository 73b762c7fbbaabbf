import type { Api } from 'grammy';
import { z } from 'zod';
import { ChannelError } from '../../src/sdk/channel.js';
import { type Problem, problem } from '../../src/sdk/problem.js';
import { orChannelError, unexpectedAnswer } from './failure.js';

/** Telegram tries a failing webhook at least every two minutes, so an older error has passed. */
const STILL_FAILING_MINUTES = 5;
const WORTH_TELLING_MINUTES = 60;
/** A few updates are in flight at any time on a busy bot. */
const BACKLOG = 100;

const webhookInfoSchema = z.object({
  url: z.string(),
  pending_update_count: z.int(),
  last_error_date: z.int().default(0),
  last_error_message: z.string().default(''),
});

/**
 * Asks Telegram where it delivers and how that goes. `expectedUrl` is null for a bot that is polled. Throws a
 * `ChannelError` if messages do not arrive, and gives a caveat if they may be late.
 */
export async function checkDelivery(api: Api, expectedUrl: string | null): Promise<Problem | undefined> {
  const info = webhookInfoSchema.safeParse(await orChannelError(api.getWebhookInfo(), api.token)).data;
  if (!info) throw unexpectedAnswer('The answer to getWebhookInfo described no webhook.');

  const { url, pending_update_count: pending, last_error_date, last_error_message } = info;
  if (url !== (expectedUrl ?? '')) {
    // Only the host is shown, since programs put secrets in a webhook's path.
    const cause = url
      ? problem(
          'telegram_other_webhook',
          "Telegram delivers this bot's messages to another webhook, at {host}. Stop any other program that uses the bot, and connect it again.",
          { host: URL.parse(url)?.host ?? '?' },
        )
      : problem(
          'telegram_no_webhook',
          'Telegram has no webhook for this bot. Stop any other program that uses the bot, and connect it again.',
        );
    throw new ChannelError('refused', cause);
  }

  const minutesAgo = Math.max(0, Math.round((Date.now() / 1000 - last_error_date) / 60));
  const error = last_error_message.slice(0, 300);
  if (url && pending > 0 && minutesAgo <= STILL_FAILING_MINUTES) {
    throw new ChannelError(
      'refused',
      problem(
        'telegram_cannot_deliver',
        'Telegram cannot deliver to the webhook ({error}), with {pending} waiting. Check that TURNO_PUBLIC_URL reaches this gateway from the internet, with a valid certificate and no redirect.',
        { error, pending },
      ),
    );
  }
  if (pending >= BACKLOG) {
    return problem(
      'telegram_backlog',
      "{pending} updates wait at Telegram. If that does not fall, read Turno's log.",
      { pending },
    );
  }
  if (url && minutesAgo <= WORTH_TELLING_MINUTES) {
    return problem(
      'telegram_delivery_failed',
      'A delivery to the webhook failed {minutes} min ago ({error}). If that repeats, check the proxy in front of Turno.',
      { minutes: minutesAgo, error },
    );
  }
  return undefined;
}
