import type { ReactNode } from 'react';
import { AgentsPage } from '../agents/agents-page.js';
import { BookingsPage } from '../bookings/bookings-page.js';
import { BroadcastsPage } from '../broadcasts/broadcasts-page.js';
import { ChannelsPage } from '../channels/channels-page.js';
import { ContactsPage } from '../contacts/contacts-page.js';
import { HomePage } from '../home/home-page.js';
import { InboxPage } from '../inbox/inbox-page.js';
import { KnowledgePage } from '../knowledge/knowledge-page.js';
import { ProvidersPage } from '../providers/providers-page.js';
import { RecordsPage } from '../records/records-page.js';
import { ReportsPage } from '../reports/reports-page.js';
import { RunsPage } from '../runs/runs-page.js';
import { SettingsPage } from '../settings/settings-page.js';
import { t } from '../state/language.js';
import { TeamPage } from '../team/team-page.js';
import type { IconName } from '../ui/icon.js';
import { IntegrationsSection } from './integrations-section.js';

interface Section {
  id: string;
  name: string;
  icon: IconName;
  forOperators?: boolean;
  page(props: { route: string[] }): ReactNode;
}

/** The entries of the menu, in order. The first that a login may see is its start page. */
export function sections(): Section[] {
  return [
    { id: 'home', name: t('Get started', 'Primeros pasos'), icon: 'home', page: HomePage },
    { id: 'inbox', name: t('Inbox', 'Bandeja'), icon: 'inbox', forOperators: true, page: InboxPage },
    { id: 'agents', name: t('Agents', 'Agentes'), icon: 'agent', page: AgentsPage },
    {
      id: 'bookings',
      name: t('Bookings', 'Reservas'),
      icon: 'calendar',
      forOperators: true,
      page: BookingsPage,
    },
    {
      id: 'contacts',
      name: t('Contacts', 'Contactos'),
      icon: 'group',
      forOperators: true,
      page: ContactsPage,
    },
    {
      id: 'broadcasts',
      name: t('Broadcasts', 'Difusiones'),
      icon: 'send',
      forOperators: true,
      page: BroadcastsPage,
    },
    { id: 'records', name: t('Records', 'Registros'), icon: 'table', forOperators: true, page: RecordsPage },
    {
      id: 'knowledge',
      name: t('Knowledge', 'Conocimiento'),
      icon: 'book',
      forOperators: true,
      page: KnowledgePage,
    },
    { id: 'channels', name: t('Channels', 'Canales'), icon: 'chat', page: ChannelsPage },
    { id: 'integrations', name: t('Integrations', 'Integraciones'), icon: 'plug', page: IntegrationsSection },
    {
      id: 'providers',
      name: t('Model providers', 'Proveedores'),
      icon: 'spark',
      page: ProvidersPage,
    },
    { id: 'reports', name: t('Reports', 'Informes'), icon: 'chart', page: ReportsPage },
    { id: 'activity', name: t('Runs', 'Ejecuciones'), icon: 'fork', forOperators: true, page: RunsPage },
    { id: 'team', name: t('Team', 'Equipo'), icon: 'key', page: TeamPage },
    { id: 'settings', name: t('Business', 'Negocio'), icon: 'bag', page: SettingsPage },
  ];
}
