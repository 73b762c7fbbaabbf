import type { EntityManager } from '@mikro-orm/postgresql';
import { addBulk, type BulkMessage } from '../../core/conversations/bulk.js';
import { outlineOf } from '../../core/conversations/messages.js';
import { isMidTask } from '../../engine/flow/standing.js';
import type { FlowState } from '../../engine/flow/state.js';
import type { Database } from '../../platform/database.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { addressOf, audienceValues, GIVEN, ROUTE, ROUTE_COLUMNS, type RouteRow, TAGGED } from './audience.js';
import type { Broadcast } from './entities.js';
import type { Lane } from './lanes.js';
import { replyFor } from './wording.js';

// A recipient's `stage` goes from `pending` to `queued`, in the transaction that puts their message in the outbox,
// and to `left` when it is out of there, sent or failed. Or else it goes to `skipped`. The message has the row's id.

/** What a recipient's message is about. Its id is their row's. */
export const ABOUT_KIND = 'broadcast';

const LISTED_AT_A_TIME = 1000;
/** A broadcast would close the question of someone who is booking or ordering, unless they have been gone this long. */
const ABANDONED_AFTER = '15 minutes';
const BUSY_AGAIN_MS = 15_000;
const BROKEN_AGAIN_MS = 15_000;
/** So that the day's limit frees many places at once, and those who wait are not gone through for each. */
const RENEWAL_MARGIN_MS = 600_000;

export const WITHDREW = problem('broadcast_withdrew', 'They withdrew their consent before it was sent.');
const IN_CONVERSATION = problem(
  'broadcast_in_conversation',
  'It waits for those who are talking to a person, or are in the middle of a booking or an order.',
);

const LIST = `
  with ${GIVEN},
  next as (select contact_id from consents where tenant_id = $1 and granted and contact_id > $7 order by contact_id limit ${LISTED_AT_A_TIME}),
  added as (
    insert into broadcast_recipients (tenant_id, broadcast_id, contact_id)
    select $1, $6, c.id from given, contacts c where c.id = any(array(select contact_id from next)) and ${TAGGED}
    order by c.id for key share of c on conflict do nothing)
  update broadcasts set (listed_through, listed) = (
    select last, last is null from (select (select contact_id from next order by 1 offset ${LISTED_AT_A_TIME - 1}) as last) page)
  where id = $6`;

// It waits for no lock, so it cannot hold up a turn, a merge or an erasure by standing in line between them.
const DUE = `
  with ${GIVEN},
  due as (
    select id, contact_id from broadcast_recipients where broadcast_id = $6 and stage = 'pending' and due_at <= now()
    order by due_at limit $7 for update skip locked)
  select due.id, c.id as "contactId", c.name, ${ROUTE_COLUMNS}, coalesce(handoff_until > now(), false) as "handedOff",
    (select granted from consents where contact_id = c.id) as granted,
    (select flows -> c.id::text from sessions
      where id = session_id and last_message_at > now() - interval '${ABANDONED_AFTER}') as flow
  from given cross join due
    cross join lateral (select id, name, phone from contacts where id = contact_id for key share skip locked) c ${ROUTE}`;

const MOVE = `
  update broadcast_recipients r set stage = moved.stage, problem = moved.problem,
    due_at = coalesce(to_timestamp(until / 1000), due_at)
  from jsonb_to_recordset($2) as moved(id uuid, stage text, problem jsonb, until float8)
  where r.id = any($1) and r.id = moved.id`;

// A message that is gone was deleted with its conversation.
const SETTLE = `
  with queued as (
    select id, (
      select to_json(o) from (
        select status, last_error, exists (
          select from outbox where conversation_id = outgoing.conversation_id and next_attempt_at > now()) as stuck
        from outgoing where (source_id, position) = (r.id, 0)) o) as message
    from broadcast_recipients r where broadcast_id = $1 and stage = 'queued' for update skip locked),
  settled as (
    update broadcast_recipients set stage = 'left'
    where id = any(array(select id from queued where message ->> 'status' is distinct from 'queued')))
  select message ->> 'status' as status, message ->> 'last_error' as reason, message -> 'stuck' as stuck from queued`;

interface Due extends RouteRow {
  id: string;
  contactId: string;
  name: string | null;
  granted: boolean | null;
  handedOff: boolean;
  flow: FlowState | null;
}

interface Move {
  id: string;
  stage: 'pending' | 'queued' | 'skipped';
  problem?: Problem;
  until?: number;
}

/** For each lane, how many more templates the day allows. Queueing counts it down. */
export type Allowances = Map<string, { left: number; renewedAt: number }>;

/** The steps that take a broadcast's recipients to the outbox. Each is safe to run in two processes at once. */
export class RecipientQueue {
  constructor(private readonly database: Database) {}

  /** Gives the next of those who have agreed their rows. */
  async list(broadcast: Broadcast): Promise<void> {
    const after = broadcast.listedThrough ?? '00000000-0000-0000-0000-000000000000';
    await this.database.query(LIST, [...audienceValues(broadcast, []), broadcast.id, after]);
  }

  /** Takes up to `limit` recipients. It gives how many it dealt with, and the messages that it queued. */
  async take(
    em: EntityManager,
    broadcast: Broadcast,
    lanes: Lane[],
    allowances: Allowances,
    limit: number,
  ): Promise<{ taken: number; queued: (BulkMessage & { conversationId: string })[] }> {
    const { database } = this;
    const due = await database.query<Due>(
      DUE,
      [...audienceValues(broadcast, lanes), broadcast.id, limit],
      em,
    );
    if (due.length === 0) return { taken: 0, queued: [] };
    const moves: Move[] = [];
    const messages: BulkMessage[] = [];
    for (const recipient of due) {
      const { id, contactId } = recipient;
      const address = recipient.granted ? addressOf(recipient, lanes) : WITHDREW;
      if ('code' in address) {
        moves.push({ id, stage: 'skipped', problem: address });
        continue;
      }
      const { lane, chat } = address;
      const allowance = recipient.asTemplate ? allowances.get(lane.id) : undefined;
      const wait = waitFor(recipient, lane, allowance);
      if (wait) {
        moves.push({ id, stage: 'pending', ...wait });
        continue;
      }
      if (allowance) allowance.left -= 1;
      const reply = replyFor(broadcast.reply, recipient.name);
      const shown = recipient.asTemplate ? outlineOf(reply.template) : undefined;
      const about = { kind: ABOUT_KIND, id, broadcast: broadcast.name };
      messages.push({
        id,
        contactId,
        channelId: lane.id,
        externalType: lane.externalType,
        chat,
        reply,
        shown,
        about,
      });
    }

    const queued = await addBulk(database, em, broadcast, messages);
    moves.push(...queued.map(({ id }): Move => ({ id, stage: 'queued' })));
    await database.query(MOVE, [moves.map(({ id }) => id), JSON.stringify(moves)], em);
    return { taken: moves.length, queued };
  }

  /**
   * Gives the state of each message that was in the outbox, and notes those that are out of it by now. One is `stuck`
   * while its conversation waits to try a message again.
   */
  settle({
    id,
  }: Broadcast): Promise<{ status: string | null; reason: string | null; stuck: boolean | null }[]> {
    return this.database.query(SETTLE, [id]);
  }

  /** The recipient who is due first, if any still waits. */
  async next({ id }: Broadcast): Promise<{ dueAt: number; problem: Problem | null } | undefined> {
    const [first] = await this.database.query<{ dueAt: number; problem: Problem | null }>(
      `select date_part('epoch', due_at) * 1000 as "dueAt", problem from broadcast_recipients
       where broadcast_id = $1 and stage = 'pending' order by due_at limit 1`,
      [id],
    );
    return first;
  }
}

function waitFor(
  { handedOff, flow }: Due,
  { connected, name: channel, heldUntil, perDay }: Lane,
  allowance: { left: number; renewedAt: number } | undefined,
): Pick<Move, 'problem' | 'until'> | undefined {
  const now = Date.now();
  if (handedOff || (flow && isMidTask(flow))) return { problem: IN_CONVERSATION, until: now + BUSY_AGAIN_MS };
  if (!connected) {
    const text = 'It waits for the channel {channel}, which does not work now.';
    return { problem: problem('broadcast_channel_down', text, { channel }), until: now + BROKEN_AGAIN_MS };
  }
  if (heldUntil > now) return { until: heldUntil };
  if (!allowance || allowance.left > 0) return undefined;
  const text =
    'It goes on tomorrow: {channel} may send templates to {limit} people a day, reminders included.';
  return {
    problem: problem('broadcast_daily_limit', text, { channel, limit: perDay ?? 0 }),
    until: allowance.renewedAt + RENEWAL_MARGIN_MS,
  };
}
