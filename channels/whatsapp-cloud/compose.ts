import type { Reply } from '../../src/sdk/message.js';
import { oneLine, toWhatsApp } from '../whatsapp-common/format.js';
import { numberedList } from '../whatsapp-common/numbered-list.js';

// In UTF-16 units, the stricter of the two ways that Meta may count.
const MAX_TEXT = 4096;
const MAX_INTERACTIVE_BODY = 1024;
const MAX_BUTTONS = 3;
const MAX_BUTTON_TITLE = 20;
const MAX_ROWS = 10;
const MAX_ROW_TITLE = 24;
const MAX_ROW_DESCRIPTION = 72;
const MAX_ID = 200;
export const MAX_TEMPLATE_TEXT = 1024;

/** A reply does not say what language it is in, and WhatsApp has no label of its own for this button. */
const OPEN_LIST = 'Opciones / Options';
/** The rest of the id is the label, so a press needs nothing stored. */
const ID_PREFIX = 'label:';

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

/** The label in the id of a pressed button. Undefined for a button that Turno did not make. */
export function labelOf(id: string): string | undefined {
  return id.startsWith(ID_PREFIX) ? id.slice(ID_PREFIX.length) : undefined;
}

export function compose(reply: Reply): Composed {
  const text = toWhatsApp(reply.text);
  const labels = labelsOf(reply);
  if (labels.length === 0) return { message: plain(text), numbered: [] };

  const isInteractive =
    text.length <= MAX_INTERACTIVE_BODY &&
    labels.length <= MAX_ROWS &&
    labels.every((label) => ID_PREFIX.length + label.length <= MAX_ID);
  if (isInteractive) {
    const interactive = { ...(replyButtons(labels) ?? list(labels)), body: { text } };
    return { message: { type: 'interactive', interactive }, numbered: [] };
  }

  const whole = numberedList(text, labels);
  if (whole.length <= MAX_TEXT) return { message: plain(whole), numbered: labels };
  return { lead: plain(text), message: plain(numberedList('', labels)), numbered: labels };
}

/** The reply as a template's one variable, which may hold no line break. Null when it is too long for that. */
export function composeTemplate(reply: Reply, name: string, language: string): Composed | null {
  const numbered = labelsOf(reply);
  const text = oneLine(numberedList(toWhatsApp(reply.text), numbered));
  if (text.length > MAX_TEMPLATE_TEXT) return null;

  const components = [{ type: 'body', parameters: [{ type: 'text', text }] }];
  return {
    message: { type: 'template', template: { name, language: { code: language }, components } },
    numbered,
  };
}

function labelsOf({ buttons }: Reply): string[] {
  return [...new Set(buttons.map((label) => label.toWellFormed().trim()).filter(Boolean))];
}

function plain(body: string): object {
  return { type: 'text', text: { body } };
}

/** Null when a label would have to be cut, since a list has more room for it. */
function replyButtons(labels: string[]): object | null {
  const titles = labels.map(oneLine);
  if (titles.length > MAX_BUTTONS || !areDistinct(titles)) return null;
  if (titles.some((title) => title.length > MAX_BUTTON_TITLE)) return null;

  const buttons = labels.map((label) => ({
    type: 'reply',
    reply: { id: ID_PREFIX + label, title: oneLine(label) },
  }));
  return { type: 'button', action: { buttons } };
}

function list(labels: string[]): object {
  const needsNumbers = !areDistinct(labels.map((label) => cut(oneLine(label), MAX_ROW_TITLE)));
  const rows = labels.map((label, index) => {
    const title = (needsNumbers ? `${index + 1}. ` : '') + oneLine(label);
    return {
      id: ID_PREFIX + label,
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
