import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ChannelRegistry } from '../../core/channels/registry.js';
import type { Conversation } from '../../core/conversations/entities.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import type { Handoffs } from './handoffs.js';
import { assigneeIdOf } from './queue.js';

/** Where a conversation stands for the team. */
export interface Standing {
  id: string;
  waitingSince: string | null;
  unread: number;
  closed: boolean;
  undelivered: boolean;
  assignee: { id: string; name: string; isMe: boolean } | null;
  /** Whose private chat it is, or else who last wrote or was written to. */
  contactId: string | null;
}

const STANDINGS = `
  select c.id, to_json(request.created_at) as "waitingSince", greatest(last_seq - coalesce(read_seq, 0), 0) as unread,
    coalesce(closed_seq = last_seq, false) and request.id is null as closed,
    exists (select from outgoing where conversation_id = c.id and unresolved) as undelivered,
    case when assignee_id is not null
      then json_build_object('id', assignee_id, 'name', assignee_name, 'isMe', assignee_id = $3) end as assignee,
    coalesce(
      (select contact_id from identities where (tenant_id, external_type, sender) = (c.tenant_id, c.external_type, external_ref)),
      (select contact_id from messages where conversation_id = c.id order by seq desc limit 1),
      (select contact_id from outgoing where conversation_id = c.id and kind <> 'reply' and contact_id is not null limit 1)
    ) as "contactId"
  from conversations c
    left join conversation_states state on state.conversation_id = c.id
    left join handoff_requests request on request.conversation_id = c.id and dealt_at is null
  where c.tenant_id = $1 and c.id = any($2)`;

/** Each takes the tenant and the conversation, and writes nothing if that has gone. */
const upsertSql = (columns: string, values: string, changes: string): string => `
  insert into conversation_states as old (conversation_id, tenant_id, ${columns})
  select id, tenant_id, ${values} from conversations where tenant_id = $1 and id = $2 for key share
  on conflict (conversation_id) do update set ${changes}`;

const READ = upsertSql(
  'read_seq',
  'least($3::int, last_seq)',
  'read_seq = greatest(old.read_seq, excluded.read_seq)',
);
const ASSIGN = upsertSql(
  'assignee_id, assignee_name',
  '$3::text, $4::text',
  'assignee_id = $3, assignee_name = $4, closed_seq = null',
);
const CLOSE = upsertSql(
  'read_seq, closed_seq',
  'least($3::int, last_seq), least($3::int, last_seq)',
  'read_seq = greatest(old.read_seq, excluded.read_seq), closed_seq = excluded.closed_seq, assignee_id = null, assignee_name = null',
);

const MEMBER = `select users.id, name from members join users on users.id = user_id
  where tenant_id = $1 and ($2::uuid in (users.id, members.id) or email = lower($3))`;

const seenInput = z.object({
  through: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .nullish(),
});

/** How the team shares the work: who has a conversation, what has been read, and what is done with. */
export class Desk {
  constructor(
    private readonly database: Database,
    private readonly handoffs: Handoffs,
    private readonly registry: ChannelRegistry,
  ) {}

  standings(caller: Caller, ids: readonly string[]): Promise<Standing[]> {
    requireRole(caller, 'operator');
    return this.database.query<Standing>(STANDINGS, [caller.tenantId, ids, assigneeIdOf(caller)]);
  }

  isGroup({ externalType, externalRef }: Conversation): boolean {
    return this.registry.network(externalType)?.isGroup?.(externalRef) ?? false;
  }

  /** `through` is how many messages the reader had before them, so that one which came since stays unread. */
  async markRead(caller: Caller, id: string, seen: Input<typeof seenInput>): Promise<Conversation> {
    const conversation = await this.handoffs.get(caller, id);
    await this.database.query(READ, [caller.tenantId, conversation.id, parseInput(seenInput, seen).through]);
    return conversation;
  }

  /** `to` is a member's id or email, "me", or null for nobody. It reopens a closed one, and takes nothing over. */
  async assign(caller: Caller, id: string, to: string | null): Promise<Conversation> {
    const conversation = await this.handoffs.get(caller, id);
    const assignee = to === null ? null : await this.assignee(caller, to);
    await this.database.query(ASSIGN, [caller.tenantId, conversation.id, assignee?.id, assignee?.name]);
    return conversation;
  }

  /** Ends the team's part, unless a message has come since `through`. The next one reopens it, and goes to the agent. */
  async close(caller: Caller, id: string, seen: Input<typeof seenInput>): Promise<Conversation> {
    const conversation = await this.handoffs.get(caller, id);
    if ((parseInput(seenInput, seen).through ?? Infinity) < conversation.lastSeq)
      throw refusal('conflict', 'wrote_meanwhile', 'The customer has just written again. Read that first.');
    await this.database.query(CLOSE, [caller.tenantId, conversation.id, conversation.lastSeq]);
    return this.handoffs.handBack(caller, id);
  }

  private async assignee(caller: Caller, to: string): Promise<{ id: string; name: string }> {
    if (to === 'me') return { id: assigneeIdOf(caller), name: caller.name };
    const [member] = await this.database.query<{ id: string; name: string }>(MEMBER, [
      caller.tenantId,
      idOrNothing(to),
      to,
    ]);
    if (!member) throw notFound('member', to);
    return member;
  }
}
