import type { ServerResponse } from 'node:http';
import {
  type Entry,
  HEARTBEAT_MS,
  type State,
  type StreamEvent,
} from '../../../channels/web/widget/protocol.js';
import type { ConversationEvent, ConversationEvents } from '../../core/conversations/conversation-events.js';
import { readTranscript, type TranscriptEntry } from '../../core/conversations/transcript.js';
import type { Visit } from '../../features/web-chat/limits.js';
import type { Database } from '../../platform/database.js';
import { isTransient } from '../../platform/database-errors.js';
import type { Log } from '../../platform/log.js';

/** How far back a visitor can read. */
const HISTORY = 200;

interface Glance extends Pick<State, 'answering' | 'answered_by'> {
  conversationId: string | null;
  /** Different whenever the transcript has grown. */
  mark: string;
}

// An idle stream costs this one row for each heartbeat. There is none once the channel is off or has new settings.
const GLANCE = `
  select c.id as "conversationId",
    concat_ws(' ', c.revision, c.last_seq, (select count(*) from notices where conversation_id = c.id)) as mark,
    (select message_id from inbox where conversation_id = c.id order by seq limit 1) as answering,
    case when c.handoff_until > now() then 'person' when a.status = 'active' then 'agent' else 'nobody' end as answered_by
  from channels ch
    join agents a on a.id = ch.agent_id
    left join conversations c
      on c.agent_id = a.id and c.external_type = 'web' and c.external_ref = $4 and c.audience = 'customer'
  where ch.tenant_id = $1 and ch.id = $2 and ch.revision = $3 and ch.state <> 'disconnected'`;

export interface StreamNeeds {
  database: Database;
  events: ConversationEvents;
  log: Log;
}

/**
 * One visitor's conversation as server-sent events. It keeps no cursor: every connection starts with the whole
 * state, so any process can take over from any other, and a page only has to match entries by id.
 */
export class VisitorStream {
  private sent = new Set<string>();
  private seen: string | undefined;
  private following: { id: string | null; stop?: () => void } = { id: null };
  private reading = false;
  private stale = false;
  private closed = false;

  constructor(
    private readonly needs: StreamNeeds,
    private readonly visit: Visit,
    private readonly response: ServerResponse,
  ) {
    // News comes under the visitor's own id too, since their conversation may not exist yet.
    const unfollow = needs.events.follow(visit.visitor, () => this.refresh());
    const heartbeat = setInterval(() => {
      this.write(':\n\n');
      this.refresh();
    }, HEARTBEAT_MS);
    response.on('drain', () => this.refresh());
    response.once('close', () => {
      this.closed = true;
      clearInterval(heartbeat);
      unfollow();
      this.following.stop?.();
    });
    this.refresh();
  }

  end(): void {
    this.closed = true;
    if (this.response.writableNeedDrain) this.response.destroy();
    else this.response.end();
  }

  private hear(event: ConversationEvent): void {
    if (event.type === 'draft') this.send({ type: 'draft', message_id: event.messageId, text: event.text });
    else this.refresh();
  }

  /** One reading at a time. News that comes meanwhile asks for one more. */
  private refresh(): void {
    this.stale = true;
    if (this.reading || this.closed || this.response.writableNeedDrain) return;
    this.reading = true;
    this.stale = false;
    this.read().then(
      () => {
        this.reading = false;
        if (this.stale) this.refresh();
      },
      (error: unknown) => {
        if (!isTransient(error)) this.needs.log.error({ err: error }, "A visitor's stream failed");
        this.end();
      },
    );
  }

  private async read(): Promise<void> {
    const { database } = this.needs;
    const { tenantId, channelId, revision } = this.visit.site;
    const [glance] = await database.query<Glance>(GLANCE, [
      tenantId,
      channelId,
      revision,
      this.visit.visitor,
    ]);
    if (!glance || this.closed) return this.end();

    const { conversationId: id, answering, answered_by } = glance;
    if (id !== this.following.id) {
      this.following.stop?.();
      this.following = {
        id,
        stop: id ? this.needs.events.follow(id, (event) => this.hear(event)) : undefined,
      };
      // A turn may have ended between the glance and the following.
      this.stale = true;
    }
    const summary = JSON.stringify(glance);
    if (summary === this.seen) return;

    const transcript = id ? await readTranscript(database, { tenantId, id }, { last: HISTORY }) : [];
    const ids = transcript.map((entry) => entry.id);
    const entries = transcript.filter((entry) => !this.sent.has(entry.id)).map(forVisitor);
    const working = answered_by === 'agent' ? answering : null;
    if (!this.send({ type: 'state', ids, entries, answering: working, answered_by })) return;
    this.sent = new Set(ids);
    this.seen = summary;
  }

  private send(event: StreamEvent): boolean {
    return this.write(`data: ${JSON.stringify(event)}\n\n`);
  }

  /** Nothing piles up for a slow reader, who gets the state as it is once they have caught up. */
  private write(text: string): boolean {
    if (this.closed || this.response.writableNeedDrain) return false;
    this.response.write(text);
    return true;
  }
}

/** Without the author, which is the name of an operator's key. */
function forVisitor({ id, from, text, buttons, dedupeKey, createdAt }: TranscriptEntry): Entry {
  const key = dedupeKey?.split(':').at(-1) ?? null;
  return { id, from, text, buttons, key, created_at: createdAt.toISOString() };
}
