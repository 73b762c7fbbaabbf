import { randomUUID } from 'node:crypto';
import type { Coordination } from '../../platform/coordination.js';
import type { Log } from '../../platform/log.js';
import { ChannelError, type Channel as Line, type SendResult } from '../../sdk/channel.js';
import type { Reply } from '../../sdk/message.js';

const TAKEN_WITHIN_MS = 2000;
const DONE_WITHIN_MS = 30_000;

type Errand = { channelId: string } & (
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
    private readonly heldHere: (channelId: string) => Line | undefined,
  ) {
    coordination.subscribe('errand', (event) => {
      const { id, errand, askedAt }: { id: string; errand: Errand; askedAt: number } = JSON.parse(event);
      const line = heldHere(errand.channelId);
      // The asker has given up on an old errand, and may have sent the reply another way.
      if (!line || Date.now() > askedAt + DONE_WITHIN_MS) return;
      coordination.publish('errand-news', JSON.stringify({ id }));
      void run(line, errand, log).then((result) =>
        coordination.publish('errand-news', JSON.stringify({ id, result })),
      );
    });
    coordination.subscribe('errand-news', (event) => {
      const { id, result }: { id: string; result?: SendResult } = JSON.parse(event);
      this.waiting.get(id)?.(result);
    });
  }

  /** The same channel, usable from any process. */
  reach(channelId: string, line: Line): Line {
    if (!line.needsListener) return line;
    return {
      fits: (text) => line.fits(text),
      download: line.download?.bind(line),
      send: (chat, reply, deliveryId) => this.ask({ do: 'send', channelId, chat, reply, deliveryId }),
      typing: async (chat) => void (await this.ask({ do: 'typing', channelId, chat })),
      detach: async () => {
        const result = await this.ask({ do: 'detach', channelId });
        if (result.outcome !== 'sent') throw new ChannelError('unreachable', result.reason);
      },
    };
  }

  private ask(errand: Errand): Promise<SendResult> {
    const line = this.heldHere(errand.channelId);
    if (line) return run(line, errand, this.log);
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
          DONE_WITHIN_MS,
        );
      });
      this.coordination.publish('errand', JSON.stringify({ id, errand, askedAt: Date.now() }));
    });
  }
}

async function run(line: Line, errand: Errand, log: Log): Promise<SendResult> {
  try {
    if (errand.do === 'send') return await line.send(errand.chat, errand.reply, errand.deliveryId);
    await (errand.do === 'typing' ? line.typing?.(errand.chat) : line.detach?.());
    return { outcome: 'sent' };
  } catch (error) {
    if (error instanceof ChannelError) return { outcome: 'retry', reason: error.message };
    log.error({ err: error, channel: errand.channelId }, 'A channel failed');
    return { outcome: 'retry', reason: "The channel failed unexpectedly. The cause is in Turno's log." };
  }
}
