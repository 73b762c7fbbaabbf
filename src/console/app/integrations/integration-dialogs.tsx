import { type ReactNode, useState } from 'react';
import { gql, jsonObject, type ResultOf } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { LogDialog } from './log-dialog.js';
import { SchemaFields } from './schema-fields.js';

export const INTEGRATIONS = gql(`query Integrations {
  integrations { slug name description status statusReason configSchema config configuredAt secretsSet tools { id name } }
}`);
export type Integration = ResultOf<typeof INTEGRATIONS>['integrations'][number];

const INSTALL = gql(`mutation InstallIntegration($slug: ID!, $config: JSON!) {
  installIntegration(slug: $slug, config: $config) { slug }
}`);
const CONFIGURE = gql(`mutation ConfigureIntegration($slug: ID!, $config: JSON!) {
  configureIntegration(slug: $slug, config: $config) { slug }
}`);
const LOG = gql(`query IntegrationLog($slug: ID!, $after: String) {
  page: integrationLogs(slug: $slug, after: $after) { nodes { id level tool message createdAt } totalCount pageInfo { hasNextPage endCursor } }
}`);

export function isInstalled({ status }: Integration): boolean {
  return status !== 'REGISTERED' && status !== 'UNINSTALLED';
}

export function ConfigDialog({ integration }: { integration: Integration }): ReactNode {
  const { slug, name, configSchema, secretsSet } = integration;
  const [config, setConfig] = useState(jsonObject(integration.config));
  // A field that was emptied is removed with a null. A secret is never read back, so a blank one stays.
  const changes = {
    ...config,
    ...Object.fromEntries(
      Object.keys(jsonObject(integration.config)).map((key) => [key, config[key] ?? null]),
    ),
  };
  const installed = isInstalled(integration);
  return (
    <FormDialog
      title={name}
      verb={installed ? undefined : t('Install', 'Instalar')}
      onSubmit={() =>
        installed ? mutate(CONFIGURE, { slug, config: changes }) : mutate(INSTALL, { slug, config })
      }
    >
      <SchemaFields
        schema={jsonObject(configSchema)}
        secretsSet={secretsSet}
        path="config"
        value={config}
        onChange={setConfig}
      />
    </FormDialog>
  );
}

export function IntegrationLog({ integration: { slug, name } }: { integration: Integration }): ReactNode {
  return <LogDialog title={name} pages={usePagedQuery(LOG, { slug })} />;
}
