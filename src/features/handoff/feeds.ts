import type { Caller } from '../../core/access/caller.js';
import type { ConversationEvents } from '../../core/conversations/conversation-events.js';
import { type Conversation, isHandedOff } from '../../core/conversations/entities.js';
import { OpenStreams } from '../../core/conversations/open-streams.js';
import type { TranscriptEntry } from '../../core/conversations/transcript.js';
import { refusal } from '../../platform/errors.js';
import { pause } from '../../platform/waiting.js';
import type { Handoffs } from './handoffs.js';

/** Turns announce nothing while the agent has a conversation, and a handoff ends unannounced when its time is up. */
const LOOK_EVERY_MS = 1000;
const ENTRIES_WATCHED = 100;
/** In one process. Each subscription reads the database every second. */
const MAX_OPEN = { key: 50, tenant: 200, process: 500 };

export interface ConversationUpdate {
  conversation: Conversation;
  /** Those that this follower has not been given yet, oldest first. */
  entries: TranscriptEntry[];
  /** Those that it has been given, and that are different now. */
  changed: TranscriptEntry[];
}

/** Live feeds of conversations, for operators. Each is read from the database, so it holds across processes and misses nothing. */
export class ConversationFeeds {
  private readonly open = new OpenStreams();

  constructor(
    private readonly handoffs: Handoffs,
    private readonly events: ConversationEvents,
  ) {}

  /** First the conversation as it stands, and then each change. */
  async conversation(
    caller: Caller,
    id: string,
    signal: AbortSignal,
  ): Promise<AsyncIterable<ConversationUpdate>> {
    const conversation = await this.handoffs.get(caller, id);
    return this.counted(caller, signal, this.updates(caller, conversation.id, signal));
  }

  /** Each conversation that a person has or waits for: first those that there are, and then the new ones. */
  async waiting(
    caller: Caller,
    agent: string | null | undefined,
    signal: AbortSignal,
  ): Promise<AsyncIterable<Conversation>> {
    const read = (): Promise<Conversation[]> => this.handoffs.allHandedOff(caller, agent);
    const first = await read();
    const news = (async function* () {
      let known = new Set<string>();
      const keyOf = ({ id, handoffAt }: Conversation): string => `${id} ${Number(handoffAt)}`;
      for (let now = first; !signal.aborted; now = await read()) {
        yield* now.filter((conversation) => !known.has(keyOf(conversation)));
        known = new Set(now.map(keyOf));
        await pause(LOOK_EVERY_MS, signal);
      }
    })();
    return this.counted(caller, signal, news);
  }

  /** The place is taken with the first read, so a subscription that never becomes a stream holds none. */
  private async *counted<Item>(
    { tenantId, role, name }: Caller,
    signal: AbortSignal,
    items: AsyncIterable<Item>,
  ): AsyncIterable<Item> {
    if (signal.aborted) return;
    const limits = [
      { scope: 'key', id: `${tenantId} ${role} ${name}`, maximum: MAX_OPEN.key },
      { scope: 'tenant', id: tenantId, maximum: MAX_OPEN.tenant },
      { scope: 'process', id: '', maximum: MAX_OPEN.process },
    ];
    const release = this.open.take(limits, ({ scope, maximum }) =>
      refusal(
        'rate_limited',
        'too_many_streams',
        'This {scope} already has {maximum} subscriptions open. Close one.',
        { scope, maximum },
      ),
    );
    signal.addEventListener('abort', release, { once: true });
    yield* items;
  }

  private async *updates(caller: Caller, id: string, signal: AbortSignal): AsyncIterable<ConversationUpdate> {
    let news = new AbortController();
    const wake = (): void => news.abort();
    const unfollow = this.events.follow(id, ({ type }) => type !== 'draft' && wake());
    signal.addEventListener('abort', wake);
    try {
      let given = new Map<string, string>();
      let lastState: string | undefined;
      while (!signal.aborted) {
        news = new AbortController();
        const conversation = await this.handoffs.get(caller, id);
        const recent = await this.handoffs.transcript(caller, id, { last: ENTRIES_WATCHED });
        const entries = recent.filter((entry) => !given.has(entry.id));
        const current = new Map(recent.map((entry) => [entry.id, JSON.stringify(entry)]));
        const changed = recent.filter(({ id }) => given.has(id) && given.get(id) !== current.get(id));
        const state = `${isHandedOff(conversation)} ${conversation.handoffOperator}`;
        if (entries.length + changed.length > 0 || state !== lastState)
          yield { conversation, entries, changed };
        given = current;
        lastState = state;
        await pause(LOOK_EVERY_MS, news.signal);
      }
    } finally {
      unfollow();
      signal.removeEventListener('abort', wake);
    }
  }
}
