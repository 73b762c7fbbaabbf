import { settingOf } from '../language/locale.js';
import { read } from '../language/read.js';
import type { Reading } from '../language/reading.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf, type Turn } from '../turn-types.js';
import { pressedButton } from './render.js';
import type { Ask } from './shape.js';
import type { OfferedButton } from './state.js';

/** Records the answer to a question that expects `consent`. */
export const CONSENT_TOOL = 'record_consent';

const YES_OR_NO = { es: 'Responde sí o no, por favor.', en: 'Please answer yes or no.' };
const YES_NO = { es: ['Sí', 'No'], en: ['Yes', 'No'] };

/** What is said before the question is asked again. */
const HINTS: Record<Ask['expects'], { es: string; en: string }> = {
  text: { es: 'Escríbelo con palabras, por favor.', en: 'Please type your answer.' },
  name: { es: 'Necesito solo el nombre y el apellido.', en: 'I need just the first and last name.' },
  number: { es: 'Necesito un número.', en: 'I need a number.' },
  date: {
    es: 'Necesito un día, como «el jueves» o «3 de marzo».',
    en: 'I need one day, such as “Thursday” or “March 3”.',
  },
  time: { es: 'Necesito una hora, como «16:30».', en: 'I need a time, such as “4:30 pm”.' },
  yes_no: YES_OR_NO,
  consent: YES_OR_NO,
  email: { es: 'Necesito una dirección de correo.', en: 'I need an email address.' },
  phone: { es: 'Necesito un número de teléfono.', en: 'I need a phone number.' },
  choice: { es: 'Elige una de las opciones, por favor.', en: 'Please choose one of the options.' },
  file: { es: 'Necesito una foto o un archivo.', en: 'I need a photo or a file.' },
};

/** The built-in words for an answer that was not what a question expects. */
export function hintFor({ expects }: Ask, turn: Turn): string {
  return HINTS[expects][spokenLanguage(languagesOf(turn))];
}

/** The buttons of a question that has none of its own. */
export function defaultButtons({ expects }: Ask, turn: Turn): string[] {
  return expects === 'yes_no' || expects === 'consent' ? YES_NO[spokenLanguage(languagesOf(turn))] : [];
}

/** The value that a message gives to a question. Undefined if it gives none, or could mean two things. */
export function answerTo(node: Ask, offers: OfferedButton[], turn: Turn, now: Date): unknown {
  const { expects } = node;
  const { text, attachments, early } = turn.message;
  // A yes that was on its way before the question is no consent.
  if (expects === 'consent')
    return early ? undefined : answerTo({ ...node, expects: 'yes_no' }, offers, turn, now);
  if (expects === 'file') {
    const file = attachments.find(({ kind }) => kind === 'image' || kind === 'document');
    return file && { id: file.file, name: file.name, kind: file.kind, type: file.mimeType };
  }
  if (expects === 'text') return text.trim() || undefined;
  const pressed = pressedButton(offers, text);
  if (pressed && expects === 'choice') return pressed.item;
  // A button such as "Back" would pass for a name.
  if (pressed && expects === 'name') return undefined;

  const reading = read(text, {
    ...settingOf(turn.agent.config, now),
    expects,
    offered: expects === 'choice' ? offers.map(({ label }) => ({ names: [label] })) : undefined,
  });
  switch (expects) {
    case 'choice':
      return typeof reading.pick === 'number' ? offers[reading.pick]?.item : undefined;
    case 'yes_no':
      return reading.answer ? reading.answer === 'yes' : undefined;
    case 'date': {
      const days = onlyWhen(reading)?.days;
      return days && days.from === days.to ? days.from : undefined;
    }
    case 'time':
      return onlyWhen(reading)?.times[0];
    default:
      return reading[expects] ?? undefined;
  }
}

function onlyWhen({ when, unread }: Reading): Reading['when'][number] | undefined {
  return when.length === 1 && unread.length === 0 ? when[0] : undefined;
}
