import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import type { Database } from '../../platform/database.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import type { ExternalType, Reply } from '../../sdk/message.js';
import type { ChannelRegistry } from '../channels/registry.js';
import { addressesOf } from '../contacts/addresses.js';
import { lockContacts } from '../contacts/find-contact.js';
import { onlyTemplate } from './message-input.js';

/** Who is to be written to, and what is known of the way to them. */
export interface Recipient {
  tenantId: string;
  contactId: string;
  /** The agent that the message is from. Another agent's channel will do, if the customer knows it. */
  agentId?: string | null;
  /** No other agent's channel will do. */
  onlyAgent?: boolean;
  /** A channel's `kind:accountId` that the customer is known to have used, even if in a group or under a deleted agent. */
  account?: string | null;
  /** No other channel will do. */
  channelId?: string | null;
  /** What is to be sent, if that is known. Its template, or its being nothing but one, narrows the channels. */
  reply?: Reply;
}

/** A contact's own chat on one channel, which is never a group's or someone else's. */
export interface Route {
  contactId: string;
  channelId: string;
  agentId: string;
  /** The channel's `kind:accountId`. */
  account: string;
  externalType: ExternalType;
  chat: string;
  /** A message reaches the customer also while they are away, as one in the web chat does not. */
  pushes: boolean;
}

interface Candidate extends Omit<Route, 'contactId' | 'pushes'> {
  kind: string;
  /** The customer has used this account. */
  known: boolean;
}

// A channel's kind begins with the name of its service. The agent cannot be deleted until the transaction ends.
const CANDIDATES = `
  select ch.id as "channelId", ch.kind, ch.agent_id as "agentId", "externalType", sender as chat,
    ch.kind || ':' || ch.account_id as account, known
  from jsonb_to_recordset($2) as address("externalType" text, sender text)
    join channels ch on ch.tenant_id = $1 and ch.state <> 'disconnected' and starts_with(ch.kind, "externalType")
    join agents on agents.id = ch.agent_id,
    lateral (select (
      select m.created_at from conversations c join messages m on m.conversation_id = c.id
      where (c.agent_id, c.external_type, c.external_ref, c.audience) = (ch.agent_id, "externalType", sender, 'customer')
        and m.channel_id = ch.id order by m.seq desc limit 1) as heard_at) latest,
    lateral (select heard_at is not null or coalesce(ch.kind || ':' || ch.account_id = $3, false) as known) used
  order by known desc, ch.kind = any($5) desc, ch.state = 'connected' desc, heard_at is not null desc,
    ch.kind || ':' || ch.account_id = $3 desc, ch.agent_id = $4 desc, heard_at desc, ch.id
  for key share of agents`;

/** Finds where a contact can be written to now. */
export class Routes {
  constructor(
    private readonly database: Database,
    private readonly registry: ChannelRegistry,
  ) {}

  /**
   * The best route, or the refusal that says what would give one. A channel that the customer has used comes first,
   * but the web chat, which they see only while on the page, comes after a phone that will take this message.
   */
  async find(em: EntityManager, recipient: Recipient): Promise<Route | TurnoError> {
    const { database, registry } = this;
    const { tenantId, agentId, onlyAgent, account, channelId, reply } = recipient;
    const contactId = (await lockContacts(em, tenantId, [recipient.contactId])).get(recipient.contactId);
    if (!contactId) return notFound('contact', recipient.contactId);
    const addresses = await addressesOf(em, tenantId, contactId);
    const pushing = registry.kindsThatCan('push');
    const values = [tenantId, JSON.stringify(addresses), account, agentId, pushing];
    const candidates = (await database.query<Candidate>(CANDIDATES, values, em)).filter(
      (candidate) =>
        !registry.network(candidate.kind)?.isGroup?.(candidate.chat) &&
        (!onlyAgent || candidate.agentId === agentId) &&
        (!channelId || candidate.channelId === channelId),
    );
    const withTemplates = registry.kindsThatCan('templates');
    const able = candidates.filter(
      ({ kind }) => !(reply && onlyTemplate(reply)) || withTemplates.includes(kind),
    );
    const writingFirst = able.filter(({ kind }) => registry.kindsThatCan('writeFirst').includes(kind));
    // With several businesses' numbers in one tenant, a stranger must not hear from the wrong one.
    const oneAgent = new Set(writingFirst.map((candidate) => candidate.agentId)).size === 1;
    const byPhone = writingFirst.filter((candidate) => oneAgent || candidate.agentId === agentId);
    const best =
      able.find(({ known, kind }) => known && pushing.includes(kind)) ??
      // A service that has templates takes nothing else for someone who has never written.
      byPhone.find(({ kind }) => reply?.template || !withTemplates.includes(kind)) ??
      able.find(({ known }) => known) ??
      byPhone[0];
    if (best) return { ...best, contactId, pushes: pushing.includes(best.kind) };
    if (writingFirst.length > 0) return noAgentChosen();
    if (able[0]) return cannotWriteFirst(able[0].externalType);
    if (candidates.length > 0) return noTemplates();
    return noChannel(addresses.map(({ externalType }) => externalType));
  }

  /** The id of the route's conversation, which is started if the agent has none in that chat. */
  async open(em: EntityManager, tenantId: string, route: Route): Promise<string> {
    const [conversation] = await this.database.query<{ id: string }>(
      `insert into conversations as old (id, tenant_id, agent_id, external_type, external_ref, audience, last_seq)
       values ($1, $2, $3, $4, $5, 'customer', 0)
       on conflict (agent_id, external_type, external_ref, audience) do update set last_seq = old.last_seq returning id`,
      [uuid(), tenantId, route.agentId, route.externalType, route.chat],
      em,
    );
    if (!conversation) throw new Error('An upsert gave no row');
    return conversation.id;
  }
}

function noAgentChosen(): TurnoError {
  return refusal(
    'conflict',
    'sender_ambiguous',
    'This contact has never written, and several agents have a channel that could write to them. Name the agent that should.',
  );
}

function cannotWriteFirst(service: ExternalType): TurnoError {
  return refusal(
    'conflict',
    'cannot_write_first',
    'A {service} channel cannot write to someone who has not written to it in private. Ask the contact to write to it first, or give them a phone number and connect WhatsApp.',
    { service },
  );
}

function noTemplates(): TurnoError {
  return refusal(
    'conflict',
    'no_template_channel',
    'No channel that reaches this contact sends templates: only the WhatsApp Cloud API does. Give a text too.',
  );
}

function noChannel(addressTypes: ExternalType[]): TurnoError {
  const services = [...new Set(addressTypes)].filter((type) => type !== 'api');
  return services.length > 0
    ? refusal(
        'conflict',
        'no_channel_to_contact',
        'No connected channel reaches this contact in a private chat. They can be reached on {services}: connect such a channel to the agent.',
        { services },
      )
    : refusal(
        'conflict',
        'no_address',
        'This contact has no chat to write to, and the API cannot write first. Give them a phone number and connect WhatsApp, or wait until they write on a channel.',
      );
}

/** Throws what `find` refused with. */
export function required(found: Route | TurnoError): Route {
  if (found instanceof TurnoError) throw found;
  return found;
}
