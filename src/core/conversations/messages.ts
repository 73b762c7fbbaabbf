import type { EntityManager } from '@mikro-orm/postgresql';
import { v5 as nameUuid, v7 as uuid } from 'uuid';
import type { About } from '../../engine/references.js';
import type { Database } from '../../platform/database.js';
import { TurnoError } from '../../platform/errors.js';
import type { Cause } from '../../sdk/channel.js';
import type { Reply, TemplateUse } from '../../sdk/message.js';
import { onlyTemplate } from './message-input.js';
import { addOutgoing, type DeliveryStatus, deleteOutgoingSql, type NewOutgoing } from './outgoing.js';
import { type Recipient, type Route, type Routes, required } from './routes.js';

/** A message that the business starts, such as a reminder. */
export interface Notice
  extends Omit<Recipient, 'reply'>,
    Pick<NewOutgoing, 'reply' | 'shown' | 'about' | 'author'> {
  /** Goes in place of the reply where the service takes nothing else. */
  template?: TemplateUse;
  /** A second message with the same key in the tenant is not sent, for as long as the first is stored. */
  key?: string;
}

export interface NoticeStatus {
  status: DeliveryStatus;
  /** Why it failed, or why its last try did. */
  reason: string | null;
}

/**
 * Asked just before each try to send a message about the thing with this id, which may be long after it was queued.
 * It can let the message go, fail it with a reason, or say that it has withdrawn it.
 */
export interface NoticeCheck {
  (tenantId: string, id: string): Promise<'send' | 'withdrawn' | { reason: string }>;
  /** Asked when a try has failed and may work later. True if it has withdrawn the message, to send it again itself. */
  putOff?(tenantId: string, id: string, failure: Cause & { afterMs?: number }): Promise<boolean>;
}

/** The id that the message with this key has, or will have. */
export function idOfKey(tenantId: string, key: string): string {
  return nameUuid(key, tenantId);
}

/** Stands for a template's words until the channel has told them. */
export function outlineOf(template?: TemplateUse): Notice['shown'] {
  return template && { text: [`[${template.name}]`, ...template.parameters].join(' '), buttons: [] };
}

function withTemplate({ reply, template }: Notice): Reply {
  return template ? { ...reply, template } : reply;
}

/** The one way to start a message to a contact. Everything here joins the caller's transaction. */
export class Messages {
  constructor(
    private readonly database: Database,
    private readonly routes: Routes,
  ) {}

  /**
   * Queues the message on the best route that there is now, and gives its id. It takes nothing over. With no route it
   * throws a `conflict` before it has written anything. The message leaves within a second of the commit.
   */
  async send(em: EntityManager, notice: Notice): Promise<string> {
    const { tenantId, key, about, author } = notice;
    const id = key === undefined ? uuid() : idOfKey(tenantId, key);
    if (key !== undefined && (await this.exists(em, id))) return id;

    const reply = withTemplate(notice);
    const route = required(await this.routes.find(em, { ...notice, reply }));
    const conversationId = await this.routes.open(em, tenantId, route);
    const { channelId, contactId } = route;
    const shown = notice.shown ?? (onlyTemplate(reply) ? outlineOf(reply.template) : undefined);
    const place = { id, tenantId, conversationId, channelId, contactId };
    await addOutgoing(this.database, em, { ...place, kind: 'notice', author, reply, shown, about });
    return id;
  }

  /** The route that `send` would take, or null. */
  async routeFor(em: EntityManager, notice: Notice): Promise<Route | null> {
    const found = await this.routes.find(em, { ...notice, reply: withTemplate(notice) });
    return found instanceof TurnoError ? null : found;
  }

  async canReach(em: EntityManager, recipient: Recipient): Promise<boolean> {
    return !((await this.routes.find(em, recipient)) instanceof TurnoError);
  }

  /**
   * Deletes the messages about something that still wait, and takes those that failed off the list. None can be
   * sent again after that. One that is on its way at this very moment may still arrive.
   */
  async withdraw(em: EntityManager, tenantId: string, about: About): Promise<void> {
    await this.database.query(
      `with ${deleteOutgoingSql(`tenant_id = $1 and about = $2 and status = 'queued'`)}
       update outgoing set unresolved = false, withdrawn = true
       where tenant_id = $1 and about = $2 and status <> 'queued' and not withdrawn`,
      [tenantId, JSON.stringify({ kind: about.kind, id: about.id })],
      em,
    );
  }

  /** How far the latest message about each of these things has come, by the thing's id. */
  async statusOf(
    em: EntityManager,
    tenantId: string,
    kind: string,
    ids: readonly string[],
  ): Promise<Map<string, NoticeStatus>> {
    const rows = await this.database.query<NoticeStatus & { id: string }>(
      `select distinct on (about) about ->> 'id' as id, status, last_error as reason from outgoing
       where tenant_id = $1 and about = any($2::jsonb[]) order by about, created_at desc`,
      [tenantId, ids.map((id) => JSON.stringify({ kind, id }))],
      em,
    );
    return new Map(rows.map(({ id, ...status }) => [id, status]));
  }

  /** The ids of the things of one kind about which an agent still has a message to send. */
  async queuedBy(
    em: EntityManager,
    agent: { tenantId: string; id: string },
    kind: string,
  ): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `select distinct about ->> 'id' as id
       from outbox join outgoing using (source_id, position) join conversations c on c.id = outbox.conversation_id
       where c.tenant_id = $1 and c.agent_id = $2 and about ->> 'kind' = $3`,
      [agent.tenantId, agent.id, kind],
      em,
    );
    return rows.map(({ id }) => id);
  }

  private async exists(em: EntityManager, id: string): Promise<boolean> {
    return (await this.database.query('select from outgoing where source_id = $1', [id], em)).length > 0;
  }
}
