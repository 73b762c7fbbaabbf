import type { proto } from '@whiskeysockets/baileys';
import { z } from 'zod';
import { labelled, lines } from '../../src/sdk/in-words.js';
import { jsonIn, maybe } from '../../src/sdk/lenient.js';
import { formInWords } from '../whatsapp-common/said.js';

/** A structured message in words. */
interface Card {
  text: string;
  /** What holds its picture, document or location. */
  header?: Pick<
    proto.IMessage,
    'imageMessage' | 'videoMessage' | 'documentMessage' | 'locationMessage'
  > | null;
  isPress?: boolean;
}

/** Orders, payments, polls, and other programs' buttons and templates with their replies. Undefined for any other. */
export function cardOf(message: proto.IMessage): Card | undefined {
  const choice =
    message.buttonsResponseMessage?.selectedDisplayText ||
    message.templateButtonReplyMessage?.selectedDisplayText ||
    message.listResponseMessage?.title;
  if (choice) return { text: choice, isPress: true };

  const { interactiveResponseMessage: response, buttonsMessage: menu, listMessage: list } = message;
  if (response) {
    const { name, paramsJson } = response.nativeFlowResponseMessage ?? {};
    const isPress = /reply|select|menu/.test(name ?? '');
    return { text: lines(response.body?.text, isPress ? '' : formInWords(paramsJson)), isPress };
  }
  if (menu) {
    const labels = (menu.buttons ?? []).map(({ buttonText }) => buttonText?.displayText);
    return { text: lines(menu.text, menu.contentText, menu.footerText, options(labels)), header: menu };
  }
  if (list) {
    const labels = (list.sections ?? []).flatMap(({ rows }) => rows ?? []).map(({ title }) => title);
    return { text: lines(list.title, list.description, list.footerText, options(labels)) };
  }

  const template = message.templateMessage ?? message.highlyStructuredMessage?.hydratedHsm;
  const filled = template?.hydratedTemplate ?? template?.hydratedFourRowTemplate;
  if (filled) return { text: templateInWords(filled), header: filled };
  const interactive = message.interactiveMessage ?? template?.interactiveMessageTemplate;
  if (interactive) {
    const cards = [interactive, ...(interactive.carouselMessage?.cards ?? [])];
    return { text: lines(...cards.map(interactiveInWords)), header: interactive.header };
  }

  const text = saleInWords(message) ?? invitationInWords(message);
  return text ? { text } : undefined;
}

const options = (labels: (string | null | undefined)[]): string => labelled('Options', labels);

function templateInWords(template: proto.Message.TemplateMessage.IHydratedFourRowTemplate): string {
  const labels = (template.hydratedButtons ?? []).map(({ quickReplyButton, urlButton, callButton }) =>
    [(quickReplyButton ?? urlButton ?? callButton)?.displayText, urlButton?.url, callButton?.phoneNumber]
      .filter(Boolean)
      .join(' '),
  );
  const { hydratedTitleText, hydratedContentText, hydratedFooterText } = template;
  return lines(hydratedTitleText, hydratedContentText, hydratedFooterText, options(labels));
}

const maybeText = maybe(z.string());
const buttonSchema = z
  .object({
    display_text: maybeText,
    title: maybeText,
    url: maybeText,
    currency: maybeText,
    total_amount: maybe(z.object({ value: z.coerce.number(), offset: z.coerce.number().positive() })),
  })
  .catch({});

/** A payment card is one of these too, with its amount in its button. */
function interactiveInWords({
  header,
  body,
  footer,
  nativeFlowMessage,
}: proto.Message.IInteractiveMessage): string {
  const buttons = (nativeFlowMessage?.buttons ?? []).map(({ name, buttonParamsJson }) => {
    const {
      display_text,
      title,
      url,
      currency,
      total_amount: total,
    } = buttonSchema.parse(jsonIn(buttonParamsJson));
    if (/pay|order/.test(name ?? '')) return payment(money(total && total.value / total.offset, currency));
    return options([[display_text ?? title, url].filter(Boolean).join(' ')]);
  });
  return lines(header?.title, header?.subtitle, body?.text, footer?.text, ...buttons);
}

/** An order's items are not in its message: WhatsApp shows them on the phone. */
function saleInWords(message: proto.IMessage): string | undefined {
  const { orderMessage: order, productMessage: offer, requestPaymentMessage: request } = message;
  if (order) {
    const count = order.itemCount ? `${order.itemCount} × item` : '';
    const total = money(thousandths(order.totalAmount1000), order.totalCurrencyCode);
    return labelled('Order', [order.orderTitle, count, total, order.message]);
  }
  if (offer) {
    const { title, retailerId, description, priceAmount1000, currencyCode } = offer.product ?? {};
    const price = money(thousandths(priceAmount1000), currencyCode);
    return lines(labelled('Product', [title, retailerId, price, description]), offer.body);
  }
  if (request) {
    const amount = money(thousandths(request.amount1000), request.currencyCodeIso4217);
    return payment('requested', amount, noteOf(request));
  }
  // Anyone's app can send this card, so its words must not read as proof that money arrived.
  if (message.sendPaymentMessage) return payment('said to be sent', noteOf(message.sendPaymentMessage));
  if (message.declinePaymentRequestMessage) return payment('declined');
  if (message.cancelPaymentRequestMessage) return payment('request cancelled');
  if (message.paymentInviteMessage) return payment('invitation');
  return message.invoiceMessage ? payment('invoice', message.invoiceMessage.note) : undefined;
}

function invitationInWords(message: proto.IMessage): string | undefined {
  const poll =
    message.pollCreationMessage ??
    message.pollCreationMessageV2 ??
    message.pollCreationMessageV3 ??
    message.pollCreationMessageV5;
  if (poll) return labelled('Poll', [poll.name, ...(poll.options ?? []).map(({ optionName }) => optionName)]);

  const { eventMessage: event } = message;
  if (!event) return message.groupInviteMessage?.caption ?? undefined;
  const startsAt = new Date(Number(event.startTime) * 1000 || Number.NaN).toJSON();
  return labelled('Event', [event.name, startsAt, event.location?.name, event.description]);
}

function payment(...details: (string | null | undefined)[]): string {
  return labelled('Payment', details) || 'Payment: details';
}

function noteOf({ noteMessage: note }: { noteMessage?: proto.IMessage | null }): string | null | undefined {
  return note?.conversation || note?.extendedTextMessage?.text;
}

/** Amounts come as a number or a `Long`, and as 0 or null when there is none. */
function thousandths(amount: unknown): number {
  return Number(amount) / 1000;
}

function money(amount: number | undefined, currency: string | null | undefined): string {
  return amount ? `${amount} ${currency ?? ''}`.trim() : '';
}
