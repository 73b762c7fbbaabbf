import type { ReactNode } from 'react';
import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { Flow } from '../draft/flow.js';
import { nodeTitles } from '../draft/node-names.js';
import { toolTitle } from '../draft/tools.js';
import { formatNumber, t } from '../state/language.js';
import { mapByIndex } from '../ui/layout.js';
import { Badge, type Tone } from '../ui/states.js';
import { problemText } from '../words/index.js';

export const TRACE = gql(`fragment Trace on Run {
  path tokens { input output }
  steps { type node reason ruleIndex tool arguments result error model text warning problem { code params message } }
}`);
type Step = ResultOf<typeof TRACE>['steps'][number];
type RunPath = Enum<'RunPath'>;

export function pathNames(): Record<RunPath, string> {
  return {
    RULE: t('Rule', 'Regla'),
    FLOW: t('Flow', 'Flujo'),
    LLM: t('Model', 'Modelo'),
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

function titleOf(step: Step, nodes: Map<string, string>): string {
  switch (step.type) {
    case 'RULE':
      return `${t('Rule', 'Regla')} ${(step.ruleIndex ?? 0) + 1}`;
    case 'NODE':
      return nodes.get(step.node ?? '') ?? step.node ?? '';
    case 'TOOL':
      return toolTitle(step.tool ?? '');
    case 'MODEL':
      return `${t('Model', 'Modelo')} ${step.model ?? ''}`;
    case 'TRANSCRIPT':
      return t('Voice note', 'Nota de voz');
    case 'WARNING':
      return t('Warning', 'Aviso');
  }
}

function Detail({ step }: { step: Step }): ReactNode {
  const cause = step.problem ? problemText(step.problem) : (step.error ?? step.warning ?? step.reason);
  return (
    <>
      <p className={step.error ? 'bad' : 'brief muted'}>{cause || step.text}</p>
      {step.type === 'TOOL' && (
        <details>
          <summary>{t('What it was given, and its result', 'Lo que recibió y su resultado')}</summary>
          <pre>
            {JSON.stringify(step.arguments, null, 1)} → {JSON.stringify(step.result, null, 1)}
          </pre>
        </details>
      )}
    </>
  );
}

/** A turn's path and steps in a line or two, which open to the detail of each. */
export function Trace({
  run: { path, tokens, steps },
  flow,
  open,
}: {
  run: ResultOf<typeof TRACE>;
  flow?: Flow | null;
  open?: boolean;
}): ReactNode {
  const nodes = new Map(Object.entries(flow ? nodeTitles(flow) : {}));
  const spent = tokens.input + tokens.output;
  return (
    <details className="trace" open={open}>
      <summary>
        <PathBadge path={path} /> {formatNumber(spent)} tokens
        <span className="brief trail">{steps.map((step) => titleOf(step, nodes)).join(' › ')}</span>
      </summary>
      <ol>
        {mapByIndex(steps, (step) => (
          <li>
            <strong>{titleOf(step, nodes)}</strong>
            <Detail step={step} />
          </li>
        ))}
      </ol>
    </details>
  );
}

const FLOW_OF = gql(`query FlowOfVersion($agent: ID!, $version: Int!) {
  agentVersion(agent: $agent, version: $version) { config { flow } }
}`);

/** The trace of a past run. Its nodes have the titles of the version that answered, while that is kept. */
export function PastTrace({
  run,
}: {
  run: ResultOf<typeof TRACE> & { agentId: string; version: number };
}): ReactNode {
  const { agentId: agent, version, steps } = run;
  const { data } = useQuery(FLOW_OF, steps.some(({ node }) => node) ? { agent, version } : null);
  // The cast holds because the gateway validates a flow before it stores it.
  return <Trace open run={run} flow={data?.agentVersion.config.flow as Flow | null | undefined} />;
}
