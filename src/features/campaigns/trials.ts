import { type Caller, requireRole } from '../../core/access/caller.js';
import { requireContact } from '../../core/contacts/find-contact.js';
import { outlineOf } from '../../core/conversations/messages.js';
import { readEntry, type TranscriptEntry } from '../../core/conversations/transcript.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import {
  addressOf,
  audienceValues,
  GIVEN,
  OBSTACLES,
  ROUTE,
  ROUTE_COLUMNS,
  type RouteRow,
} from './audience.js';
import { findBroadcast } from './broadcasts.js';
import type { ConsentLog } from './consent-log.js';
import type { Lanes } from './lanes.js';
import { replyFor } from './wording.js';

const ONE_ROUTE = `with ${GIVEN} select ${ROUTE_COLUMNS} from given join contacts c on c.id = $6 ${ROUTE}`;

/** A broadcast's test message. */
export class BroadcastTrials {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'messages'>,
    private readonly lanes: Lanes,
    private readonly log: ConsentLog,
  ) {}

  /** Sends it to one contact as they would get it, at once. They need not have agreed, but must not have withdrawn. No figure counts it. */
  async send(caller: Caller, name: string, contactName: string): Promise<TranscriptEntry> {
    requireRole(caller, 'admin');
    const { database, messages } = this.needs;
    const { tenantId } = caller;
    const reader = database.em();
    const broadcast = await findBroadcast(reader, caller, name);
    const { agentId } = broadcast;
    const contact = await requireContact(reader, tenantId, contactName);
    if (await this.log.hasWithdrawn(tenantId, contact.id)) {
      const text = 'This contact has opted out of offers. If it is you, write START to the business first.';
      throw refusal('conflict', 'broadcast_test_withdrew', text);
    }
    const lanes = await this.lanes.of(reader, tenantId, { agentId });
    const [route] = await database.query<RouteRow>(ONE_ROUTE, [
      ...audienceValues(broadcast, lanes),
      contact.id,
    ]);
    const address = route ? addressOf(route, lanes) : OBSTACLES.no_channel;
    if ('code' in address) throw new TurnoError('conflict', address);

    const reply = replyFor(broadcast.reply, contact.name ?? null);
    const notice = {
      tenantId,
      agentId,
      contactId: contact.id,
      channelId: address.lane.id,
      author: caller.name,
    };
    const shown = route?.asTemplate ? outlineOf(reply.template) : undefined;
    const about = { kind: 'broadcast_test', id: broadcast.id, broadcast: broadcast.name };
    const id = await database.transaction((em) => messages.send(em, { ...notice, reply, shown, about }));
    const entry = await readEntry(database, tenantId, id);
    if (!entry) throw notFound('contact', contactName);
    return entry;
  }
}
