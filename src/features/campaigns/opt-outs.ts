import type { EntityManager } from '@mikro-orm/postgresql';
import type { MarketingChoices, Origin } from '../../core/channels/origin.js';
import { Contact, Identity } from '../../core/contacts/entities.js';
import { findContact, holderOf } from '../../core/contacts/find-contact.js';
import type { KeywordAnswer, KeywordMessage, Keywords } from '../../core/conversations/turn-hooks.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { languageOf } from '../../engine/short-words.js';
import { spokenLanguage } from '../../engine/texts.js';
import { ChannelError } from '../../sdk/channel.js';
import { publishedConfig } from './audience.js';
import type { Choice, ConsentLog } from './consent-log.js';
import type { ConsentEntry } from './entities.js';
import { keywordIn } from './keywords.js';

const TEXTS = {
  en: {
    stopped:
      'Done: we will send you no more offers or news. You will still get reminders, and answers when you write. To get offers again, write START.',
    resumed: 'Done: you will get our offers and news again. To stop them, write STOP.',
  },
  es: {
    stopped:
      'Listo: no te enviaremos más ofertas ni novedades. Seguirás recibiendo recordatorios, y respuestas cuando escribas. Para volver a recibir ofertas, escribe ALTA.',
    resumed:
      'Listo: volverás a recibir nuestras ofertas y novedades. Para dejar de recibirlas, escribe BAJA.',
  },
};

/** The text of the last thing said in a conversation before the message $2, if it was said to that message's author. */
const SAID_BEFORE = `
  select last.reply ->> 'text' as text from messages m, lateral (
    select reply, contact_id from outgoing where tenant_id = $1 and conversation_id = m.conversation_id and seq < m.seq
    order by seq desc, created_at desc limit 1) last
  where m.tenant_id = $1 and m.id = $2 and last.contact_id = m.contact_id`;

/** Customers who withdraw, or come back, by a message or through their service's own switch. */
export class OptOuts implements Keywords, MarketingChoices {
  constructor(
    private readonly needs: Pick<FeatureNeeds, 'database' | 'messages' | 'registry'>,
    private readonly log: ConsentLog,
  ) {}

  has(text: string): boolean {
    return keywordIn(text) !== null;
  }

  async answer(message: KeywordMessage): Promise<KeywordAnswer | null> {
    const { id, tenantId, contactId, text, busy, agentAnswers, about } = message;
    const keyword = keywordIn(text);
    if (keyword === 'hint' && !about?.broadcast) return null;
    // WhatsApp tells no language, and "stop" is written in both.
    const written = /[bv]aja|alta/i.test(text) ? 'es' : languageOf(text);
    const texts = TEXTS[written ?? spokenLanguage(message.languages)];

    return this.needs.database.transaction(async (em) => {
      // Without this message's own entry, so that a turn which is run again decides alike.
      const earlier = (await this.log.entries(em, tenantId, [contactId])).filter((entry) => entry.id !== id);
      const granted = earlier[0]?.granted;
      const agentsOwnWord = agentAnswers && !earlier.some((entry) => entry.granted);
      const record = (choice: boolean): Promise<void> =>
        this.log.record(em, tenantId, [{ id, contactId, granted: choice, via: 'message', source: text }]);

      if (keyword === 'start') {
        if (granted !== false || agentsOwnWord) return null;
        // "Alta" may answer a question, unless the last thing that they were told was to write it.
        if (busy && !(await this.followsConfirmation(em, message))) return null;
        await record(true);
        return { text: texts.resumed, isAll: true };
      }
      // In the middle of a booking, "stop" from someone who gets no broadcasts is about the booking.
      if (granted || !busy || keyword === 'sentence' || keyword === 'part') await record(false);
      return !granted && keyword !== 'part' && (busy || agentsOwnWord)
        ? null
        : { text: texts.stopped, isAll: keyword !== 'part' };
    });
  }

  /** Whether nothing was said to the customer between the confirmation of an opt-out and this message. */
  private async followsConfirmation(em: EntityManager, { tenantId, id }: KeywordMessage): Promise<boolean> {
    const [said] = await this.needs.database.query<{ text: string }>(SAID_BEFORE, [tenantId, id], em);
    return Object.values(TEXTS).some(({ stopped }) => stopped === said?.text);
  }

  /** Resuming at the service undoes only a withdrawal that was made there, by someone who had agreed. */
  async marketingChosen(origin: Origin, chat: string, { stopped }: { stopped: boolean }): Promise<void> {
    const reader = this.needs.database.em();
    const contact = await contactAt(reader, origin, chat);
    if (!contact) return;
    const [latest, before] = await this.log.entries(reader, origin.tenantId, [contact.id]);
    const changes = stopped
      ? latest?.granted !== false
      : latest?.granted === false && latest.via === 'service' && before?.granted;
    if (!changes) return;
    const source = `${stopped ? 'Stopped' : 'Resumed'} offers and announcements in the service's own settings`;
    await this.recordAndConfirm(origin, chat, contact, latest, { granted: !stopped, via: 'service', source });
  }

  /** An opt-out counts although it gets no turn. Nothing here gives consent back, so a flood is confirmed once. */
  async passedOver(
    origin: Origin,
    chat: string,
    { id, contactId, text }: { id: string; contactId: string; text: string },
  ): Promise<void> {
    const keyword = keywordIn(text);
    if (!keyword || keyword === 'hint' || keyword === 'start') return;
    const reader = this.needs.database.em();
    const contact = await findContact(reader, origin.tenantId, contactId);
    if (!contact) return;
    const entries = await this.log.entries(reader, origin.tenantId, [contact.id]);
    const [latest] = entries;
    if (latest?.granted === false || entries.some((entry) => entry.id === id)) return;
    await this.recordAndConfirm(origin, chat, contact, latest, {
      id,
      granted: false,
      via: 'message',
      source: text,
    });
  }

  /** For a choice that no turn answers. Someone who had made none before, as `latest`, is not written to. */
  private async recordAndConfirm(
    { tenantId, agentId, channelId }: Origin,
    chat: string,
    contact: Contact,
    latest: ConsentEntry | undefined,
    choice: Omit<Choice, 'contactId'>,
  ): Promise<void> {
    const { database, messages } = this.needs;
    const { language } = await publishedConfig(database.em(), tenantId, agentId);
    const texts = TEXTS[spokenLanguage({ customer: contact.language ?? null, agent: language })];
    const reply = { text: choice.granted ? texts.resumed : texts.stopped, buttons: [] };
    const recipient = { tenantId, contactId: contact.id, agentId, channelId };
    const confirms = latest !== undefined && (await this.takes(channelId, chat, reply));
    await database.transaction(async (em) => {
      await this.log.record(em, tenantId, [{ ...choice, contactId: contact.id }]);
      if (confirms && (await messages.canReach(em, recipient)))
        await messages.send(em, { ...recipient, reply, key: `consent:${latest.id}` });
    });
  }

  /** Outside its window, WhatsApp may take nothing for someone who has stopped marketing. */
  private async takes(
    channelId: string,
    chat: string,
    reply: { text: string; buttons: string[] },
  ): Promise<boolean> {
    try {
      await (await this.needs.registry.find(channelId))?.adapter?.vet?.(chat, reply);
      return true;
    } catch (error) {
      if (error instanceof ChannelError) return false;
      throw error;
    }
  }
}

/** Someone who was imported may never have written, and is then known only by their phone. */
async function contactAt(em: EntityManager, origin: Origin, chat: string): Promise<Contact | null> {
  const { tenantId, externalType } = origin;
  const identity = await em.findOne(Identity, { tenantId, externalType, sender: chat });
  const id = identity?.contactId ?? (/^\d+$/.test(chat) ? await holderOf(em, tenantId, chat) : null);
  return id ? em.findOne(Contact, { tenantId, id }) : null;
}
