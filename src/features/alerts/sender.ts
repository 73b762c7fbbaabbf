import type { EntityManager } from '@mikro-orm/postgresql';
import { Tenant } from '../../core/access/entities.js';
import type { Event } from '../../core/events/event.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { codeOf } from '../../platform/errors.js';
import type { JobRun } from '../../platform/jobs.js';
import { failureColumns, storedProblem } from '../../platform/stored-problem.js';
import { escapeMarkdown } from '../../sdk/markdown.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { AlertRecipient } from './entities.js';
import { alertMessage, type WaitingAlert } from './wording.js';

/** Adds an event to what a recipient is to be told. */
export const QUEUE_JOB = 'alert_event';
/** Tells one recipient all that waits for them, or looks for their Telegram chat. */
export const SEND_JOB = 'alert';

/** An alert leaves at once. Those that follow it within this time leave together. */
const GROUP_MS = 5 * 60_000;
const LINK_LASTS_MS = 30 * 60_000;
const LOOK_FOR_CHAT_MS = 2000;

/** Sends alerts. They go straight to the mail server or the bot, and are in no conversation's history. */
export class AlertSender {
  constructor(private readonly needs: FeatureNeeds) {}

  queue({ id, tenantId }: Event, recipientId: string): Promise<'gone' | undefined> {
    const { database } = this.needs;
    return database.transaction(async (em) => {
      if ((await em.count(AlertRecipient, { tenantId, id: recipientId })) === 0) return 'gone';
      const add =
        'insert into waiting_alerts (tenant_id, recipient_id, event_id) values ($1, $2, $3) on conflict do nothing';
      await database.query(add, [tenantId, recipientId, id], em);
      await this.wake(em, { tenantId, id: recipientId });
      return undefined;
    });
  }

  wake(em: EntityManager, { tenantId, id }: Pick<AlertRecipient, 'tenantId' | 'id'>): Promise<void> {
    return this.needs.jobs.runAgain(em, { kind: SEND_JOB, key: id, tenantId });
  }

  async run({ tenantId, key: id }: JobRun): Promise<Date | undefined> {
    const { database } = this.needs;
    const recipient = await database.em().findOne(AlertRecipient, { tenantId, id });
    if (recipient?.link) return this.findChat(recipient, recipient.link);
    if (!recipient) return undefined;
    const next = (recipient.triedAt?.getTime() ?? 0) + GROUP_MS;
    if (next > Date.now()) return new Date(next);

    // One that could not be sent for a day is no news any more.
    const alerts = await database.query<WaitingAlert>(
      `select e.id, type, data, coalesce(c.name, c.phone) as who
       from waiting_alerts w join events e on e.id = event_id left join contacts c on c.id = e.contact_id
       where w.tenant_id = $1 and recipient_id = $2 and e.created_at > now() - interval '1 day' order by e.created_at limit 1000`,
      [tenantId, id],
    );
    if (alerts.length === 0) return undefined;
    await database.em().nativeUpdate(AlertRecipient, { tenantId, id }, { triedAt: new Date() });
    if (await this.send(recipient, alerts)) {
      const told =
        'delete from waiting_alerts where tenant_id = $1 and recipient_id = $2 and event_id = any($3)';
      await database.query(told, [tenantId, id, alerts.map((alert) => alert.id)]);
    }
    return new Date(Date.now() + GROUP_MS);
  }

  /** Sends one message, stores how that went, and gives whether it left. */
  async send(recipient: AlertRecipient, alerts: WaitingAlert[]): Promise<boolean> {
    const em = this.needs.database.em();
    const { tenantId, id, language, email } = recipient;
    const { name: business } = await em.findOneOrFail(Tenant, tenantId);
    const message = alertMessage(alerts, { language, business, baseUrl: this.needs.baseUrl() });
    const failure = await (email ? this.mail(email, message) : this.chat(recipient, message));
    await em.nativeUpdate(AlertRecipient, { tenantId, id }, failureColumns(failure));
    return failure === null;
  }

  private async mail(
    to: string,
    { subject, lines }: ReturnType<typeof alertMessage>,
  ): Promise<Problem | null> {
    const { sendMail, log } = this.needs;
    if (!sendMail) return problem('alert_without_mail', 'The server has no SMTP_URL.');
    try {
      await sendMail({ to, subject, text: lines.map(({ text, url }) => `${text}\n${url}`).join('\n\n') });
      return null;
    } catch (error) {
      log.warn({ err: error }, 'The mail server did not take an alert');
      return problem(
        'alert_mail_refused',
        "The mail server did not take it ({code}). The cause is in Turno's log.",
        { code: codeOf(error) ?? '?' },
      );
    }
  }

  private async chat(
    { id, channelId, chat }: AlertRecipient,
    { lines }: ReturnType<typeof alertMessage>,
  ): Promise<Problem | null> {
    if (!chat)
      return problem(
        'alert_link_unopened',
        'The Telegram link was not opened. Add the recipient again if it has run out.',
      );
    const adapter = channelId && (await this.needs.registry.find(channelId))?.adapter;
    if (!adapter) return problem('alert_bot_disconnected', 'Its Telegram bot is disconnected.');
    const text = lines.map((line) => `${escapeMarkdown(line.text)}\n${line.url}`).join('\n\n');
    const result = await adapter.send(chat, { text, buttons: [] }, `${id}:0`);
    return result.outcome === 'sent' ? null : storedProblem(result.reason, result.problem);
  }

  /** Opening the link sends the bot its code, which proves whose chat it is. */
  private async findChat(recipient: AlertRecipient, link: string): Promise<Date | undefined> {
    const { database } = this.needs;
    const { tenantId, id, channelId, createdAt } = recipient;
    const [found] = await database.query<{ chat: string }>(
      `select external_ref as chat from messages m join conversations c on c.id = conversation_id
       where m.tenant_id = $1 and m.created_at > $2::timestamptz - interval '1 minute' and channel_id = $3 and text = $4
       order by m.created_at limit 1`,
      [tenantId, createdAt, channelId, `/start ${new URL(link).searchParams.get('start')}`],
    );
    if (!found && Date.now() < createdAt.getTime() + LINK_LASTS_MS)
      return new Date(Date.now() + LOOK_FOR_CHAT_MS);
    const linked = { chat: found?.chat ?? null, link: null };
    await database.em().nativeUpdate(AlertRecipient, { tenantId, id }, linked);
    await this.send({ ...recipient, ...linked }, []);
    return new Date();
  }
}
