import type { EntityManager } from '@mikro-orm/postgresql';
import type { AgentConfig } from '../../core/agents/agent-input.js';
import { Agent } from '../../core/agents/entities.js';
import { findVersion } from '../../core/agents/find-agent.js';
import { onlyTemplate } from '../../core/conversations/message-input.js';
import { whatsappIds } from '../../engine/phone.js';
import type { Database } from '../../platform/database.js';
import { type Problem, problem } from '../../sdk/problem.js';
import type { Broadcast } from './entities.js';
import type { Lane } from './lanes.js';

// Who a broadcast is for, and the one address at which each of them gets it. It is SQL for many contacts at once,
// so that the count which the admin sees and the sending agree.

/** Why a contact who has agreed cannot be sent a broadcast. */
export const OBSTACLES = {
  no_channel: problem('broadcast_no_channel', "None of the agent's channels can write to this contact."),
  linked_device: problem(
    'broadcast_linked_device',
    'Broadcasts do not go through a linked WhatsApp device: WhatsApp bans numbers that write first to many people that way. Connect the number through the WhatsApp Cloud API.',
  ),
  needs_template: problem(
    'broadcast_needs_template',
    'They have not written in the last 24 hours, so WhatsApp takes only a template, and the broadcast has none.',
  ),
  needs_text: problem(
    'broadcast_needs_text',
    'Their channel sends no templates, and the broadcast has no text.',
  ),
};
type Obstacle = keyof typeof OBSTACLES;

/** The best way to one contact, as `ROUTE` gives it. */
export interface RouteRow {
  obstacle: Obstacle | null;
  laneId: string | null;
  /** Null for the WhatsApp id of a phone that has never written. */
  chat: string | null;
  phone: string | null;
  /** The template will go, and not the text. */
  asTemplate: boolean;
}

/** Its $1 to $5, for a statement that uses `TAGGED` or `ROUTE`. */
export function audienceValues({ tenantId, agentId, tags, reply }: Broadcast, lanes: Lane[]): unknown[] {
  const content = { text: !onlyTemplate(reply), template: reply.template !== undefined };
  return [tenantId, agentId, JSON.stringify(lanes), JSON.stringify(content), JSON.stringify(tags)];
}

/** Names the statement's values once, as `given`. Tags are folded by the function that fills the contacts' index. */
export const GIVEN = `given as (
  select $1::uuid as tenant, $2::uuid as agent, ($4::jsonb -> 'text')::boolean as has_text,
    ($4::jsonb -> 'template')::boolean as has_template,
    array(select term from unnest(contact_terms(null, null, null, $5::jsonb)) term where starts_with(term, '#')) as wanted),
  lane as (
    select * from jsonb_to_recordset($3::jsonb) as lane(id uuid, "externalType" text, connected boolean,
      "writeFirst" boolean, templates boolean, "perSecond" int))`;

/** Whether the contact `c` has one of the broadcast's tags, if it has any. */
export const TAGGED = `(wanted = '{}' or tsvector_to_array(c.terms) && wanted)`;

// The window is taken as ten minutes shorter than it is, so that it is still open when the message leaves. A chat
// whose messages retention has deleted is still known to the service.
/** Joins the contact `c` to `route`: of the addresses that work, the one from which they last wrote. */
export const ROUTE = `left join lateral (
  select lane.id as lane_id, address.chat, conversation.id as conversation_id, session_id, handoff_until, as_template,
    case when "perSecond" = 0 then 'linked_device' when as_template and not has_template then 'needs_template'
      when not templates and not has_text then 'needs_text' end as obstacle
  from (
    select external_type, sender as chat from identities where contact_id = c.id
    union all select 'whatsapp', null where c.phone is not null
      and not exists (select from identities where contact_id = c.id and external_type = 'whatsapp')) address
    join lane on "externalType" = address.external_type
    left join lateral (
      select * from conversations where (agent_id, external_type, external_ref, audience)
        = (agent, address.external_type, address.chat, 'customer') limit 1) conversation on true
    left join lateral (
      select created_at as heard_at from messages where conversation_id = conversation.id and channel_id = lane.id
      order by seq desc limit 1) latest on true,
    lateral (select templates and (not has_text or (heard_at > now() - interval '23:50') is not true) as as_template) way
  where "writeFirst" or heard_at is not null
    or last_seq > 0 and not exists (select from messages where conversation_id = conversation.id limit 1 offset 0)
  order by obstacle nulls first, connected desc, heard_at desc nulls last, lane.id limit 1) route on true`;

const OBSTACLE = `case when lane_id is null then 'no_channel' else obstacle end`;
export const ROUTE_COLUMNS = `${OBSTACLE} as obstacle, lane_id as "laneId", chat, c.phone, as_template as "asTemplate"`;

/** Where to write, or why not. */
export function addressOf(route: RouteRow, lanes: Lane[]): { lane: Lane; chat: string } | Problem {
  const lane = lanes.find(({ id }) => id === route.laneId);
  const chat = route.chat ?? (route.phone && whatsappIds(route.phone)[0]);
  if (route.obstacle) return OBSTACLES[route.obstacle];
  return lane && chat && !lane.isGroup?.(chat) ? { lane, chat } : OBSTACLES.no_channel;
}

/** Who would get a broadcast if it started now. */
export interface Audience {
  agreed: number;
  reachable: number;
  /** Of the reachable, how many get the template, which WhatsApp charges for. */
  asTemplate: number;
  leftOut: { problem: Problem; count: number }[];
}

export async function countAudience(
  database: Database,
  broadcast: Broadcast,
  lanes: Lane[],
): Promise<Audience> {
  const groups = await database.query<Pick<RouteRow, 'obstacle' | 'asTemplate'> & { count: number }>(
    `with ${GIVEN} select ${OBSTACLE} as obstacle, bool_or(as_template) as "asTemplate", count(*)::int
     from given join consents on consents.tenant_id = $1 and granted join contacts c on c.id = contact_id ${ROUTE}
     where ${TAGGED} group by 1, as_template and route.obstacle is null order by 1`,
    audienceValues(broadcast, lanes),
  );
  const sum = (some: typeof groups): number => some.reduce((total, { count }) => total + count, 0);
  const reached = groups.filter(({ obstacle }) => !obstacle);
  return {
    agreed: sum(groups),
    reachable: sum(reached),
    asTemplate: sum(reached.filter(({ asTemplate }) => asTemplate)),
    leftOut: groups.flatMap(({ obstacle, count }) =>
      obstacle ? { problem: OBSTACLES[obstacle], count } : [],
    ),
  };
}

/** The agent as its customers meet it. Its time zone is that of the quiet hours. */
export async function publishedConfig(em: EntityManager, tenantId: string, id: string): Promise<AgentConfig> {
  const agent = await em.findOneOrFail(Agent, { tenantId, id });
  return (await findVersion(em, agent, agent.publishedVersion)).config;
}
