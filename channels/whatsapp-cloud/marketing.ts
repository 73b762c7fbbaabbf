import type { ChannelHost, ChannelStore } from '../../src/sdk/channel.js';
import { type Failure, HAS_OPTED_OUT, IS_CAPPED, MARKETING_CAPPED, OPTED_OUT } from './failure.js';
import { NOTE } from './notes.js';

const CAP_MS = 24 * 60 * 60_000;

interface Choice {
  stopped: boolean;
  /** In milliseconds. */
  at: number;
}

/** Keeps a customer's choice to stop or resume marketing. Meta promises no order, so the latest one wins. */
export async function noteChoice(host: ChannelHost, chat: string, choice: Choice): Promise<void> {
  const key = NOTE.marketingChoice(chat);
  const known = readChoice((await host.store.get([key]))[key]);
  if (known && (known.at > choice.at || (known.at === choice.at && known.stopped === choice.stopped))) return;
  await host.marketingChosen?.(chat, choice);
  await host.store.set({ [key]: JSON.stringify(choice) }, chat);
}

/** Keeps what a failed send tells of the customer's opt-out or daily limit. Other failures change nothing. */
export async function noteRefusal(
  host: ChannelHost,
  chat: string,
  { code }: Failure,
  at: number,
): Promise<void> {
  if (code === OPTED_OUT) await noteChoice(host, chat, { stopped: true, at });
  if (code === MARKETING_CAPPED) await host.store.set({ [NOTE.cappedAt(chat)]: String(at) }, chat);
}

/** Why no marketing template may go to this customer now, if there is a reason. */
export async function marketingBar(store: ChannelStore, chat: string): Promise<string | undefined> {
  const notes = await store.get([NOTE.marketingChoice(chat), NOTE.cappedAt(chat)]);
  if (readChoice(notes[NOTE.marketingChoice(chat)])?.stopped) return HAS_OPTED_OUT;
  return Date.now() < Number(notes[NOTE.cappedAt(chat)] ?? 0) + CAP_MS ? IS_CAPPED : undefined;
}

function readChoice(stored: string | undefined): Choice | undefined {
  return stored ? JSON.parse(stored) : undefined;
}
