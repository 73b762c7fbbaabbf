import type { EntityManager } from '@mikro-orm/postgresql';
import { Agent } from '../../../core/agents/entities.js';
import { findVersion } from '../../../core/agents/find-agent.js';
import { Contact } from '../../../core/contacts/entities.js';
import { Session } from '../../../core/conversations/entities.js';
import { spokenLanguage } from '../../../engine/texts.js';
import type { Entity } from '../entities.js';
import type { Value } from '../entity-input.js';

const ZONE_OF_BOOKING = `
  select timezone from resources where id = (select resource_id from bookings where tenant_id = ? and id = ?)`;

/**
 * A record's values with its dates and times in words, in the customer's language. A booking's are in its resource's
 * zone. Any other's are in that of the agent: the one given, or the one that the customer last wrote to, or the oldest.
 */
export async function withReadableTimes(
  em: EntityManager,
  { tenantId, fields }: Entity,
  values: Record<string, Value>,
  { contactId, agent: given }: { contactId: string; agent?: Agent },
): Promise<Record<string, Value>> {
  const session = await em.findOne(Session, { tenantId, contactId }, { orderBy: { createdAt: 'desc' } });
  const where = { tenantId, ...(session && { id: session.agentId }) };
  const agent = given ?? (await em.findOne(Agent, where, { orderBy: { createdAt: 'asc' } }));
  // With no agent there is no channel, and the send says so.
  if (!agent) return values;
  const { config } = await findVersion(em, agent, agent.publishedVersion);
  const contact = await em.findOne(Contact, { tenantId, id: contactId });
  const language = spokenLanguage({ customer: contact?.language ?? null, agent: config.language });
  const [resource] = await em.execute<{ timezone: string }[]>(ZONE_OF_BOOKING, [tenantId, values.id]);
  const timeZone = resource?.timezone ?? config.timezone;

  const stamps = ['created_at', 'updated_at'].map((key) => ({ key, type: 'datetime' }));
  const readable = { ...values };
  for (const { key, type } of [...fields, ...stamps]) {
    const value = values[key];
    if (typeof value !== 'string' || (type !== 'date' && type !== 'datetime')) continue;
    const time = type === 'date' ? { timeZone: 'UTC' } : ({ timeZone, timeStyle: 'short' } as const);
    readable[key] = new Date(value).toLocaleString(language, { dateStyle: 'full', ...time });
  }
  return readable;
}
