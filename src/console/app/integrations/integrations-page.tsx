import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { ConnectionTest } from '../ui/connection-test.js';
import { ConfirmButton, DialogButton } from '../ui/dialog.js';
import { Card, Chips, Page } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import {
  ConfigDialog,
  INTEGRATIONS,
  type Integration,
  IntegrationLog,
  isInstalled,
} from './integration-dialogs.js';

const ACTIVATE = gql(`mutation ActivateIntegration($slug: ID!) {
  activateIntegration(slug: $slug) { slug }
}`);
const DEACTIVATE = gql(`mutation DeactivateIntegration($slug: ID!) {
  deactivateIntegration(slug: $slug) { slug }
}`);
const UNINSTALL = gql(`mutation UninstallIntegration($slug: ID!) {
  uninstallIntegration(slug: $slug) { slug }
}`);
const TEST = gql(`mutation TestIntegration($id: ID!) {
  test: testIntegration(slug: $id) { ok message durationMs }
}`);

function IntegrationCard({ integration }: { integration: Integration }): ReactNode {
  const { slug, name, description, status, statusReason, tools } = integration;
  const action = useAction();
  const installed = isInstalled(integration);
  const active = status === 'ACTIVE';
  return (
    <Card
      title={name}
      about={description}
      actions={
        installed && (
          <Badge tone={active ? 'good' : 'warn'}>{active ? t('On', 'Activa') : t('Off', 'Inactiva')}</Badge>
        )
      }
    >
      <Chips items={tools.map((tool) => tool.name)} />
      {statusReason && <Notice tone="warn">{statusReason}</Notice>}
      <ErrorNotice error={action.error} />
      {installed && <ConnectionTest key={integration.configuredAt} run={() => mutate(TEST, { id: slug })} />}
      <div className="row last">
        {installed && (
          <Button
            look={active ? undefined : 'primary'}
            busy={action.isPending}
            onClick={() =>
              action.mutate(() => (active ? mutate(DEACTIVATE, { slug }) : mutate(ACTIVATE, { slug })))
            }
          >
            {active ? t('Turn off', 'Desactivar') : t('Turn on', 'Activar')}
          </Button>
        )}
        <DialogButton dialog={<ConfigDialog integration={integration} />}>
          {installed ? t('Settings', 'Ajustes') : t('Set up', 'Configurar')}
        </DialogButton>
        {installed && (
          <DialogButton dialog={<IntegrationLog integration={integration} />}>
            {t('Log', 'Historial')}
          </DialogButton>
        )}
        {status === 'DEACTIVATED' && (
          <ConfirmButton
            verb={t('Uninstall', 'Desinstalar')}
            question={t(
              `Delete the settings and data of “${name}”?`,
              `¿Borrar los ajustes y datos de «${name}»?`,
            )}
            onConfirm={() => mutate(UNINSTALL, { slug })}
          />
        )}
      </div>
    </Card>
  );
}

export function IntegrationsPage(): ReactNode {
  return (
    <Page
      title={t('Integrations', 'Integraciones')}
      about={t('Other services that your agents can use.', 'Otros servicios que tus agentes pueden usar.')}
    >
      <Loaded query={useQuery(INTEGRATIONS, {})}>
        {({ integrations }) =>
          integrations.length === 0 ? (
            <Empty
              icon="plug"
              title={t('This server has no integrations', 'Este servidor no tiene integraciones')}
            />
          ) : (
            <div className="cards">
              {integrations.map((integration) => (
                <IntegrationCard key={integration.slug} integration={integration} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
