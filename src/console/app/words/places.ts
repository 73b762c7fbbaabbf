import type { Issue, Problem } from '../../../sdk/problem.js';
import { t } from '../state/language.js';

/** The field that each of these problems is about. The gateway gives them no path. */
export const FIELD_OF: Record<string, string> = {
  bot_token_shape: 'botToken',
  telegram_bad_token: 'botToken',
  telegram_unknown_bot: 'botToken',
  meta_bad_number_id: 'phoneNumberId',
  meta_bad_account_id: 'businessAccountId',
  meta_bad_token: 'accessToken',
  wrong_pin: 'pin',
  tenant_taken: 'slug',
  resource_name_taken: 'name',
  slot_taken: 'startsAt',
};

/** A problem as an issue at each field that it is about, which for most problems is none. */
export function asIssues(problem: Problem): Issue[] {
  if (problem.code === 'bad_cloud_settings')
    return [problem.params.fields]
      .flat()
      .map(String)
      .map((path) => ({ ...problem, path, params: { fields: path } }));
  const path = FIELD_OF[problem.code];
  return path ? [{ ...problem, path }] : [];
}

/** Names the place that a path points to, as "Rule 3 › Reply" for `rules[2].response`. `names` adds to the keys known here. */
export function placeName(path: string, names: Record<string, string> = {}): string {
  // A place in a set-up is `agents/clinica.json: rules[2]`.
  const [, file, inner = ''] = /^(\S+)\.json: (.*)$/.exec(path) ?? [];
  if (file) return `${file} › ${placeName(inner, names)}`;
  // A place in a spreadsheet is `row 3, column "Email"`.
  if (path.startsWith('row '))
    return path.replace('row', t('Row', 'Fila')).replace(', column', t(', column', ', columna'));
  const known = new Map(
    Object.entries({
      ...names,
      '': t('Line', 'Línea'),
      name: t('Name', 'Nombre'),
      slug: t('Short name', 'Nombre corto'),
      rules: t('Rule', 'Regla'),
      pattern: t('Phrase', 'Frase'),
      response: t('Reply', 'Respuesta'),
      buttons: t('Button', 'Botón'),
      tool: t('Tool', 'Herramienta'),
      intents: t('Intent', 'Intención'),
      examples: t('Example', 'Ejemplo'),
      files: t('File', 'Archivo'),
      location: t('Location', 'Ubicación'),
      texts: t('Own texts', 'Textos propios'),
      variable: 'Variable',
      retryText: t('If the answer does not fit', 'Si la respuesta no sirve'),
      checks: t('Check', 'Comprobación'),
      turns: t('Message', 'Mensaje'),
      flow: t('Flow', 'Flujo'),
      nodes: t('Node', 'Nodo'),
      globalNodes: t('Node reached from anywhere', 'Nodo accesible desde cualquier punto'),
      edges: t('Edge', 'Salida'),
      fields: t('Field', 'Campo'),
      hours: t('Hours', 'Horario'),
    }),
  );
  const steps = path.split('.').map((step) => {
    const [key = '', index] = step.split('[');
    const name = known.get(key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
    return step && name && (index ? `${name} ${Number.parseInt(index, 10) + 1 || ''}` : name);
  });
  // A path with no known key ends in one of the user's own, such as a field of a record.
  return steps.filter(Boolean).join(' › ') || (path.split('.').at(-1) ?? '').replace(/\[.*|_/g, ' ').trim();
}
