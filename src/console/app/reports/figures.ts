import { gql, type ResultOf } from '../api/graphql.js';
import { formatNumber, t } from '../state/language.js';

export const FIGURES = gql(`fragment Figures on Report {
  conversations messages withoutPerson withoutPersonShare handoffs handoffsAnswered firstReplySeconds slowFirstReplySeconds
  bookingsMade bookingsMadeInChat bookingsMoved bookingsCancelled bookingsMissed bookingsAttended
  tokens cost knownCost testTokens testCost currency
}`);
export type Figures = ResultOf<typeof FIGURES>;

export function money(amount: number | null, currency: string | null): string {
  if (amount === null) return t('Unknown', 'Desconocido');
  // Less than a cent would be rounded to zero.
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return formatNumber(amount, currency ? { style: 'currency', currency, ...digits } : digits);
}

export function share(part: number | null): string {
  return part === null ? '—' : formatNumber(part, { style: 'percent' });
}

export function duration(seconds: number | null): string {
  if (seconds === null) return '—';
  const [unit, size] = seconds < 60 ? ['second', 1] : seconds < 5400 ? ['minute', 60] : ['hour', 3600];
  return formatNumber(seconds / size, { style: 'unit', unit, maximumFractionDigits: 1 });
}

export interface Figure {
  name: string;
  value: string;
  /** Other numbers that go with it. */
  detail?: string;
  definition: string;
}

/** A report's figures with their definitions, under headings. docs/reports.md gives the same ones. */
export function describe(report: Figures): [heading: string, figures: Figure[]][] {
  return [
    [t('Conversations', 'Conversaciones'), conversations(report)],
    [t('Bookings', 'Reservas'), bookings(report)],
    [t('Cost', 'Costo'), costs(report)],
  ];
}

function conversations(report: Figures): Figure[] {
  const slow = duration(report.slowFirstReplySeconds);
  return [
    {
      name: t('Conversations', 'Conversaciones'),
      value: formatNumber(report.conversations),
      detail: `${t('Messages', 'Mensajes')}: ${formatNumber(report.messages)}`,
      definition: t(
        'Chats in which a customer wrote. Each counts once.',
        'Chats en los que escribió un cliente. Cada uno cuenta una vez.',
      ),
    },
    {
      name: t('Finished without a person', 'Atendidas sin una persona'),
      value: share(report.withoutPersonShare),
      detail: `${formatNumber(report.withoutPerson)} ${t('of', 'de')} ${formatNumber(report.conversations)}`,
      definition: t(
        'Nobody waited for a person, and nobody of the team wrote or took over. It does not say that the customer was content.',
        'Nadie esperó a una persona, y nadie del equipo escribió ni tomó el chat. No dice si el cliente quedó conforme.',
      ),
    },
    {
      name: t('Asked for a person', 'Pidieron una persona'),
      value: formatNumber(report.handoffs),
      detail: `${t('With no reply', 'Sin respuesta')}: ${formatNumber(report.handoffs - report.handoffsAnswered)}`,
      definition: t(
        'Times that a chat was passed to the team. Asking again while waiting counts once.',
        'Veces que un chat pasó al equipo. Insistir durante la espera cuenta una vez.',
      ),
    },
    {
      name: t("A person's first reply", 'Primera respuesta de una persona'),
      value: duration(report.firstReplySeconds),
      detail: `${t('Nine in ten within', 'Nueve de cada diez en')}: ${slow}`,
      definition: t(
        'Half of those who got a reply waited less than this. Closed hours count too.',
        'La mitad de quienes tuvieron respuesta esperó menos. Las horas de cierre también cuentan.',
      ),
    },
  ];
}

function bookings(report: Figures): Figure[] {
  return [
    {
      name: t('Made', 'Hechas'),
      value: formatNumber(report.bookingsMade),
      detail: `${t('By customers in a chat', 'Por clientes en un chat')}: ${formatNumber(report.bookingsMadeInChat)}`,
      definition: t(
        'Made in these dates, for any day, even if cancelled since.',
        'Hechas en estas fechas, para cualquier día, aunque luego se cancelaran.',
      ),
    },
    {
      name: t('Moved', 'Cambiadas'),
      value: formatNumber(report.bookingsMoved),
      definition: t('Moved in these dates, once or more.', 'Cambiadas en estas fechas, una o más veces.'),
    },
    {
      name: t('Cancelled', 'Canceladas'),
      value: formatNumber(report.bookingsCancelled),
      definition: t('Cancelled in these dates, by anyone.', 'Canceladas en estas fechas, por quien sea.'),
    },
    {
      name: t('Missed', 'Ausencias'),
      value: formatNumber(report.bookingsMissed),
      detail: `${t('Came', 'Asistieron')}: ${formatNumber(report.bookingsAttended)}`,
      definition: t(
        'They were for these dates, and the team marked that the customer did not come.',
        'Eran para estas fechas, y el equipo marcó que el cliente no vino.',
      ),
    },
  ];
}

function costs({ cost, knownCost, testCost, currency, tokens, testTokens }: Figures): Figure[] {
  const least =
    cost === null && knownCost ? ` · ${t('At least', 'Al menos')} ${money(knownCost, currency)}` : '';
  return [
    {
      name: t('Models', 'Modelos'),
      value: money(cost, currency),
      detail: `Tokens: ${formatNumber(tokens)}${least}`,
      definition: t(
        'Tokens of chats and background work, at the prices that you gave. What WhatsApp charges is not in it.',
        'Tokens de chats y tareas de fondo, a los precios que indicaste. No incluye lo que cobra WhatsApp.',
      ),
    },
    {
      name: t('Test chats and checks', 'Chats de prueba y comprobaciones'),
      value: money(testCost, currency),
      detail: `Tokens: ${formatNumber(testTokens)}`,
      definition: t('They are in no other figure.', 'No entran en ninguna otra cifra.'),
    },
  ];
}
