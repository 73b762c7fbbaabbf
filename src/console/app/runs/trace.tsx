import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { inOrder } from '../ui/layout.js';
import { Badge, type Tone } from '../ui/states.js';

export type RunPath = 'RULE' | 'FLOW' | 'LLM' | 'FALLBACK' | 'HUMAN';
export interface Tokens {
  input: number;
  output: number;
}
export interface Step {
  type: 'MODEL' | 'NODE' | 'RULE' | 'TOOL' | 'TRANSCRIPT' | 'WARNING';
  node: string | null;
  reason: string | null;
  ruleIndex: number | null;
  tool: string | null;
  arguments: unknown;
  result: unknown;
  error: string | null;
  model: string | null;
  text: string | null;
  warning: string | null;
}

export function pathNames(): Record<RunPath, string> {
  return {
    RULE: t('Rule', 'Regla'),
    FLOW: t('Flow', 'Flujo'),
    LLM: t('AI', 'IA'),
    FALLBACK: t('Fixed message', 'Mensaje fijo'),
    HUMAN: t('Person', 'Persona'),
  };
}

const TONES: Record<RunPath, Tone> = {
  RULE: 'good',
  FLOW: 'info',
  LLM: 'info',
  FALLBACK: 'warn',
  HUMAN: 'plain',
};

export function PathBadge({ path }: { path: RunPath }): ReactNode {
  return <Badge tone={TONES[path]}>{pathNames()[path]}</Badge>;
}

function titleOf(step: Step): string {
  switch (step.type) {
    case 'RULE':
      return `${t('Rule', 'Regla')} ${(step.ruleIndex ?? 0) + 1}`;
    case 'NODE':
      return `${t('Node', 'Nodo')} ${step.node}`;
    case 'TOOL':
      return `${t('Tool', 'Herramienta')} ${step.tool}`;
    case 'MODEL':
      return `${t('AI', 'IA')} ${step.model ?? ''}`;
    case 'TRANSCRIPT':
      return t('Voice note', 'Nota de voz');
    case 'WARNING':
      return t('Warning', 'Aviso');
  }
}

export function Steps({ steps }: { steps: Step[] }): ReactNode {
  return (
    <ol>
      {inOrder(steps, (step) => (
        <li>
          <strong>{titleOf(step)}</strong>{' '}
          <span className="muted">{step.error ?? step.warning ?? step.reason ?? step.text}</span>
          {step.type === 'TOOL' && (
            <pre>
              {JSON.stringify(step.arguments)} → {JSON.stringify(step.result)}
            </pre>
          )}
        </li>
      ))}
    </ol>
  );
}
