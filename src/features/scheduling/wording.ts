import { fieldsOf, fillTemplate } from '../../engine/template.js';
import { escapeMarkdown } from '../../sdk/markdown.js';
import type { Reply, TemplateUse } from '../../sdk/message.js';
import type { Language, NoticeKind, Resource, Service, Wording } from './entities.js';
import { dateAndTime } from './labels.js';

/** What a tenant's own text can hold, as `{{name}}`. A template that lists no parameters takes these, in this order. */
export const PLACEHOLDERS = ['name', 'service', 'date', 'time', 'resource'] as const;
const MAX_FILLED_LENGTH = 4000;

const SENTENCES = {
  en: {
    booked: 'Your booking for {{when}} is confirmed.',
    moved: 'Your booking has been moved to {{when}}.',
    cancelled: 'Your booking for {{when}} has been cancelled.',
    confirmed: 'Thank you for confirming. We expect you on {{when}}.',
    noted: 'I have left a note for the team on your booking for {{when}}.',
    toBook: 'I am about to book {{when}}.',
    toMove: 'I am about to move your booking for {{when}}.',
    newTime: 'The new time would be {{when}}.',
    toCancel: 'I am about to cancel your booking for {{when}}.',
    reminder: 'Reminder: you have a booking on {{when}}.',
    offer:
      'A time that you were waiting for is free: {{when}}. I can hold it for a short while. Shall I book it?',
  },
  es: {
    booked: 'Tu reserva para el {{when}} está confirmada.',
    moved: 'Tu reserva pasó al {{when}}.',
    cancelled: 'Tu reserva para el {{when}} quedó cancelada.',
    confirmed: 'Gracias por confirmar. Te esperamos el {{when}}.',
    noted: 'Dejé una nota para el equipo en tu reserva del {{when}}.',
    toBook: 'Voy a reservar el {{when}}.',
    toMove: 'Voy a cambiar tu reserva del {{when}}.',
    newTime: 'Pasaría al {{when}}.',
    toCancel: 'Voy a cancelar tu reserva del {{when}}.',
    reminder: 'Recordatorio: tienes una reserva el {{when}}.',
    offer: 'Se liberó un horario que esperabas: {{when}}. Puedo guardarlo un rato. ¿Lo reservo?',
  },
};
export type SentenceKind = keyof typeof SENTENCES.en;

/** What a customer is told of their place on the waiting list. */
export const WAITING_RECEIPTS = {
  en: {
    joined: 'You are on the waiting list. I will write to you if such a time comes free.',
    declined: 'All right, I will offer it to someone else. You stay on the waiting list.',
    left: 'You are not on the waiting list now.',
  },
  es: {
    joined: 'Te anoté en la lista de espera. Te escribiré si se libera un horario así.',
    declined: 'De acuerdo, se lo ofrezco a otra persona. Sigues en la lista de espera.',
    left: 'Ya no estás en la lista de espera.',
  },
};

const WORDS = {
  en: { forWhom: 'It is for {{name}}.', service: 'appointment', name: 'you' },
  es: { forWhom: 'Es para {{name}}.', service: 'cita', name: 'ti' },
};

const BUTTONS: Partial<Record<NoticeKind, Record<string, Record<Language, string>>>> = {
  reminder: {
    confirm: { en: 'Confirm', es: 'Confirmar' },
    move: { en: 'Move', es: 'Cambiar' },
    cancel: { en: 'Cancel', es: 'Cancelar' },
  },
  offer: { accept: { en: 'Book it', es: 'Sí, reservar' }, decline: { en: 'No, thanks', es: 'No, gracias' } },
};

/** What a message to a customer is about. */
export interface Subject {
  resource: Resource;
  service: Service | undefined;
  startsAt: Date;
  name: string | null | undefined;
  /** The reader could not tell whose booking it is without the name. */
  needsName: boolean;
  language: Language;
}

function valuesOf({ resource, service, startsAt, name, language }: Subject): Record<string, string> {
  const [date, time] = dateAndTime(resource.timezone, startsAt.getTime(), language, 'long');
  const at = { en: 'at', es: time.startsWith('1:') ? 'a la' : 'a las' }[language];
  return {
    name: name?.replace(/\s+/g, ' ') ?? WORDS[language].name,
    service: service?.name ?? WORDS[language].service,
    date,
    time,
    resource: resource.name,
    when: `${date} ${at} ${time} (${service ? `${service.name}, ` : ''}${resource.name})`,
  };
}

function inMarkdown(text: string, subject: Subject): string {
  const unnamed = subject.needsName && !fieldsOf(text).includes('name');
  const escaped = Object.entries(valuesOf(subject)).map(([key, value]) => [key, escapeMarkdown(value)]);
  const whole = unnamed ? `${text} ${WORDS[subject.language].forWhom}` : text;
  return fillTemplate(whole, Object.fromEntries(escaped), MAX_FILLED_LENGTH).text;
}

/** Turno's own sentence for what was just done, in Markdown. */
export function receiptText(kind: SentenceKind, subject: Subject): string {
  return inMarkdown(SENTENCES[subject.language][kind], subject);
}

/** A message that Turno starts, in the tenant's words where it has some. */
export function noticeOf(
  kind: NoticeKind,
  subject: Subject,
  wordings: Wording[],
): { reply: Reply; template?: TemplateUse } {
  const ofKind = wordings.filter((wording) => wording.kind === kind);
  const own = ofKind.find(({ language }) => language === subject.language);
  const buttons = Object.entries(BUTTONS[kind] ?? {});
  const reply = {
    text: inMarkdown(own?.text ?? SENTENCES[subject.language][kind], subject),
    buttons: buttons.map(([, labels]) => labels[subject.language]),
    values: buttons.map(([value]) => value),
  };
  // A template in the other language is better than a message that cannot leave.
  const approved = own?.template ? own : ofKind.find(({ template }) => template);
  if (!approved?.template) return { reply };
  const values = valuesOf({ ...subject, language: approved.language });
  const parameters = approved.template.parameters.map(
    (parameter) => fillTemplate(parameter, values, MAX_FILLED_LENGTH).text,
  );
  return { reply, template: { ...approved.template, parameters } };
}
