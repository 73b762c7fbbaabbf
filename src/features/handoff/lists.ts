import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { ofAgent } from '../../core/agents/find-agent.js';
import { searchFor } from '../../core/contacts/contacts.js';
import { contactIdOf } from '../../core/contacts/find-contact.js';
import { Conversation } from '../../core/conversations/entities.js';
import { withoutAccents } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput } from '../../platform/input.js';
import { type Page, type PageRequest, pageOf, readPageRequest } from '../../platform/page.js';
import { assigneeIdOf, WAITING } from './queue.js';

/** Messages have no index of words, which every turn would pay for. So a search reads this many of each kind's latest. */
const MESSAGES_SEARCHED = 200_000;
const MAX_WORDS = 8;
const MAX_CALLING = 20;

const conversationFilter = z.object({
  agent: z.string().nullish(),
  contact: z.string().nullish(),
  handedOff: z.boolean().nullish(),
  waiting: z.boolean().nullish(),
  mine: z.boolean().nullish(),
  closed: z.boolean().nullish(),
  search: z.string().trim().max(200).nullish(),
  order: z.enum(['creation', 'activity']).nullish(),
});

/** What a person's menu shows of the inbox. */
export interface InboxSummary {
  waiting: number;
  mine: number;
  undelivered: number;
  /** The latest of those that wait, or are this person's and have unread messages. */
  calling: Conversation[];
}

/** Adds a value to a statement, and gives its placeholder. */
type Bind = (value: unknown) => string;

const mineSql = (assignee: string): string =>
  `select conversation_id from conversation_states where tenant_id = $1 and assignee_id = ${assignee}`;

/** A later message of the customer's reopens it, by raising `last_seq`. */
const CLOSED = `(exists (select from conversation_states where conversation_id = c.id and closed_seq = c.last_seq)
  and c.id not in (${WAITING}))`;

const SUMMARY = `
  select (select count(*) from (${WAITING}) waiting)::int as waiting,
    (select count(*) from (${mineSql('$2')}) mine)::int as mine,
    (select count(*) from outgoing where tenant_id = $1 and unresolved)::int as undelivered,
    array(
      select id::text from conversations c where id = any(array(${WAITING} union ${mineSql('$2')}
        and read_seq < (select last_seq from conversations where id = conversation_id)))
      order by active_at desc limit ${MAX_CALLING}) as calling`;

// The limits and offsets here make each part run once, and by its key. While the tables have no statistics, as after
// a restore, a join would run the whole search again for each conversation.
const ofContactsSql = (contacts: string): string => `
  select theirs.id from (${contacts}) person, lateral (
    select own.id from identities i join agents a using (tenant_id), lateral (
      select id from conversations
      where (agent_id, external_type, external_ref) = (a.id, i.external_type, i.sender) offset 0) own
      where i.contact_id = person.id
    union all select conversation_id from messages where contact_id = person.id
    union all select conversation_id from outgoing where kind <> 'reply' and contact_id = person.id offset 0) theirs`;

const withIdsSql = (ids: string): string => `
  (select distinct * from (${ids}) listed) matched (match_id),
  lateral (select * from conversations where id = match_id limit 1)`;

const ACCENTED: Record<string, string> = {
  a: 'áàâãä',
  e: 'éèêë',
  i: 'íìîï',
  o: 'óòôõö',
  u: 'úùûü',
  n: 'ñ',
  c: 'ç',
};

/** A pattern for each word of a search, which finds it with or without accents. */
function wordPatterns(search: string): string[] {
  const pattern = (sign: string): string => {
    const accented = ACCENTED[sign];
    if (accented) return `[${sign}${accented}${accented.toUpperCase()}]`;
    return /[!-/:-@[-`{-~]/.test(sign) ? `\\${sign}` : sign;
  };
  const words = withoutAccents(search.toLowerCase()).split(/\s+/).filter(Boolean);
  return words.slice(0, MAX_WORDS).map((word) => [...word].map(pattern).join(''));
}

/** A query for the ids of the conversations that a search finds. */
async function matchingSql(em: EntityManager, tenantId: string, search: string, bind: Bind): Promise<string> {
  const { query, ids } = await searchFor(em, tenantId, search);
  const contacts = `select id from contacts where tenant_id = $1
    and (terms @@ ${bind(query)}::tsquery or id = any(${bind(ids)}::uuid[]))`;
  const patterns = wordPatterns(search).map(bind);
  const has = (text: string): string => patterns.map((word) => `${text} ~* ${word}`).join(' and ') || 'false';
  const among = (text: string, rows: string): string => `
    select conversation_id from (
      select conversation_id, ${text} as said from ${rows} order by created_at desc limit ${MESSAGES_SEARCHED}) latest
    where ${has('said')}`;
  // The agent's replies are read from their runs, since `outgoing` has no index that orders a tenant's by time.
  const replies = `
    select (select conversation_id from sessions where id = session_id) from (
      select session_id, replies from runs where tenant_id = $1 order by created_at desc limit ${MESSAGES_SEARCHED}) latest
    where (exists (select from jsonb_array_elements(replies) reply where ${has("reply ->> 'text'")})) is true`;
  return `${ofContactsSql(contacts)}
    union all ${replies}
    union all ${among('transcript', 'files where tenant_id = $1 and transcript is not null')}
    union all ${among('text', 'messages where tenant_id = $1')}
    union all ${among("coalesce(shown, reply) ->> 'text'", "outgoing where tenant_id = $1 and kind <> 'reply' and not bulk")}
    union all ${among('text', 'conversation_notes where tenant_id = $1')}
    union all select id from conversations where tenant_id = $1 and title is not null and ${has('title')}`;
}

/** The lists of customers' conversations. */
export class ConversationLists {
  constructor(private readonly database: Database) {}

  async list(
    caller: Caller,
    given: Input<typeof conversationFilter>,
    request: PageRequest,
  ): Promise<Page<Conversation>> {
    requireRole(caller, 'operator');
    const { agent, contact, search, order, ...is } = parseInput(conversationFilter, given);
    const page = readPageRequest(request);
    const [em, { tenantId }] = [this.database.em(), caller];
    const values: unknown[] = [tenantId];
    const bind: Bind = (value) => `$${values.push(value)}`;
    const conditions = ['c.tenant_id = $1', "audience = 'customer'"];
    const whether = (wanted: boolean | null | undefined, condition: () => string): void => {
      if (typeof wanted === 'boolean') conditions.push(wanted ? condition() : `(${condition()}) is not true`);
    };
    whether(is.handedOff, () => 'handoff_until > now()');
    whether(is.waiting, () => `c.id in (${WAITING})`);
    whether(is.mine, () => `c.id in (${mineSql(bind(assigneeIdOf(caller)))})`);
    whether(is.closed, () => CLOSED);
    const { agentId } = await ofAgent(em, caller, agent);
    if (agentId) conditions.push(`agent_id = ${bind(agentId)}`);
    const sources: string[] = [];
    if (typeof contact === 'string')
      sources.push(ofContactsSql(`select ${bind(await contactIdOf(em, tenantId, contact))}::uuid as id`));
    if (search) sources.push(await matchingSql(em, tenantId, search, bind));
    // A chat that has had nothing but broadcasts is listed only for whoever looks for its contact.
    if (sources.length === 0) conditions.push("active_at > 'epoch'");

    const among = sources.map((ids) => `(${ids})`).join(' intersect ');
    const from = `from ${among ? withIdsSql(among) : 'conversations'} c where ${conditions.join(' and ')}`;
    const filterValues = [...values];
    const time = order === 'activity' ? 'active_at' : 'created_at';
    const older = page.after
      ? `and (${time}, id) < (${bind(page.after[0])}::timestamptz, ${bind(page.after[1])}::uuid)`
      : '';
    const places = await this.database.query<{ id: string; at: string }>(
      `select id, to_json(${time}) as at from (select id, ${time} ${from} ${older}
       order by ${time} desc, id desc limit ${page.size + 1}) found`,
      values,
    );
    // A message may come between the two reads, and a cursor must name the place that the row had in the first.
    const times = new Map(places.map(({ id, at }) => [id, new Date(at)]));
    return pageOf(await this.inOrder(tenantId, [...times.keys()]), page, {
      timeOf: ({ id, createdAt }) => times.get(id) ?? createdAt,
      count: async () => {
        const [row] = await this.database.query<{ total: number }>(
          `select count(*)::int as total ${from}`,
          filterValues,
        );
        return row?.total ?? 0;
      },
    });
  }

  async summary(caller: Caller): Promise<InboxSummary> {
    requireRole(caller, 'operator');
    const [row] = await this.database.query<Omit<InboxSummary, 'calling'> & { calling: string[] }>(SUMMARY, [
      caller.tenantId,
      assigneeIdOf(caller),
    ]);
    const { waiting = 0, mine = 0, undelivered = 0, calling = [] } = row ?? {};
    return { waiting, mine, undelivered, calling: await this.inOrder(caller.tenantId, calling) };
  }

  private async inOrder(tenantId: string, ids: string[]): Promise<Conversation[]> {
    if (ids.length === 0) return [];
    const rows = await this.database.em().find(Conversation, { tenantId, id: { $in: ids } });
    return ids.flatMap((id) => rows.find((row) => row.id === id) ?? []);
  }
}
