import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { DialogButton } from '../ui/dialog.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { useInbox } from './alerts.js';
import { ConversationList } from './conversation-lists.js';
import { ConversationView } from './conversation-view.js';
import { InboxSettings } from './settings.js';
import { StartConversation } from './start-conversation.js';
import { Undelivered } from './undelivered.js';

const counted = (name: string, count = 0): string => (count > 0 ? `${name} (${count})` : name);

export function InboxPage({ route: [asked = 'all', id] }: { route: string[] }): ReactNode {
  const inbox = useInbox();
  const tabs = {
    waiting: counted(t('Waiting', 'En espera'), inbox?.waiting),
    mine: counted(t('Mine', 'Mías'), inbox?.mine),
    all: t('All', 'Todas'),
    closed: t('Closed', 'Cerradas'),
    undelivered: counted(t('Not delivered', 'Sin entregar'), inbox?.undelivered),
    settings: t('Settings', 'Ajustes'),
  };
  const view = Object.hasOwn(tabs, asked) ? asked : 'all';
  return (
    <Page
      title={t('Inbox', 'Bandeja')}
      actions={
        <DialogButton icon="plus" dialog={<StartConversation />}>
          {t('New conversation', 'Nueva conversación')}
        </DialogButton>
      }
    >
      <div className="inbox-tabs">
        <Tabs base="/inbox" current={view} tabs={tabs} />
      </div>
      {view === 'undelivered' && <Undelivered />}
      {view === 'settings' && <InboxSettings />}
      {view !== 'undelivered' && view !== 'settings' && (
        <div className={`inbox ${id ? 'reading' : ''}`}>
          <ConversationList key={view} view={view} open={id} />
          {id ? (
            <ConversationView key={id} id={id} back={`/inbox/${view}`} />
          ) : (
            <Empty icon="chat" title={t('Choose a conversation', 'Elige una conversación')} />
          )}
        </div>
      )}
    </Page>
  );
}
