import type { Condition, Finding, FlowNode, NodeKind } from '../draft/flow.js';
import { samplesOf } from '../draft/pattern-samples.js';
import { silenceText } from '../draft/silence.js';
import { toolTitle } from '../draft/tools.js';
import { t } from '../state/language.js';
import { toJsonOrText } from '../ui/form.js';
import type { IconName } from '../ui/icon.js';
import { problemText } from '../words/index.js';
import { placeName } from '../words/places.js';

export const KIND_ICONS: Record<NodeKind, IconName> = {
  say: 'chat',
  ask: 'edit',
  answer: 'book',
  booking: 'calendar',
  shop: 'bag',
  prompt: 'spark',
  tool: 'plug',
  set_variables: 'fork',
};
export const NODE_KINDS: NodeKind[] = [
  'say',
  'ask',
  'booking',
  'shop',
  'answer',
  'prompt',
  'tool',
  'set_variables',
];

export function operatorNames(): Record<string, string> {
  return {
    eq: t('is', 'es'),
    neq: t('is not', 'no es'),
    contains: t('contains all of', 'contiene todo esto'),
    matches: t('fits a pattern', 'sigue un patrón'),
    gt: '>',
    gte: '≥',
    lt: '<',
    lte: '≤',
    exists: t('has a value', 'tiene valor'),
    not_exists: t('is empty', 'está vacío'),
  };
}

/** The values that a booking or shop node's outcome can have, in words. Any other variable has none. */
export function outcomesOf(variable: string | undefined): Record<string, string> | undefined {
  const either = {
    none: t('nothing', 'ninguno'),
    other: t('about something else', 'otro asunto'),
  };
  if (variable === '$shop.outcome') return { ordered: t('an order', 'un pedido'), ...either };
  if (variable !== '$booking.outcome') return undefined;
  return {
    booked: t('a new booking', 'una cita nueva'),
    moved: t('a move', 'un cambio de hora'),
    cancelled: t('a cancellation', 'una cancelación'),
    confirmed: t('a confirmation', 'una confirmación'),
    waiting: t('a place on the waiting list', 'un lugar en la lista de espera'),
    listed: t('a look at their bookings', 'una consulta de sus citas'),
    ...either,
  };
}

function subjectName(name: string | undefined): string | undefined {
  if (name === 'reply') return t('the message', 'el mensaje');
  if (name === '$booking.outcome' || name === '$shop.outcome') return t('the outcome', 'el resultado');
  return name === 'choice' ? t('the button', 'el botón') : name;
}

export function conditionSummary(condition: Condition): string {
  const { type, description, name, path, tool, status, operator, value } = condition;
  if (type === 'always') return t('otherwise', 'en otro caso');
  if (type === 'timeout') return silenceText(condition.minutes ?? 0);
  if (type === 'llm_decision') return description || t('the model decides', 'decide el modelo');
  if (type === 'intent') return `${t('it means', 'quiere decir')} ${name}`;
  if (name === 'model_available' && operator === 'eq' && typeof value === 'boolean')
    return value ? t('with a model', 'con modelo') : t('without a model', 'sin modelo');
  if (name === 'reply' && operator === 'exists') return t('any answer', 'cualquier respuesta');
  const outcomes = new Map(Object.entries(outcomesOf(name) ?? {}));
  const terms = [value]
    .flat()
    .map(toJsonOrText)
    .map((term) => outcomes.get(term) ?? term);
  if (operator === 'contains')
    return `${subjectName(name) ?? path ?? ''} ${t('contains', 'contiene')} ${terms.join(t(' and ', ' y '))}`;
  const outcome = !path && status && (status === 'error' ? t('failed', 'falló') : t('worked', 'funcionó'));
  return (
    [
      subjectName(name) ?? path ?? (tool && toolTitle(tool)),
      outcome,
      operator && operatorNames()[operator],
      operator === 'matches' ? `(${samplesOf(terms).slice(0, 3).join(' / ')})` : terms.join(' / '),
    ]
      .filter(Boolean)
      .join(' ') || t('any result', 'cualquier resultado')
  );
}

export function findingText({ field, problem }: Finding): string {
  const names = new Map([
    ['text', t('Text', 'Texto')],
    ['instructions', t('Instructions', 'Instrucciones')],
    ['tool', t('Tool', 'Herramienta')],
    ['to', t('Goes to', 'Va a')],
    ['condition.name', 'Variable'],
    ['condition.value', t('Value', 'Valor')],
    ['condition.description', t('What the model should look for', 'En qué debe fijarse el modelo')],
  ]);
  return [names.get(field.replace(/^global_/, '')) ?? placeName(field), problemText(problem)]
    .filter(Boolean)
    .join(': ');
}

export function nodeSummary({
  type,
  text,
  instructions,
  tool,
  variables = {},
  edges = [],
}: FlowNode): string {
  if (type === 'answer')
    return t('Answers from records and documents', 'Responde con los registros y los documentos');
  if (type === 'shop') return t('Finds products and takes orders', 'Busca productos y toma pedidos');
  if (type === 'booking')
    return t('Books, lists, moves, confirms and cancels', 'Reserva, muestra, cambia, confirma y cancela');
  return (
    text?.replaceAll('**', '') ??
    instructions ??
    (tool === undefined ? undefined : toolTitle(tool)) ??
    (Object.keys(variables).join(', ') || `${t('Edges', 'Salidas')}: ${edges.length}`)
  );
}
