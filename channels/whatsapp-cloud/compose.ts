import { buttonId, readButtonId } from '../../src/sdk/buttons.js';
import type { ButtonPress, Location, Reply } from '../../src/sdk/message.js';
import { oneLine, toWhatsApp } from '../whatsapp-common/format.js';
import { numberedList } from '../whatsapp-common/numbered-list.js';
import type { Media } from './upload.js';

// In UTF-16 units, the stricter of the two ways that Meta may count.
const MAX_TEXT = 4096;
const MAX_INTERACTIVE_BODY = 1024;
const MAX_CAPTION = 1024;
const MAX_BUTTONS = 3;
const MAX_BUTTON_TITLE = 20;
const MAX_ROWS = 10;
const MAX_ROW_TITLE = 24;
const MAX_ROW_DESCRIPTION = 72;
/** An id holds 200, of which a button's own id and a space take up to 62. */
const MAX_LABEL_IN_ID = 138;
export const MAX_TEMPLATE_TEXT = 1024;

/** A reply does not say what language it is in, and WhatsApp has no label of its own for this button. */
const OPEN_LIST = 'Opciones / Options';
/** Buttons of earlier releases, which are still in customers' chats, have their label after this. */
const RELEASED_PREFIX = 'label:';

const graphemes = new Intl.Segmenter();

/** A reply as the Cloud API's message bodies. */
export interface Composed {
  /** Goes first, when a text and its numbered list do not fit one message. */
  lead?: object;
  message: object;
  /** The labels that the customer chooses from by typing a number. */
  numbered: string[];
}

/** Whether this Markdown fits one message. */
export function fits(markdown: string): boolean {
  return markdown.length <= MAX_TEXT * 4 && toWhatsApp(markdown).length <= MAX_TEXT;
}

/** A button as the customer is offered it. */
interface Choice {
  label: string;
  /** Its button id, then its whole label, since a press brings only the title, which may be cut. */
  id: string;
}

/** What the id of a pressed button says. Nothing, for a button that Turno did not make. */
export function readChoiceId(id: string): { label?: string; button?: ButtonPress } {
  if (id.startsWith(RELEASED_PREFIX)) return { label: id.slice(RELEASED_PREFIX.length) };
  const [first = '', ...rest] = id.split(' ');
  const button = readButtonId(first);
  return button ? { button, label: rest.join(' ') } : {};
}

/** A file takes a caption, or heads a message with reply buttons. A list can have no file. */
export function fitsCaption(reply: Reply): boolean {
  const choices = choicesOf(reply, '');
  const hasRoom = fits(reply.text) && toWhatsApp(reply.text).length <= MAX_CAPTION;
  return hasRoom && (choices.length === 0 || (areInteractive(choices) && replyButtons(choices) !== null));
}

/** With `media`, the reply must be one that `fitsCaption`. */
export function compose(reply: Reply, deliveryId: string, media?: Media): Composed {
  if (reply.location) return { message: locationPart(reply.location), numbered: [] };

  const text = toWhatsApp(reply.text);
  const choices = choicesOf(reply, deliveryId);
  if (choices.length === 0) {
    const caption = reply.text.trim() === '' ? undefined : text;
    return { message: media ? mediaPart(media, media.type, caption) : plain(text), numbered: [] };
  }

  if (text.length <= MAX_INTERACTIVE_BODY && areInteractive(choices)) {
    const header = media && { header: mediaPart(media, media.type) };
    const interactive = { ...(replyButtons(choices) ?? list(choices)), ...header, body: { text } };
    return { message: { type: 'interactive', interactive }, numbered: [] };
  }

  const numbered = reply.buttons;
  const whole = numberedList(text, numbered);
  if (whole.length <= MAX_TEXT) return { message: plain(whole), numbered };
  return { lead: plain(text), message: plain(numberedList('', numbered)), numbered };
}

/** A file as a message, as the header of one, or as a template's parameter: Meta gives all three one shape. */
export function mediaPart({ id, name }: Media, type: string, caption?: string): object {
  return { type, [type]: { id, caption, filename: type === 'document' ? name : undefined } };
}

export function locationPart({ latitude, longitude, name, address }: Location): object {
  return {
    type: 'location',
    location: { latitude, longitude, name: name || undefined, address: address || undefined },
  };
}

/** The reply as a template's one variable, which may hold no line break. Null when it is too long for that. */
export function composeTemplate(reply: Reply, name: string, language: string): Composed | null {
  const numbered = reply.buttons;
  const text = oneLine(numberedList(toWhatsApp(reply.text), numbered));
  if (text.length > MAX_TEMPLATE_TEXT) return null;

  const components = [{ type: 'body', parameters: [{ type: 'text', text }] }];
  return {
    message: { type: 'template', template: { name, language: { code: language }, components } },
    numbered,
  };
}

/** Without blank buttons, and without those that repeat another's label and meaning. */
function choicesOf({ buttons, values }: Reply, deliveryId: string): Choice[] {
  const choices = new Map<string, Choice>();
  for (const [index, given] of buttons.entries()) {
    const label = given.toWellFormed().trim();
    const key = JSON.stringify([label, values?.[index]]);
    if (label && !choices.has(key))
      choices.set(key, { label, id: `${buttonId({ deliveryId, index })} ${label}` });
  }
  return [...choices.values()];
}

function areInteractive(choices: Choice[]): boolean {
  return choices.length <= MAX_ROWS && choices.every(({ label }) => label.length <= MAX_LABEL_IN_ID);
}

function plain(body: string): object {
  return { type: 'text', text: { body } };
}

/** Null when a label would have to be cut, since a list has more room for it. */
function replyButtons(choices: Choice[]): object | null {
  const titles = choices.map(({ label }) => oneLine(label));
  if (titles.length > MAX_BUTTONS || !areDistinct(titles)) return null;
  if (titles.some((title) => title.length > MAX_BUTTON_TITLE)) return null;

  const buttons = choices.map(({ id, label }) => ({ type: 'reply', reply: { id, title: oneLine(label) } }));
  return { type: 'button', action: { buttons } };
}

function list(choices: Choice[]): object {
  const needsNumbers = !areDistinct(choices.map(({ label }) => cut(oneLine(label), MAX_ROW_TITLE)));
  const rows = choices.map(({ id, label }, index) => {
    const title = (needsNumbers ? `${index + 1}. ` : '') + oneLine(label);
    return {
      id,
      title: cut(title, MAX_ROW_TITLE),
      description: title.length > MAX_ROW_TITLE ? cut(oneLine(label), MAX_ROW_DESCRIPTION) : undefined,
    };
  });
  return { type: 'list', action: { button: OPEN_LIST, sections: [{ rows }] } };
}

function areDistinct(titles: string[]): boolean {
  return new Set(titles).size === titles.length;
}

function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = graphemes.segment(text).containing(length - 1)?.index;
  return `${text.slice(0, end).trimEnd()}…`;
}
