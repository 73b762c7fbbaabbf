import type { ServerResponse } from 'node:http';
import {
  type Entry,
  type EntryFile,
  HEARTBEAT_MS,
  type StreamEvent,
} from '../../../channels/web/widget/protocol.js';
import type { ConversationEvent, ConversationEvents } from '../../core/conversations/conversation-events.js';
import type { TranscriptEntry } from '../../core/conversations/transcript.js';
import { linkExpiry } from '../../core/files/links.js';
import type { Visit } from '../../features/web-chat/limits.js';
import type { Visitors } from '../../features/web-chat/visitors.js';
import { isTransient } from '../../platform/database-errors.js';
import type { Log } from '../../platform/log.js';

export interface StreamNeeds {
  visitors: Visitors;
  events: ConversationEvents;
  log: Log;
}

/**
 * One visitor's conversation as server-sent events. It keeps no cursor: every connection starts with the whole
 * state, so any process can take over from any other, and a page only has to match entries by id.
 */
export class VisitorStream {
  private sent = new Set<string>();
  /** When the links expire that have been sent, if any have. */
  private expiry: number | undefined;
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
    const { visitors } = this.needs;
    const status = await visitors.status(this.visit);
    if (!status || this.closed) return this.end();

    const { conversationId: id, answering, answeredBy: answered_by, waiting } = status;
    if (id !== this.following.id) {
      this.following.stop?.();
      this.following = {
        id,
        stop: id ? this.needs.events.follow(id, (event) => this.hear(event)) : undefined,
      };
      // A turn may have ended between the status and the following.
      this.stale = true;
    }
    const summary = JSON.stringify(status);
    const expiry = linkExpiry();
    const linksAreOld = this.expiry !== undefined && this.expiry !== expiry;
    if (summary === this.seen && !linksAreOld) return;

    const transcript = await visitors.transcript(this.visit, status);
    const ids = transcript.map((entry) => entry.id);
    const due = transcript.filter(({ id, files }) => !this.sent.has(id) || (linksAreOld && files.length > 0));
    const files = await visitors.filesOf(this.visit, due);
    const entries = due.map((entry) => forVisitor(entry, files));
    const working = answered_by === 'agent' ? answering : null;
    if (!this.send({ type: 'state', ids, entries, answering: working, answered_by, waiting })) return;
    this.sent = new Set(ids);
    this.seen = summary;
    if (linksAreOld || files.length > 0) this.expiry = expiry;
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
function forVisitor(entry: TranscriptEntry, known: EntryFile[]): Entry {
  const { id, from, text, buttons, location, dedupeKey, createdAt } = entry;
  const files = entry.files.flatMap((fileId) => known.find((file) => file.id === fileId) ?? []);
  const key = dedupeKey?.split(':').at(-1) ?? null;
  const attached = { files: files.length > 0 ? files : undefined, location: location ?? undefined };
  return { id, from, text, buttons, ...attached, key, created_at: createdAt.toISOString() };
}
