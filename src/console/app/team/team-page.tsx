import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { Page, Tabs } from '../ui/layout.js';
import { Changes } from './changes.js';
import { Keys } from './keys.js';
import { People } from './people.js';

export function TeamPage({ route: [tab = 'people'] }: { route: string[] }): ReactNode {
  return (
    <Page
      title={t('Team', 'Equipo')}
      about={t('Who may come in, and who changed what.', 'Quién puede entrar, y quién cambió qué.')}
    >
      <Tabs
        base="/team"
        current={tab}
        tabs={{
          people: t('People', 'Personas'),
          keys: t('Keys', 'Claves'),
          changes: t('Changes', 'Cambios'),
        }}
      />
      {tab === 'keys' ? <Keys /> : tab === 'changes' ? <Changes /> : <People />}
    </Page>
  );
}
