import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useAction, useQuery } from '../api/queries.js';
import type { Rule } from '../draft/config.js';
import { toolTitle, useTools } from '../draft/tools.js';
import type { Editor } from '../draft/use-editor.js';
import { pathNames } from '../runs/trace.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { Excerpt } from '../ui/chat.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { moveItem } from '../ui/form.js';
import { Card, Chips, mapByIndex } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Notice } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { BLANK_RULE, matchNames, RuleDialog } from './rule-dialog.js';

const DRY_RUN = gql(`query DryRun($agent: ID!, $message: String!, $version: Int) {
  testAgent(agent: $agent, message: $message, version: $version) {
    path response rules { index matched }
    problem { code params message }
    steps { type node problem { code params message } }
  }
}`);
type DryRun = ResultOf<typeof DRY_RUN>['testAgent'];
const UNANSWERED = gql(`query Unanswered($agent: ID) {
  unansweredMessages(agent: $agent, first: 8) { text count }
}`);

function DryRunResult({ outcome, winner }: { outcome: DryRun; winner: number | undefined }): ReactNode {
  const { path, response, problem, steps } = outcome;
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
        <small>{warnings.join(' ')}</small>
      </div>
    </Notice>
  );
}

function RuleSummary({ rule, number }: { rule: Rule; number: number }): ReactNode {
  const { type, pattern, response, buttons, action } = rule;
  return (
    <div className="grow stack tight">
      <small className="clip">
        <b>
          {number}. {matchNames()[type]}
        </b>{' '}
        {type !== 'REGEX' && pattern.join(type === 'CONTAINS' ? ' + ' : ' / ')}
      </small>
      <Excerpt text={response} />
      <Chips items={buttons} />
      {action && (
        <div>
          <Badge tone="warn">
            {action.tool ? toolTitle(action.tool) : t('Hands over to a person', 'Pasa a una persona')}
          </Badge>
        </div>
      )}
    </div>
  );
}

export function RulesTab({ editor: { agent, save } }: { editor: Editor }): ReactNode {
  const { rules } = agent.config;
  const [typed, setTyped] = useState('');
  const message = useDebounced(typed).trim();
  const dryRun = useQuery(
    DRY_RUN,
    message ? { agent: agent.id, message, version: agent.currentVersion } : null,
    { keepPrevious: true },
  );
  const unanswered = useQuery(UNANSWERED, { agent: agent.id }).data?.unansweredMessages ?? [];
  const action = useAction();
  const tools = useTools(agent.config);
  const outcome = dryRun.data?.testAgent;
  const winner = outcome?.rules.find(({ matched }) => matched)?.index;

  const form = (rule: Rule, index: number): ReactNode => (
    <RuleDialog
      rule={rule}
      index={index}
      tools={tools}
      onSave={(next) => save({ rules: rules.toSpliced(index, 1, next) })}
    />
  );
  const move = (from: number, to: number): void =>
    action.mutate(() => save({ rules: moveItem(rules, from, to) }));
  return (
    <>
      <Card
        title={t('Rules', 'Reglas')}
        about={t(
          'Instant replies that use no model. The first that fits is used.',
          'Respuestas al instante, sin modelo. Se usa la primera que encaje.',
        )}
        actions={
          <DialogButton icon="plus" dialog={form(BLANK_RULE, rules.length)}>
            {t('Add a rule', 'Añadir regla')}
          </DialogButton>
        }
      >
        <TextField
          label={t('Try a message', 'Prueba un mensaje')}
          placeholder={t('Type to see what would answer', 'Escribe para ver qué respondería')}
          value={typed}
          onChange={setTyped}
        />
        <ErrorNotice error={dryRun.error ?? action.error} />
        {outcome && <DryRunResult outcome={outcome} winner={winner} />}
        {rules.length === 0 && (
          <Empty icon="chat" title={t('No rules yet', 'Aún no hay reglas')}>
            {t(
              'Start with what you are asked most: hours, address, prices.',
              'Empieza por lo que más te preguntan: horario, dirección, precios.',
            )}
          </Empty>
        )}
        <div className="stack tight">
          {mapByIndex(rules, (rule, index) => (
            <div className={`item rule ${index === winner ? 'matched' : ''}`}>
              <RuleSummary rule={rule} number={index + 1} />
              <div>
                <Button
                  icon="up"
                  label={t('Move up', 'Subir')}
                  disabled={action.isPending || index === 0}
                  onClick={() => move(index, index - 1)}
                />
                <Button
                  icon="down"
                  label={t('Move down', 'Bajar')}
                  disabled={action.isPending || index === rules.length - 1}
                  onClick={() => move(index, index + 1)}
                />
                <EditButton dialog={form(rule, index)} />
                <DeleteButton
                  name={`${t('Rule', 'Regla')} ${index + 1}`}
                  onConfirm={() => save({ rules: rules.toSpliced(index, 1) })}
                />
              </div>
            </div>
          ))}
        </div>
      </Card>
      {unanswered.length > 0 && (
        <Card title={t('Asked often, with no rule', 'Preguntas frecuentes sin regla')}>
          <Table
            rows={unanswered}
            columns={[
              [t('Message', 'Mensaje'), ({ text }) => <p className="brief">{text}</p>],
              [t('Times', 'Veces'), ({ count }) => count],
              [
                '',
                ({ text }) => (
                  <DialogButton
                    dialog={form({ ...BLANK_RULE, type: 'EXACT', pattern: [text] }, rules.length)}
                  >
                    {t('Write a reply', 'Escribir respuesta')}
                  </DialogButton>
                ),
              ],
            ]}
          />
        </Card>
      )}
    </>
  );
}
