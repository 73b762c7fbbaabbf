import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { Agent } from '../draft/config.js';
import { silenceText } from '../draft/silence.js';
import { pathNames } from '../runs/trace.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Excerpt } from '../ui/chat.js';
import { TextField } from '../ui/fields.js';
import { ErrorNotice, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';

const DRY_RUN = gql(`query DryRun($agent: ID!, $message: String!, $version: Int) {
  testAgent(agent: $agent, message: $message, version: $version) {
    path response followUpMinutes rules { index matched }
    problem { code params message }
    steps { type node problem { code params message } }
  }
}`);
type DryRun = ResultOf<typeof DRY_RUN>['testAgent'];

function DryRunResult({ outcome, winner }: { outcome: DryRun; winner: number | undefined }): ReactNode {
  const { path, response, problem, steps, followUpMinutes } = outcome;
  const warnings = steps.flatMap((step) =>
    step.type === 'WARNING' && step.problem ? `${step.node}: ${problemText(step.problem)}` : [],
  );
  return (
    <Notice tone={winner === undefined ? 'plain' : 'good'}>
      <div>
        <strong>
          {winner === undefined
            ? `${t('No rule fits. Answered by', 'Ninguna regla encaja. Responde')}: ${pathNames()[path]}`
            : t(`Rule ${winner + 1} answers`, `Responde la regla ${winner + 1}`)}
        </strong>
        {response ? (
          <Excerpt text={response} />
        ) : (
          <p>
            {problem
              ? problemText(problem)
              : t('Use the test chat to see the reply.', 'Usa el chat de prueba para ver la respuesta.')}
          </p>
        )}
        {followUpMinutes && (
          <p>
            {t('A follow-up comes after', 'Hay un seguimiento tras')} {silenceText(followUpMinutes)}.
          </p>
        )}
        <small>{warnings.join(' ')}</small>
      </div>
    </Notice>
  );
}

/** A box that shows what the draft would answer to a message, and the index of the rule that would. */
export function useDryRun(agent: Agent): { box: ReactNode; winner: number | undefined } {
  const [typed, setTyped] = useState('');
  const message = useDebounced(typed).trim();
  const { data, error } = useQuery(
    DRY_RUN,
    message ? { agent: agent.id, message, version: agent.currentVersion } : null,
    { keepPrevious: true },
  );
  const winner = data?.testAgent.rules.find(({ matched }) => matched)?.index;
  const box = (
    <>
      <TextField
        label={t('Try a message', 'Prueba un mensaje')}
        placeholder={t('Type to see what would answer', 'Escribe para ver qué respondería')}
        value={typed}
        onChange={setTyped}
      />
      <ErrorNotice error={error} />
      {data && <DryRunResult outcome={data.testAgent} winner={winner} />}
    </>
  );
  return { box, winner };
}
