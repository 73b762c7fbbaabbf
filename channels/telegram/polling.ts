import type { Api } from 'grammy';
import type { ChannelHost } from '../../src/sdk/channel.js';
import { ALLOWED_UPDATES, grammySignal, LONG_POLL_SECONDS } from './bot-api.js';
import { orChannelError, unexpectedAnswer } from './failure.js';
import { type Update, updateSchema } from './update.js';

const batchSchema = updateSchema.array();

/** Fetches updates until the signal fires. grammY's own loop confirms them before they are stored, so a crash would lose some. */
export async function poll(
  api: Api,
  accept: (updates: Update[]) => Promise<void>,
  host: ChannelHost,
  signal: AbortSignal,
): Promise<void> {
  let offset: number | undefined;
  // The first call returns at once, so that a quiet bot shows as connected without waiting out a poll.
  let timeout = 0;

  while (!signal.aborted) {
    let updates: Update[];
    try {
      updates = await fetchUpdates(api, offset, timeout, signal);
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }

    await accept(updates);
    host.report({ state: 'connected' });

    // An offset is used once, to confirm the batch just stored. Ids restart at random after a quiet
    // week, and an offset kept that long would discard every update below it.
    const last = updates.at(-1);
    offset = last && last.update_id + 1;
    timeout = LONG_POLL_SECONDS;
  }
}

async function fetchUpdates(
  api: Api,
  offset: number | undefined,
  timeout: number,
  signal: AbortSignal,
): Promise<Update[]> {
  const call = api.getUpdates({ offset, timeout, allowed_updates: ALLOWED_UPDATES }, grammySignal(signal));
  const batch = batchSchema.safeParse(await orChannelError(call, api.token));
  if (batch.success) return batch.data;

  throw unexpectedAnswer('The answer to getUpdates was not a list of updates.');
}
