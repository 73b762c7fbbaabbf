import { t } from '../state/language.js';
import { writeLoose } from '../ui/form.js';
import type { IconName } from '../ui/icon.js';
import type { Condition, FlowNode, NodeKind } from './flow.js';

export const KIND_ICONS: Record<NodeKind, IconName> = {
  say: 'chat',
  prompt: 'spark',
  tool: 'plug',
  set_variables: 'fork',
};
export const NODE_KINDS: NodeKind[] = ['say', 'prompt', 'tool', 'set_variables'];

export function kindNames(): Record<NodeKind, string> {
  return {
    say: t('Message', 'Mensaje'),
    prompt: t('AI stage', 'Etapa con IA'),
    tool: t('Tool', 'Herramienta'),
    set_variables: t('Set or branch', 'Asignar o decidir'),
  };
}

export function operatorNames(): Record<string, string> {
  return {
    eq: t('is', 'es'),
    neq: t('is not', 'no es'),
    contains: t('contains', 'contiene'),
    matches: t('fits a pattern', 'sigue un patrón'),
    gt: '>',
    gte: '≥',
    lt: '<',
    lte: '≤',
    exists: t('has a value', 'tiene valor'),
    not_exists: t('is empty', 'está vacío'),
  };
}

export function conditionSummary({
  type,
  description,
  name,
  path,
  tool,
  status,
  operator,
  value,
}: Condition): string {
  if (type === 'always') return t('otherwise', 'en otro caso');
  if (type === 'llm_decision') return description || t('the AI decides', 'decide la IA');
  const outcome = !path && status && (status === 'error' ? t('failed', 'falló') : t('worked', 'funcionó'));
  return (
    [
      name ?? path ?? tool,
      outcome,
      operator && operatorNames()[operator],
      operator !== 'matches' && writeLoose(value),
    ]
      .filter(Boolean)
      .join(' ') || t('any result', 'cualquier resultado')
  );
}

export function nodeSummary({ text, instructions, tool, variables = {}, edges = [] }: FlowNode): string {
  return (
    text?.replaceAll('**', '') ??
    instructions ??
    tool ??
    (Object.keys(variables).join(', ') || `${t('Ways out', 'Salidas')}: ${edges.length}`)
  );
}
