import { randomBytes } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { Channel } from '../../core/channels/entities.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { invalidField, notFound, refusal } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { ALERT_TYPES, AlertRecipient } from './entities.js';
import { type AlertSender, QUEUE_JOB } from './sender.js';

const MAX_RECIPIENTS = 50;

const events = z.array(z.enum(ALERT_TYPES)).min(1).max(20);
const recipientInput = z.strictObject({
  name: filledText(100),
  email: z.string().trim().pipe(z.email().max(254)).nullish(),
  channel: z.string().nullish(),
  events: events.nullish(),
  language: z.enum(['en', 'es']).nullish(),
});
const recipientPatch = z.strictObject({ events });

/** An admin says who is alerted, how, and of what. */
export class Alerts {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'eventLog' | 'sendMail'>,
    private readonly sender: AlertSender,
  ) {}

  async list(caller: Caller): Promise<AlertRecipient[]> {
    requireRole(caller, 'admin');
    return this.needs.database
      .em()
      .find(AlertRecipient, { tenantId: caller.tenantId }, { orderBy: { id: 'asc' } });
  }

  async add(caller: Caller, input: Input<typeof recipientInput>): Promise<AlertRecipient> {
    requireRole(caller, 'admin');
    const { name, email, channel, events, language } = parseInput(recipientInput, input);
    const { tenantId } = caller;
    if (Boolean(email) === Boolean(channel))
      throw invalidField('email', 'email_or_bot', 'give an email or a Telegram channel, and not both');
    if (email && !this.needs.sendMail)
      throw invalidField(
        'email',
        'cannot_mail_alerts',
        'this server sends no mail; set SMTP_URL on it, or use Telegram',
      );
    return this.needs.database.transaction(async (em) => {
      if ((await em.count(AlertRecipient, { tenantId })) >= MAX_RECIPIENTS) {
        const text = 'A tenant may alert {maximum} people. Remove one first.';
        throw refusal('conflict', 'too_many_recipients', text, { maximum: MAX_RECIPIENTS });
      }
      const recipient = em.create(AlertRecipient, {
        tenantId,
        name,
        language: language ?? 'en',
        events: events ?? [...ALERT_TYPES],
        ...(channel ? await linkTo(em, tenantId, channel) : { email }),
      });
      await em.flush();
      await this.listen(em, recipient);
      if (recipient.link) await this.sender.wake(em, recipient);
      return recipient;
    });
  }

  async update(caller: Caller, id: string, input: Input<typeof recipientPatch>): Promise<AlertRecipient> {
    return this.needs.database.transaction(async (em) => {
      const recipient = Object.assign(await findRecipient(em, caller, id), parseInput(recipientPatch, input));
      await this.listen(em, recipient);
      return recipient;
    });
  }

  /** Sends a test at once, and gives the recipient with the outcome. */
  async test(caller: Caller, id: string): Promise<AlertRecipient> {
    await this.sender.send(await findRecipient(this.needs.database.em(), caller, id), []);
    return findRecipient(this.needs.database.em(), caller, id);
  }

  async remove(caller: Caller, id: string): Promise<AlertRecipient> {
    return this.needs.database.transaction(async (em) => {
      const recipient = await findRecipient(em, caller, id);
      em.remove(recipient);
      return recipient;
    });
  }

  private listen(em: EntityManager, { tenantId, id, events }: AlertRecipient): Promise<void> {
    return this.needs.eventLog.listen(em, { tenantId, jobKind: QUEUE_JOB, id }, events);
  }
}

async function linkTo(
  em: EntityManager,
  tenantId: string,
  id: string,
): Promise<{ channelId: string; link: string }> {
  const bot = await em.findOne(Channel, {
    tenantId,
    id: idOrNothing(id),
    kind: 'telegram',
    state: { $ne: 'disconnected' },
  });
  if (!bot) throw notFound('channel', id);
  return {
    channelId: bot.id,
    link: `https://t.me/${bot.name}?start=alerts_${randomBytes(16).toString('hex')}`,
  };
}

async function findRecipient(em: EntityManager, caller: Caller, id: string): Promise<AlertRecipient> {
  requireRole(caller, 'admin');
  const recipient = await em.findOne(AlertRecipient, { tenantId: caller.tenantId, id: idOrNothing(id) });
  if (!recipient) throw notFound('recipient', id);
  return recipient;
}
