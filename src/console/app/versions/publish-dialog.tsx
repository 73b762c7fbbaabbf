import { type ReactNode, useState } from 'react';
import { asApiError } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import type { Agent } from '../draft/config.js';
import { t } from '../state/language.js';
import { Excerpt } from '../ui/chat.js';
import { FormDialog } from '../ui/dialog.js';
import { Toggle } from '../ui/fields.js';
import { Loaded, Notice } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { Changes } from './changes.js';

const PREVIEW = gql(`query PreviewDraft($agent: ID!) {
  previewDraft(agent: $agent) { replayed changes { message count before { response } after { response } } }
}`);
type Change = ResultOf<typeof PREVIEW>['previewDraft']['changes'][number];
const PUBLISH = gql(`mutation Publish($agent: ID!, $version: Int, $force: Boolean) {
  publishAgent(agent: $agent, expectedVersion: $version, force: $force) { id }
}`);

function previewSummary(replayed: number, changed: number): string {
  return t(
    `The rules would answer ${changed || 'none'} of the last ${replayed} real messages differently.`,
    changed
      ? `Las reglas responderían distinto a ${changed} de los últimos ${replayed} mensajes reales.`
      : `Las reglas responderían igual a los últimos ${replayed} mensajes reales.`,
  );
}

export function PublishDialog({ agent }: { agent: Agent }): ReactNode {
  const { id, currentVersion: version, publishedVersion, config } = agent;
  const preview = useQuery(PREVIEW, { agent: id });
  const [refused, setRefused] = useState(false);
  const [force, setForce] = useState(false);
  const publish = async (): Promise<void> => {
    try {
      await mutate(PUBLISH, { agent: id, version, force });
    } catch (error) {
      if (asApiError(error).code === 'checks_failed') setRefused(true);
      throw error;
    }
  };
  const answer = (rule: Change['before']): ReactNode =>
    rule ? <Excerpt text={rule.response} /> : <i>{t('No rule', 'Sin regla')}</i>;
  return (
    <FormDialog
      wide
      title={t(`Publish version ${version}`, `Publicar la versión ${version}`)}
      verb={force ? t('Publish anyway', 'Publicar de todos modos') : t('Publish now', 'Publicar ahora')}
      danger={force}
      onSubmit={publish}
    >
      <p className="muted">
        {config.checks.length > 0
          ? t(
              'Your checks run first. If they pass, customers get this version at once.',
              'Primero se ejecutan tus comprobaciones. Si pasan, los clientes reciben esta versión de inmediato.',
            )
          : t(
              'Customers get this version at once. This agent has no checks.',
              'Los clientes reciben esta versión de inmediato. Este agente no tiene comprobaciones.',
            )}
      </p>
      <Changes agent={id} from={publishedVersion} to={version} />
      <Loaded query={preview}>
        {({ previewDraft: { replayed, changes } }) =>
          replayed > 0 && (
            <>
              <Notice tone={changes.length > 0 ? 'warn' : 'good'}>
                {previewSummary(
                  replayed,
                  changes.reduce((sum, { count }) => sum + count, 0),
                )}
              </Notice>
              {changes.length > 0 && (
                <Table
                  rows={changes}
                  columns={[
                    [
                      t('Message', 'Mensaje'),
                      ({ message, count }) => (
                        <p className="brief">
                          {count} × {message}
                        </p>
                      ),
                    ],
                    [t('Now', 'Ahora'), ({ before }) => answer(before)],
                    [t('After publishing', 'Tras publicar'), ({ after }) => answer(after)],
                  ]}
                />
              )}
            </>
          )
        }
      </Loaded>
      {refused && (
        <Toggle
          label={t('Skip the checks this time', 'Omitir las comprobaciones esta vez')}
          value={force}
          onChange={setForce}
        />
      )}
    </FormDialog>
  );
}
