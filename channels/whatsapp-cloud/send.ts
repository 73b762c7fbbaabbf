import { z } from 'zod';
import { causeOf, OVERTAKEN } from '../../src/sdk/cause.js';
import { type Cause, ChannelError, type ChannelHost, type SendResult } from '../../src/sdk/channel.js';
import { maybe } from '../../src/sdk/lenient.js';
import type { Reply, TemplateUse } from '../../src/sdk/message.js';
import { listNote } from '../whatsapp-common/numbered-list.js';
import { type Address, addressOf, PHONE, withoutMobileDigit } from './address.js';
import { type Composed, compose, locationPart, mediaPart } from './compose.js';
import { explain, kindOf, NOT_ON_TEST_LIST, TOO_FAST_FOR_ONE_PERSON, WINDOW_CLOSED } from './failure.js';
import type { Answer, GraphApi } from './graph-api.js';
import { noteRefusal } from './marketing.js';
import { NOTE } from './notes.js';
import type { Settings } from './settings.js';
import { fillTemplate } from './templates.js';
import { sendableFile, upload } from './upload.js';
import type { ServiceWindow } from './window.js';

/** The steady rate that Meta allows to one person. */
const ONE_PERSON_PAUSE_MS = 6000;

const acceptedSchema = z.object({
  messages: z.tuple([z.object({ id: z.string() })], z.unknown()),
  contacts: maybe(z.array(z.object({ wa_id: maybe(z.string().regex(PHONE)) }))),
});

type Sent = Omit<Extract<SendResult, { outcome: 'sent' }>, 'outcome'>;

interface Delivery {
  id: string;
  chat: string;
  address: Address;
  leadSent: boolean;
  mayLeave(): boolean;
}

/** Sends replies through the Cloud API: as they are within the 24-hour window, and in a template after it. */
export class Sender {
  constructor(
    private readonly api: GraphApi,
    private readonly window: ServiceWindow,
    private readonly settings: Settings,
    private readonly host: ChannelHost,
  ) {}

  async send(chat: string, reply: Reply, deliveryId: string, mayLeave = () => true): Promise<SendResult> {
    try {
      return await this.attempt(chat, reply, deliveryId, mayLeave);
    } catch (error) {
      if (error instanceof ChannelError)
        return { outcome: error.kind === 'refused' ? 'failed' : 'retry', ...causeOf(error.problem) };
      // Meta's failures are ChannelErrors, so any other is the host's.
      this.host.warn('A reply could not be sent', error);
      return { outcome: 'retry', reason: 'The database could not be reached.' };
    }
  }

  /** Throws what a send would be refused for, as far as that is known beforehand. Gives the template's words if it would go. */
  async vet(chat: string, reply: Reply): Promise<Pick<Reply, 'text' | 'buttons'> | undefined> {
    const { host, window } = this;
    for (const id of reply.files ?? []) await sendableFile(host, { ...reply, files: [id] });
    const layout = reply.template && (await window.layoutOf(reply, reply.template));
    const notes = await host.store.get([NOTE.closedAt(chat)]);
    if (window.takes(chat, reply, await host.lastHeardFrom(chat), notes)) return undefined;

    if (!layout) return void (await window.inOwnTemplate(chat, reply));
    await window.checkMarketing(chat, layout);
    return { text: fillTemplate(layout, reply.template?.parameters ?? [], '').text, buttons: layout.buttons };
  }

  private async attempt(
    chat: string,
    reply: Reply,
    id: string,
    mayLeave: () => boolean,
  ): Promise<SendResult> {
    const { host } = this;
    const [address, heardAt, notes] = await Promise.all([
      addressOf(host, chat),
      host.lastHeardFrom(chat),
      host.store.get([NOTE.closedAt(chat), NOTE.leadSent(id), NOTE.restriction, NOTE.cannotReceive]),
    ]);
    if (!address) return { outcome: 'failed', reason: 'The customer has no id that the Cloud API knows.' };

    const delivery = { id, chat, address, leadSent: NOTE.leadSent(id) in notes, mayLeave };

    if (this.window.takes(chat, reply, heardAt, notes)) {
      const media = await upload(this.api, this.settings.phoneNumberId, host, reply);
      const answer = media.failure ? media : await this.deliver(delivery, compose(reply, id, media.value));
      if (answer.failure?.code !== WINDOW_CLOSED) return this.conclude(answer, notes);
    }

    const answer = await (reply.template
      ? this.sendTemplate(delivery, reply, reply.template)
      : this.deliver(delivery, await this.window.inOwnTemplate(chat, reply)));
    if (answer.failure) await noteRefusal(host, chat, answer.failure, Date.now());
    return this.conclude(answer, notes);
  }

  /** Sends the template that the reply names. */
  private async sendTemplate(delivery: Delivery, reply: Reply, use: TemplateUse): Promise<Answer<Sent>> {
    const layout = await this.window.layoutOf(reply, use);
    await this.window.checkMarketing(delivery.chat, layout);

    let header = layout.needs === 'location' && reply.location ? locationPart(reply.location) : undefined;
    if (layout.needs && !header) {
      const media = await upload(this.api, this.settings.phoneNumberId, this.host, reply);
      if (media.failure) return media;
      header = media.value && mediaPart(media.value, layout.needs);
    }

    const { message, text } = fillTemplate(layout, use.parameters, delivery.id, header);
    const answer = await this.deliver(delivery, { message, numbered: [] });
    return answer.failure
      ? answer
      : { value: { ...answer.value, asTemplate: { text, buttons: layout.buttons } } };
  }

  private async deliver(delivery: Delivery, { lead, message, numbered }: Composed): Promise<Answer<Sent>> {
    const { store } = this.host;
    const listKey = NOTE.numbered(delivery.chat);
    const leadKey = NOTE.leadSent(delivery.id);

    if (lead && !delivery.leadSent) {
      const answer = await this.post(delivery, lead);
      if (answer.failure) return answer;
      await store.set({ [leadKey]: 'yes' });
    }

    // Stored first, because the customer's answer can come before Meta's.
    const shown = (await store.get([listKey]))[listKey] ?? null;
    const next = listNote(numbered, delivery.id);
    if (next !== shown) await store.set({ [listKey]: next }, delivery.chat);

    const answer = await this.post(delivery, message);
    if (answer.failure && next !== shown) await store.set({ [listKey]: shown }, delivery.chat);
    if (!answer.failure && lead) await this.forget(leadKey);
    return answer;
  }

  private async post({ id, chat, address, mayLeave }: Delivery, message: object): Promise<Answer<Sent>> {
    if (!mayLeave()) throw new ChannelError('unreachable', OVERTAKEN);
    const postTo = (target: Address): Promise<Answer<z.infer<typeof acceptedSchema>>> => {
      const body = {
        messaging_product: 'whatsapp',
        recipient_type: 'individual',
        biz_opaque_callback_data: id,
        ...target,
        ...message,
      };
      return this.api.call(`${this.settings.phoneNumberId}/messages`, acceptedSchema, { body });
    };

    const first = await postTo(address);
    const asListed = first.failure?.code === NOT_ON_TEST_LIST && withoutMobileDigit(address);
    const answer = asListed ? await postTo(asListed) : first;
    if (answer.failure) return answer;

    // A number as people dial it may have another id on WhatsApp, which is the one that their answer comes from.
    const whatsappId = answer.value.contacts?.[0]?.wa_id;
    if (whatsappId && PHONE.test(chat) && whatsappId !== chat) {
      await this.host
        .identify([chat, whatsappId])
        .catch((error: unknown) => this.host.warn("A customer's WhatsApp id could not be stored", error));
    }
    return { value: { serviceId: answer.value.messages[0].id } };
  }

  private async conclude(answer: Answer<Sent>, notes: Record<string, string>): Promise<SendResult> {
    if (!answer.failure) {
      if (NOTE.restriction in notes) await this.forget(NOTE.restriction);
      if (!(NOTE.cannotReceive in notes)) this.host.report({ state: 'connected' });
      return { outcome: 'sent', ...answer.value };
    }

    const { failure } = answer;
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
