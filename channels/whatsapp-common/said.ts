import { labelled } from '../../src/sdk/in-words.js';
import { jsonIn } from '../../src/sdk/lenient.js';
import type { Attachment, InboundMessage } from '../../src/sdk/message.js';

/** What a message holds, apart from who sent it and where. */
export type Said = Omit<InboundMessage, 'dedupeKey' | 'chat' | 'sender' | 'serviceId'>;

/** Forms nest their answers two or three deep. The sender's app writes them, so the depth has a limit. */
const MAX_FORM_DEPTH = 6;

export function said(text: string | null | undefined, ...attachments: Attachment[]): Said {
  return { text: text ?? '', pressedButton: false, attachments };
}

/** Something that a person sent on purpose, and that Turno cannot read. */
export function unreadable(): Said {
  return said('', { kind: 'other' });
}

/** A text if there is one, since what has none must still leave a trace. */
export function inWords(text: string | null | undefined): Said {
  return text ? said(text) : unreadable();
}

export function pressed(label: string | null | undefined): Said {
  return label ? { text: label, pressedButton: true, attachments: [] } : unreadable();
}

/** The owner's message as the transcript shows it. Their files stay on their phone. */
export function ownersText({ text, attachments: [attachment] }: Said): string {
  return text || `[${attachment?.name ?? attachment?.kind ?? 'other'}]`;
}

/** The answers of a form, which come as JSON: `Form: name: Ana, days: monday / friday`. */
export function formInWords(json: string | null | undefined): string {
  return labelled('Form', answersIn(jsonIn(json), '', 0));
}

function answersIn(value: unknown, name: string, depth: number): string[] {
  // The token is the form's own, and says nothing to a reader.
  if (name === 'flow_token' || value === undefined || value === null || value === '') return [];
  if (typeof value !== 'object') return [name ? `${name}: ${value}` : String(value)];
  if (depth === MAX_FORM_DEPTH) return [];
  if (Array.isArray(value)) {
    return answersIn(value.flatMap((item) => answersIn(item, '', depth + 1)).join(' / '), name, depth);
  }
  return Object.entries(value).flatMap(([key, inner]) => answersIn(inner, key, depth + 1));
}
