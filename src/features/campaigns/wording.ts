import { escapeMarkdown } from '../../sdk/markdown.js';
import type { Reply } from '../../sdk/message.js';
import { type Issue, issueAt } from '../../sdk/problem.js';

/** `{{name}}` or `{{name|friend}}`, with the comma and the space before it. */
const PLACEHOLDER = /(,? ?)\{\{([^{}|]*)(?:\|([^{}]*))?\}\}/g;
const MAX_NAME_LENGTH = 60;

const whole = (name: string): string => name;
const first = (name: string): string =>
  name
    .split(' ')
    .find((word) => /\p{L}/u.test(word))
    ?.replace(/,$/, '') ?? '';
const FIELDS = new Map([
  ['name', whole],
  ['nombre', whole],
  ['$contact.name', whole],
  ['first_name', first],
]);
/** WhatsApp refuses a blank parameter. */
const NAMELESS = { en: 'customer', es: 'cliente' };

/** A placeholder that nothing would fill must not reach a thousand customers as it is. */
export function placeholderIssues({ text, buttons, template }: Reply): Issue[] {
  const unknownIn = (path: string, written: string): Issue[] =>
    [...written.matchAll(PLACEHOLDER)]
      .map(([, , field = '']) => field.trim())
      .filter((field) => !FIELDS.has(field.toLowerCase()))
      .map((field) =>
        issueAt(path, 'broadcast_placeholder', 'cannot fill in "{field}"; use name or first_name', { field }),
      );
  return [
    ...unknownIn('text', text),
    ...(template?.parameters ?? []).flatMap((value, index) =>
      unknownIn(`template.parameters[${index}]`, value),
    ),
    ...buttons.flatMap((label, index) =>
      label.includes('{{')
        ? issueAt(`buttons[${index}]`, 'button_placeholder', 'must be the same for everyone')
        : [],
    ),
  ];
}

/** A broadcast's message for one contact. With no name, "Hola {{name}}, ven" reads "Hola, ven". */
export function replyFor(reply: Reply, contactName: string | null): Reply {
  // A profile's name can be a full stop, an emoji or a phone number.
  const name = /\p{L}/u.test(contactName ?? '')
    ? [...(contactName ?? '').replace(/\s+/g, ' ').trim()].slice(0, MAX_NAME_LENGTH).join('')
    : '';
  const fill = (written: string, quote: (value: string) => string): string =>
    written
      .replace(PLACEHOLDER, (_, before: string, field: string, fallback = '') => {
        const value = quote(FIELDS.get(field.trim().toLowerCase())?.(name) ?? '') || fallback.trim();
        return value && before + value;
      })
      .replace(written.startsWith('{{') ? /^[,:]? */ : /^/, '');

  const { template } = reply;
  const nameless = NAMELESS[template?.language.startsWith('es') ? 'es' : 'en'];
  return {
    ...reply,
    text: fill(reply.text, escapeMarkdown),
    ...(template && {
      template: {
        ...template,
        parameters: template.parameters.map((value) => fill(value, whole) || nameless),
      },
    }),
  };
}
