import { randomUUID } from 'node:crypto';
import type { Coordination } from '../../platform/coordination.js';
import type { Log } from '../../platform/log.js';
import { causeOf } from '../../sdk/cause.js';
import { type Channel as Adapter, ChannelError, type SendResult } from '../../sdk/channel.js';
import type { Reply } from '../../sdk/message.js';
import { problem } from '../../sdk/problem.js';

const TAKEN_WITHIN_MS = 2000;
const DONE_WITHIN_MS = 30_000;
const UPLOADED_WITHIN_MS = 180_000;

/** What the admin is told of an error that is no `ChannelError`, since its text may hold a secret. */
export const UNEXPECTED_FAILURE = causeOf(
  problem('channel_crashed', "The channel failed unexpectedly. The cause is in Turno's log."),
);

/** On the wire it is an `errand`. Processes of two versions share Redis during an upgrade, so that name stays. */
type RelayedCall = { channelId: string } & (
  | { do: 'send'; chat: string; reply: Reply; deliveryId: string }
  | { do: 'typing'; chat: string }
  | { do: 'detach' }
);

/** Carries calls to the one process that holds a channel's connection. */
export class Relay {
  private readonly waiting = new Map<string, (result?: SendResult) => void>();

  constructor(
    private readonly coordination: Coordination,
    private readonly log: Log,
    /** The channel, if this process is listening on it. */
    private readonly heldHere: (channelId: string) => Adapter | undefined,
  ) {
    coordination.subscribe('errand', (event) => {
      const {
        id,
        errand: call,
        askedAt,
      }: { id: string; errand: RelayedCall; askedAt: number } = JSON.parse(event);
      const adapter = heldHere(call.channelId);
      // The asker has given up on an old call, and may have sent the reply another way.
      if (!adapter || Date.now() > askedAt + DONE_WITHIN_MS) return;
      coordination.publish('errand-news', JSON.stringify({ id }));
      void run(adapter, call, log).then((result) =>
        coordination.publish('errand-news', JSON.stringify({ id, result })),
      );
    });
    coordination.subscribe('errand-news', (event) => {
      const { id, result }: { id: string; result?: SendResult } = JSON.parse(event);
      this.waiting.get(id)?.(result);
    });
  }

  /** The same channel, usable from any process. */
  wrap(channelId: string, adapter: Adapter): Adapter {
    if (!adapter.needsListener) return adapter;
    return {
      fits: (text) => adapter.fits(text),
      fitsCaption: adapter.fitsCaption?.bind(adapter),
      templates: adapter.templates?.bind(adapter),
      download: adapter.download?.bind(adapter),
      send: (chat, reply, deliveryId) => this.ask({ do: 'send', channelId, chat, reply, deliveryId }),
      typing: async (chat) => void (await this.ask({ do: 'typing', channelId, chat })),
      detach: async () => {
        const result = await this.ask({ do: 'detach', channelId });
        if (result.outcome !== 'sent') throw new ChannelError('unreachable', result.reason);
      },
    };
  }

  private ask(call: RelayedCall): Promise<SendResult> {
    const adapter = this.heldHere(call.channelId);
    if (adapter) return run(adapter, call, this.log);
    const id = randomUUID();
    return new Promise((resolve) => {
      const finish = (result: SendResult): void => {
        clearTimeout(limit);
        this.waiting.delete(id);
        resolve(result);
      };
      const giveUp = (reason: string, afterMs: number): NodeJS.Timeout =>
        setTimeout(() => finish({ outcome: 'retry', reason, afterMs: 1000 }), afterMs);
      let limit = giveUp("No process holds the channel's connection.", TAKEN_WITHIN_MS);
      this.waiting.set(id, (result) => {
        if (result) return finish(result);
        clearTimeout(limit);
        limit = giveUp(
          'The process that holds the connection did not say whether the reply left.',
          call.do === 'send' && call.reply.files?.length ? UPLOADED_WITHIN_MS : DONE_WITHIN_MS,
        );
      });
      this.coordination.publish('errand', JSON.stringify({ id, errand: call, askedAt: Date.now() }));
    });
  }
}

async function run(adapter: Adapter, call: RelayedCall, log: Log): Promise<SendResult> {
  try {
    if (call.do === 'send') return await adapter.send(call.chat, call.reply, call.deliveryId);
    await (call.do === 'typing' ? adapter.typing?.(call.chat) : adapter.detach?.());
    return { outcome: 'sent' };
  } catch (error) {
    if (error instanceof ChannelError) return { outcome: 'retry', ...causeOf(error.problem) };
    log.error({ err: error, channel: call.channelId }, 'A channel failed');
    return { outcome: 'retry', ...UNEXPECTED_FAILURE };
  }
}
