import type { ReactNode } from 'react';
import { HttpToolsPage } from '../http-tools/http-tools-page.js';
import { IntegrationsPage } from '../integrations/integrations-page.js';
import { t } from '../state/language.js';
import { PageGroup } from '../ui/page-group.js';

export function IntegrationsSection({ route }: { route: string[] }): ReactNode {
  return (
    <PageGroup
      base="/integrations"
      route={route}
      pages={{
        catalog: [t('Catalog', 'Catálogo'), <IntegrationsPage key="catalog" />],
        http: [t('HTTP tools', 'Herramientas HTTP'), <HttpToolsPage key="http" />],
      }}
    />
  );
}
