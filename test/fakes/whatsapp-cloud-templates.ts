import { refusal } from './whatsapp-cloud-shapes.js';

const PARAMETER = /\{\{(\w+)\}\}/g;

/** A template as Meta keeps it. By default it is approved, and its body has one parameter. */
export const whole = (template) => ({
  status: 'APPROVED',
  category: 'UTILITY',
  components: [{ type: 'BODY', text: 'Aviso: {{1}}.' }],
  ...template,
});

/** One page of an account's templates. Meta may give fewer than were asked for. */
export function templatePage(templates, query: URLSearchParams) {
  const start = Number(atob(query.get('after') ?? btoa('0')));
  const end = start + Math.min(Number(query.get('limit') ?? 25), 25);
  const fields = query.get('fields')?.split(',');
  const data = templates
    .slice(start, end)
    .map((one) =>
      Object.fromEntries(Object.entries(whole(one)).filter(([key]) => fields?.includes(key) ?? true)),
    );
  const next = end < templates.length ? 'https://graph.facebook.invalid/next' : undefined;
  return { json: { data, paging: { cursors: { after: btoa(String(end)) }, next } } };
}

/** What the customer sees of a template's send, or `{ refused }`. */
export function filled(templates, { name, language, components: given = [] }) {
  const template = templates
    .map(whole)
    .find((one) => one.name === name && one.language === language.code && one.status === 'APPROVED');
  if (!template) return { refused: refusal(132001, 'Template does not exist') };

  const [header, body, menu] = ['HEADER', 'BODY', 'BUTTONS'].map((type) =>
    template.components.find((component) => component.type === type),
  );
  const buttons = menu?.buttons ?? [];
  const parametersOf = (type, index?) =>
    given.find((one) => one.type === type && one.index === index?.toString())?.parameters ?? [];
  const media = header && header.format !== 'TEXT' ? parametersOf('header')[0] : undefined;

  if (header && header.format !== 'TEXT' && media?.type !== header.format.toLowerCase())
    return { refused: refusal(132012, 'Parameter format does not match format in the created template') };
  if (
    given.some(
      ({ type, sub_type, index }) => type === 'button' && buttons[index]?.type.toLowerCase() !== sub_type,
    )
  )
    return { refused: refusal(132018, 'The template has no such button') };

  const texts = [
    media ? '' : fill(header?.text, parametersOf('header')),
    fill(body.text, parametersOf('body')),
    ...buttons.map(({ url }, index) => (url ? fill(url, parametersOf('button', index)) : '')),
  ];
  if (texts.includes(null)) return { refused: refusal(132000, 'Number of parameters does not match') };
  if (texts[1].length > 1024 + body.text.length)
    return { refused: refusal(132005, 'Translated text too long') };

  return {
    isMarketing: template.category === 'MARKETING',
    media,
    shown: texts.filter(Boolean).join('\n'),
    text: parametersOf('body')
      .map(({ text }) => text)
      .join(' | '),
    choices: buttons.flatMap(({ type, text: title }, index) =>
      type === 'QUICK_REPLY' ? { title, id: parametersOf('button', index)[0]?.payload ?? title } : [],
    ),
  };
}

/** Null unless each parameter has one value: by its name where it has one, and else by its place. */
function fill(text = '', parameters) {
  const names = new Set(Array.from(text.matchAll(PARAMETER), ([, name]) => name));
  const values = new Map(parameters.map((one, index) => [one.parameter_name ?? String(index + 1), one.text]));
  if (parameters.length !== names.size || ![...names].every((name) => values.has(name))) return null;
  return text.replace(PARAMETER, (_, name) => values.get(name));
}
