import { v5 as nameUuid } from 'uuid';
import { Agent } from '../../core/agents/entities.js';
import { findVersion } from '../../core/agents/find-agent.js';
import { addOutgoing } from '../../core/conversations/outgoing.js';
import { awayText, customerLanguage } from '../../engine/handoff.js';
import type { Database } from '../../platform/database.js';
import type { JobRun } from '../../platform/jobs.js';
import type { Shifts } from './team-hours.js';

/** The job that waits for the end of the team's hours, for a conversation in the queue. */
export const TEAM_LEFT_JOB = 'team_left';

interface Waiting {
  requestId: string;
  agentId: string;
  channelId: string;
  language: string | null;
  text: string;
}

// A chat whose messages are failing would not get this one either, and the API cannot be written to unasked.
const STILL_WAITING = `
  select request.id as "requestId", c.agent_id as "agentId", channel_id as "channelId", text,
    coalesce(latest.language, (select language from contacts where id = latest.contact_id)) as language
  from handoff_requests request join conversations c on c.id = conversation_id,
    lateral (select * from messages where conversation_id = c.id order by seq desc limit 1) latest
  where c.tenant_id = $1 and c.id = $2 and dealt_at is null and (handoff_until > now()) is not true
    and exists (select from channels where id = channel_id and state <> 'disconnected')
    and not exists (select from outgoing where conversation_id = c.id and unresolved)`;

/** Tells a customer who still waits when the team leaves when it will be back. Until then it gives the time to look again. */
export async function tellTeamLeft(
  database: Database,
  shifts: Shifts,
  { tenantId, key: conversationId }: JobRun,
): Promise<Date | undefined> {
  const [waiting] = await database.query<Waiting>(STILL_WAITING, [tenantId, conversationId]);
  const team = waiting && (await shifts.presence(tenantId));
  if (!team) return undefined;
  if (team.minutesLeft > 0) return new Date(Date.now() + team.minutesLeft * 60_000);
  await database.transaction(async (em) => {
    const agent = await em.findOneOrFail(Agent, { tenantId, id: waiting.agentId });
    if (agent.status !== 'active') return;
    const { config } = await findVersion(em, agent, agent.publishedVersion);
    const text = awayText({ customer: customerLanguage(waiting), agent: config.language }, team.back);
    await addOutgoing(database, em, {
      kind: 'notice',
      // The text names the day, so they are told once for each absence.
      id: nameUuid(text, waiting.requestId),
      tenantId,
      conversationId,
      channelId: waiting.channelId,
      reply: { text, buttons: [] },
    });
  });
  return undefined;
}
