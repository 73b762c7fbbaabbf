import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { useAction } from '../api/queries.js';
import type { Check } from '../draft/config.js';
import { toolTitle } from '../draft/tools.js';
import type { Editor } from '../draft/use-editor.js';
import { useSavedList } from '../draft/use-saved-list.js';
import { PathBadge } from '../runs/trace.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { Card, Chips, mapByIndex } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { BLANK_CHECK, CheckDialog } from './check-dialog.js';

const RUN = gql(`mutation RunChecks($agent: ID!, $version: Int) {
  runChecks(agent: $agent, version: $version) { passed turns { problems { code params message } } }
}`);

export function ChecksTab({ editor }: { editor: Editor }): ReactNode {
  const { agent } = editor;
  const list = useSavedList(editor, 'checks');
  const { config, currentVersion: version } = agent;
  const { checks } = config;
  const action = useAction();
  const [last, setLast] = useState<ResultOf<typeof RUN> & { version: number }>();
  const results = last?.version === version ? last.runChecks : [];
  const run = async (): Promise<void> =>
    setLast({ version, ...(await request(RUN, { agent: agent.id, version })) });
  const form = (check: Check, index: number): ReactNode => (
    <CheckDialog check={check} index={index} config={config} onSave={(next) => list.put(index, next)} />
  );
  return (
    <Card
      title={t('Checks', 'Comprobaciones')}
      about={t(
        'Example conversations that must go right before a change is published.',
        'Conversaciones de ejemplo que deben salir bien antes de publicar un cambio.',
      )}
      actions={
        <>
          <DialogButton icon="plus" dialog={form(BLANK_CHECK, checks.length)}>
            {t('Add a check', 'Añadir')}
          </DialogButton>
          {checks.length > 0 && (
            <Button icon="check" busy={action.isPending} onClick={() => action.mutate(run)}>
              {t('Run checks', 'Comprobar')}
            </Button>
          )}
        </>
      }
    >
      <ErrorNotice error={action.error} />
      {checks.length === 0 && (
        <Empty icon="check" title={t('No checks yet', 'Aún no hay comprobaciones')}>
          {t(
            'Write one, or save a conversation from the test chat or the inbox.',
            'Escribe una, o guarda una conversación del chat de prueba o de la bandeja.',
          )}
        </Empty>
      )}
      {mapByIndex(checks, (check, index) => {
        const result = results[index];
        return (
          <div className="item">
            <div className="grow stack tight">
              <h3>
                {check.name}{' '}
                {result && (
                  <Badge tone={result.passed ? 'good' : 'bad'}>
                    {result.passed ? t('Passed', 'Correcta') : t('Failed', 'Falló')}
                  </Badge>
                )}
              </h3>
              {mapByIndex(check.turns, ({ message, timeout, expect }, at) => {
                const turn = result?.turns[at];
                return (
                  <>
                    <div className="row">
                      <span>{timeout ? t('No answer', 'Sin respuesta') : `“${message}”`} →</span>
                      {expect.path && <PathBadge path={expect.path} />}
                      <Chips
                        items={[
                          ...expect.contains,
                          expect.node,
                          expect.tool && toolTitle(expect.tool),
                        ].filter((text) => text !== null)}
                      />
                    </div>
                    {turn && turn.problems.length > 0 && (
                      <Notice tone="bad">{turn.problems.map(problemText).join(' · ')}</Notice>
                    )}
                  </>
                );
              })}
            </div>
            <EditButton dialog={form(check, index)} />
            <DeleteButton name={check.name} onConfirm={() => list.remove(check)} />
          </div>
        );
      })}
    </Card>
  );
}
