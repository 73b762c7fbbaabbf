import type { ReactNode } from 'react';
import { AlertsPage } from '../alerts/alerts-page.js';
import { SetupPage } from '../setup/setup-page.js';
import { t } from '../state/language.js';
import { PageGroup } from '../ui/page-group.js';
import { WebhooksPage } from '../webhooks/webhooks-page.js';
import { BusinessPage } from './business-page.js';
import { BusinessRulesPage } from './business-rules-page.js';
import { PromptsPage } from './prompts-page.js';

export function SettingsPage({ route }: { route: string[] }): ReactNode {
  return (
    <PageGroup
      base="/settings"
      route={route}
      pages={{
        business: [t('General', 'General'), <BusinessPage key="business" />],
        alerts: [t('Alerts', 'Avisos'), <AlertsPage key="alerts" />],
        rules: [t('Business rules', 'Reglas de negocio'), <BusinessRulesPage key="businessrules" />],
        prompts: [t('Shared prompts', 'Instrucciones'), <PromptsPage key="prompts" />],
        webhooks: ['Webhooks', <WebhooksPage key="webhooks" />],
        copy: [t('Copy a set-up', 'Copiar configuración'), <SetupPage key="copy" />],
      }}
    />
  );
}
