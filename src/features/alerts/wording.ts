import type { AlertRecipient, AlertType } from './entities.js';

const MAX_LINES = 10;

/** An event that a recipient has not been told of yet. */
export interface WaitingAlert {
  id: string;
  type: AlertType;
  data: Record<string, unknown>;
  /** The name or phone of the contact that it is about. */
  who: string | null;
}

/** A customer's own words and the reasons of failures stay in the console, which each line leads to. */
function lineOf(
  { type, data, who }: WaitingAlert,
  say: (en: string, es: string) => string,
): [text: string, page: string] {
  const [name, customer] = [
    short(data.name ?? data.integration),
    short(who ?? say('A customer', 'Un cliente')),
  ];
  switch (type) {
    case 'handoff.requested':
      return [
        say(`${customer} is waiting for a person`, `${customer} espera a una persona`),
        `inbox/waiting/${data.conversation_id}`,
      ];
    case 'channel.failed':
      return [say(`The channel ${name} is failing`, `El canal ${name} está fallando`), 'channels'];
    case 'calendar.failed':
      return [
        say(`The calendar ${name} is failing`, `El calendario ${name} está fallando`),
        'bookings/calendars',
      ];
    case 'integration.deactivated':
      return [
        say(`The integration ${name} was turned off`, `Se desactivó la integración ${name}`),
        name.startsWith('http:') ? 'integrations/http' : 'integrations',
      ];
    case 'budget.reached':
      return data.scope === 'tenant'
        ? [
            say("This month's model budget is used up", 'Se agotó el presupuesto de modelo de este mes'),
            'activity',
          ]
        : [
            say(
              `${customer} has used up today's model budget`,
              `${customer} agotó el presupuesto de modelo de hoy`,
            ),
            'activity',
          ];
  }
}

function short(name: unknown): string {
  return [...String(name).replace(/\s+/g, ' ')].slice(0, 60).join('');
}

/** One message for all the alerts, with those that are alike counted on one line. With none it is a test. */
export function alertMessage(
  alerts: WaitingAlert[],
  { language, business, baseUrl }: Pick<AlertRecipient, 'language'> & { business: string; baseUrl: string },
): { subject: string; lines: { text: string; url: string }[] } {
  const say = (en: string, es: string): string => (language === 'es' ? es : en);
  const alike = new Map<string, { text: string; page: string; count: number }>();
  for (const [text, page] of alerts.map((alert) => lineOf(alert, say)))
    alike.set(page + text, { text, page, count: (alike.get(page + text)?.count ?? 0) + 1 });
  const all = [...alike.values()].map(({ text, page, count }) => ({
    text: count > 1 ? `${text} (×${count})` : text,
    page,
  }));
  const more = all.length - MAX_LINES;
  const [first = { text: say('Alerts will reach you here', 'Los avisos te llegarán aquí'), page: '' }] = all;
  const shown = [
    first,
    ...all.slice(1, MAX_LINES),
    ...(more > 0 ? [{ text: say(`And ${more} more`, `Y ${more} más`), page: '' }] : []),
  ];
  return {
    subject: `${short(business)}: ${all.length > 1 ? say(`${all.length} things need you`, `${all.length} cosas te necesitan`) : first.text}`,
    lines: shown.map(({ text, page }) => ({ text, url: `${baseUrl}/console/${page}` })),
  };
}
