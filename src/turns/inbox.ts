import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { ChannelInbox, MarketingChoices, Origin } from '../core/channels/origin.js';
import { MAX_NAME_LENGTH } from '../core/contacts/contact-input.js';
import type { Proofs } from '../core/contacts/proofs.js';
import { keyOfDelivery } from '../core/conversations/outgoing.js';
import type { Refers } from '../core/conversations/referred.js';
import { fileIdFor } from '../core/files/attachments.js';
import { cleanName } from '../core/files/file-type.js';
import { type Batched, batched } from '../platform/batch.js';
import type { Database } from '../platform/database.js';
import { languageTag } from '../platform/input.js';
import type { Receipt } from '../sdk/channel.js';
import { type InboundMessage, MAX_MESSAGE_LENGTH } from '../sdk/message.js';
import { cutText, storableText } from '../sdk/storable.js';
import { type Accepted, accept, type Incoming, type Storable } from './sql/accept.js';
import { type ChannelChat, lastHeardFrom, moveChat, nameChat, textOf } from './sql/channel-news.js';
import { markFailed, markReceived } from './sql/reports.js';

/** Of a quote's text, and of each part of a referral. */
const MAX_REFERRED_LENGTH = 4096;
/** How long messages gather under load. Those that are stored together are then loaded and committed together. */
const REST_MS = 5;
const REMEMBERED_PROOFS = 20_000;
/** An index entry holds about 2,700 bytes, and a UTF-16 unit can take three. */
const MAX_ID_LENGTH = 700;

/** Step 1 of the turn path: a message is stored, with its place in its conversation, before it is acknowledged. */
export class Inbox implements ChannelInbox {
  private readonly store: Batched<Storable[], Accepted[]>;
  private readonly lastHeard: Batched<ChannelChat, Date | null>;
  /** The contact that each sender's number has led to, so that only their first message pays for finding that out. */
  private readonly proved = new LRUCache<string, string>({ max: REMEMBERED_PROOFS });

  constructor(
    private readonly database: Database,
    private readonly proofs: Proofs,
    private readonly messagesPerMinute: number,
    private readonly wake: (conversationId: string, tenantId: string, acceptedSeq?: number) => void,
    private readonly marketingChoices: () => MarketingChoices[],
  ) {
    this.store = batched((lists) => accept(database, lists), REST_MS);
    this.lastHeard = batched((chats) => lastHeardFrom(database, chats));
  }

  /** The messages are all of one tenant. */
  async accept(messages: Incoming[]): Promise<Accepted[]> {
    const tenantId = messages[0]?.tenantId ?? '';
    const storables = messages.map(storable);
    for (const message of storables) if (message.sender.phone) await this.prove(message);
    const accepted = await this.store(storables, tenantId);
    // A contact who was erased meanwhile has come back as a new one, without their number.
    for (const [index, message] of storables.entries())
      if (message.sender.phone) await this.prove(message, accepted[index]?.contactId);
    for (const { conversationId, seq, duplicate } of accepted)
      this.wake(conversationId, tenantId, duplicate ? undefined : seq);
    return accepted;
  }

  async fromChannel(origin: Origin, given: InboundMessage[]): Promise<void> {
    const messages = given.some(({ edits }) => edits) ? await this.withoutIdleEdits(origin, given) : given;
    if (messages.length === 0) return;
    const accepted = await this.accept(
      messages.map((message) => ({
        tenantId: origin.tenantId,
        agentId: origin.agentId,
        channelId: origin.channelId,
        externalType: origin.externalType,
        chat: message.chat,
        sender: message.sender,
        text: message.text,
        attachments: message.attachments,
        pressedButton: message.pressedButton,
        serviceId: message.serviceId,
        refers: refersOf(message),
        dedupeKey: `${origin.account}:${message.dedupeKey}`,
        audience: 'customer',
        version: null,
        perMinute: this.messagesPerMinute,
      })),
    );
    for (const [index, { chat, chatName, text }] of messages.entries()) {
      const stored = accepted[index];
      if (stored?.passedOver)
        for (const feature of this.marketingChoices())
          await feature.passedOver(origin, chat, { id: stored.messageId, contactId: stored.contactId, text });
      if (chatName)
        await nameChat(this.database, origin, chat, cutText(storableText(chatName), MAX_NAME_LENGTH));
    }
  }

  /** Joins a sender to the contact who has the number that their service vouches for. */
  private async prove({ tenantId, externalType, sender }: Storable, contactId?: string): Promise<void> {
    const key = `${tenantId} ${externalType} ${sender.id} ${sender.phone}`;
    const known = this.proved.get(key);
    if (known && known === (contactId ?? known)) return;
    const { id, name, language, phone } = sender;
    this.proved.set(
      key,
      await this.proofs.record({ tenantId, externalType, sender: id, name, language, phone }),
    );
  }

  moveChat(origin: Origin, from: string, to: string): Promise<void> {
    return moveChat(this.database, origin, from, to);
  }

  lastHeardFrom(origin: Origin, chat: string): Promise<Date | null> {
    return this.lastHeard({ origin, chat }, origin.tenantId);
  }

  deliveryFailed(origin: Origin, deliveryId: string, reason: string): Promise<void> {
    return markFailed(this.database, origin, deliveryId, storableText(reason));
  }

  async receipts(origin: Origin, receipts: Receipt[]): Promise<void> {
    for (const receipt of receipts)
      await markReceived(this.database, origin, { ...receipt, serviceId: storableId(receipt.serviceId) });
  }

  /** A service may report an edit when only something else has changed, such as a link's preview. */
  private async withoutIdleEdits(origin: Origin, messages: InboundMessage[]): Promise<InboundMessage[]> {
    const kept: InboundMessage[] = [];
    for (const message of messages) {
      const { chat, edits, text } = message;
      const before =
        edits &&
        (kept.findLast((earlier) => earlier.chat === chat && (earlier.edits ?? earlier.serviceId) === edits)
          ?.text ??
          (await textOf(this.database, origin, chat, storableId(edits))));
      if (!edits || before !== text) kept.push(message);
    }
    return kept;
  }
}

const tidy = (text: string | undefined): string | undefined =>
  text ? cutText(storableText(text), MAX_REFERRED_LENGTH) : undefined;

/** Undefined for the many messages that refer to nothing. */
function refersOf({ quoted, button, edits, referral }: InboundMessage): Refers | undefined {
  if (!quoted && !button && !edits && !referral) return undefined;
  const pressed = button && button.index >= 0 && button.index < 1000 && keyOfDelivery(button.deliveryId);
  return {
    quoted: quoted && {
      serviceId: quoted.serviceId && storableId(quoted.serviceId),
      text: tidy(quoted.text),
    },
    button: pressed ? { ...pressed, index: Math.trunc(button.index) } : undefined,
    edits: edits && storableId(edits),
    referral: referral && {
      id: tidy(referral.id),
      title: tidy(referral.title),
      body: tidy(referral.body),
      url: tidy(referral.url),
    },
  };
}

/** A message that the database refused would be delivered again and again, and block its chat. */
function storable(message: Incoming): Storable {
  const { id, name, language, phone } = message.sender;
  const text = storableText(message.text);
  // Field by field, since on Node 20 a spread with added fields takes a fiftieth of a rule's whole turn.
  return {
    tenantId: message.tenantId,
    agentId: message.agentId,
    channelId: message.channelId,
    externalType: message.externalType,
    audience: message.audience,
    chat: message.chat,
    version: message.version,
    perMinute: message.perMinute,
    pressedButton: message.pressedButton,
    dedupeKey: message.dedupeKey && storableId(message.dedupeKey),
    serviceId: message.serviceId && storableId(message.serviceId),
    refers: message.refers,
    text: cutText(text, MAX_MESSAGE_LENGTH),
    truncated: text.length > MAX_MESSAGE_LENGTH,
    attachments: message.attachments.map(({ kind, ref, file, mimeType, album, name }) => ({
      kind,
      file: fileIdFor({ kind, ref, file }),
      ref: ref && storableText(ref),
      mimeType: mimeType && storableText(mimeType),
      name: name && cleanName(name),
      album: album && storableText(album),
    })),
    sender: {
      id: storableId(id),
      name: name && cutText(storableText(name), MAX_NAME_LENGTH),
      phone: phone && /^\+?\d{5,20}$/.test(phone) ? phone : undefined,
      // It goes into the model's instructions, so it must be a tag and nothing more.
      language: language && languageTag.safeParse(language).data,
    },
  };
}

/** Tidying an id as a text is tidied could make it another's, so one that cannot be stored goes by its digest. */
function storableId(id: string): string {
  const storableAsItIs = id.length <= MAX_ID_LENGTH && storableText(id) === id;
  return storableAsItIs ? id : createHash('sha256').update(id, 'utf16le').digest('base64url');
}
