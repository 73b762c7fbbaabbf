import { z } from 'zod';
import { causeOf } from '../../src/sdk/cause.js';
import { type Cause, ChannelError, type ChannelHost, type SendResult } from '../../src/sdk/channel.js';
import type { Reply } from '../../src/sdk/message.js';
import { type Address, addressOf, withoutMobileDigit } from './address.js';
import { type Composed, compose, composeTemplate, MAX_TEMPLATE_TEXT } from './compose.js';
import {
  explain,
  type Failure,
  kindOf,
  NOT_ON_TEST_LIST,
  TOO_FAST_FOR_ONE_PERSON,
  WINDOW_CLOSED,
} from './failure.js';
import type { GraphApi } from './graph-api.js';
import { marketingBar, noteRefusal } from './marketing.js';
import { NOTE } from './notes.js';
import type { BusinessNumber } from './number.js';
import type { Settings } from './settings.js';

/** A minute short of 24 hours, because Meta's clock started before the message was stored. */
const WINDOW_MS = (24 * 60 - 1) * 60_000;
/** The steady rate that Meta allows to one person. */
const ONE_PERSON_PAUSE_MS = 6000;

const WINDOW_IS_CLOSED =
  'The customer has not written in the last 24 hours, so WhatsApp takes only a template.';
const NO_TEMPLATE = `${WINDOW_IS_CLOSED} Connect the number again with templateName and templateLanguage, or wait until they write. Then retry the delivery.`;
const TOO_LONG = `${WINDOW_IS_CLOSED} That holds at most ${MAX_TEMPLATE_TEXT} characters. Send a shorter message, or retry the delivery after they write.`;

const acceptedSchema = z.object({ messages: z.array(z.unknown()).min(1) });

interface Delivery {
  id: string;
  chat: string;
  address: Address;
  leadSent: boolean;
}

/** Sends replies through the Cloud API: as they are within the 24-hour window, and in a template after it. */
export class Sender {
  constructor(
    private readonly api: GraphApi,
    private readonly number: BusinessNumber,
    private readonly settings: Settings,
    private readonly host: ChannelHost,
  ) {}

  async send(chat: string, reply: Reply, deliveryId: string): Promise<SendResult> {
    try {
      return await this.attempt(chat, reply, deliveryId);
    } catch (error) {
      // Meta's failures are ChannelErrors, so any other is the host's.
      if (!(error instanceof ChannelError)) this.host.warn('A reply could not be sent', error);
      const reason = error instanceof ChannelError ? error.message : 'The database could not be reached.';
      return { outcome: 'retry', reason };
    }
  }

  private async attempt(chat: string, reply: Reply, id: string): Promise<SendResult> {
    const { host } = this;
    const [address, heardAt, notes] = await Promise.all([
      addressOf(host, chat),
      host.lastHeardFrom(chat),
      host.store.get([NOTE.closedAt(chat), NOTE.leadSent(id), NOTE.restriction, NOTE.cannotReceive]),
    ]);
    if (!address) return { outcome: 'failed', reason: 'The customer has no id that the Cloud API knows.' };

    const delivery = { id, chat, address, leadSent: NOTE.leadSent(id) in notes };
    const openAfter = Math.max(Date.now() - WINDOW_MS, Number(notes[NOTE.closedAt(chat)] ?? 0));

    if (heardAt && heardAt.getTime() > openAfter) {
      const failure = await this.deliver(delivery, compose(reply));
      if (failure?.code !== WINDOW_CLOSED) return this.conclude(failure, notes);
    }

    const { templateName, templateLanguage } = this.settings;
    if (!templateName || !templateLanguage) return { outcome: 'failed', reason: NO_TEMPLATE };
    const template = composeTemplate(reply, templateName, templateLanguage);
    if (!template) return { outcome: 'failed', reason: TOO_LONG };
    const bar = await marketingBar(host.store, chat);
    if (bar && (await this.number.templateCategory()) !== 'UTILITY')
      return { outcome: 'failed', reason: bar };

    const failure = await this.deliver(delivery, template);
    if (failure) await noteRefusal(host.store, chat, failure, Date.now());
    return this.conclude(failure, notes);
  }

  private async deliver(
    delivery: Delivery,
    { lead, message, numbered }: Composed,
  ): Promise<Failure | undefined> {
    const { store } = this.host;
    const listKey = NOTE.numbered(delivery.chat);
    const leadKey = NOTE.leadSent(delivery.id);

    if (lead && !delivery.leadSent) {
      const failure = await this.post(delivery, lead);
      if (failure) return failure;
      await store.set({ [leadKey]: 'yes' });
    }

    // Stored first, because the customer's answer can come before Meta's.
    const shown = (await store.get([listKey]))[listKey] ?? null;
    const next = numbered.length > 0 ? JSON.stringify(numbered) : null;
    if (next !== shown) await store.set({ [listKey]: next }, delivery.chat);

    const failure = await this.post(delivery, message);
    if (failure && next !== shown) await store.set({ [listKey]: shown }, delivery.chat);
    if (!failure && lead) await this.forget(leadKey);
    return failure;
  }

  private async post({ id, address }: Delivery, message: object): Promise<Failure | undefined> {
    const postTo = async (target: Address): Promise<Failure | undefined> => {
      const body = {
        messaging_product: 'whatsapp',
        recipient_type: 'individual',
        biz_opaque_callback_data: id,
        ...target,
        ...message,
      };
      return (await this.api.call(`${this.settings.phoneNumberId}/messages`, acceptedSchema, { body }))
        .failure;
    };

    const failure = await postTo(address);
    const asListed = failure?.code === NOT_ON_TEST_LIST && withoutMobileDigit(address);
    return asListed ? postTo(asListed) : failure;
  }

  private async conclude(failure: Failure | undefined, notes: Record<string, string>): Promise<SendResult> {
    if (!failure) {
      if (NOTE.restriction in notes) await this.forget(NOTE.restriction);
      if (!(NOTE.cannotReceive in notes)) this.host.report({ state: 'connected' });
      return { outcome: 'sent' };
    }

    const cause = causeOf(explain(failure));
    switch (kindOf(failure)) {
      case 'passing': {
        const afterMs = failure.code === TOO_FAST_FOR_ONE_PERSON ? ONE_PERSON_PAUSE_MS : undefined;
        return { outcome: 'retry', ...cause, afterMs };
      }
      case 'setup':
        // The reply is kept, because the admin can mend this by connecting the number again.
        this.host.report({ state: 'error', ...cause });
        return { outcome: 'retry', ...cause };
      case 'restricted':
        await reportRestriction(this.host, cause);
        return { outcome: 'failed', ...cause };
      case 'final':
        return { outcome: 'failed', ...cause };
    }
  }

  /** For after a reply has left, when an error would have it sent again. */
  private async forget(key: string): Promise<void> {
    await this.host.store
      .set({ [key]: null })
      .catch((error: unknown) => this.host.warn('A note about a sent reply could not be deleted', error));
  }
}

/** Shows that Meta restricts the number, and remembers it until a send works. */
export async function reportRestriction(host: ChannelHost, cause: Cause): Promise<void> {
  await host.store.set({ [NOTE.restriction]: cause.reason });
  host.report({ state: 'error', ...cause });
}
