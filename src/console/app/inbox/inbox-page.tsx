import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { PagedConversations, RecentConversations } from './conversation-lists.js';
import { ConversationView } from './conversation-view.js';
import { Undelivered } from './undelivered.js';

export function InboxPage({ route: [view = 'recent', id] }: { route: string[] }): ReactNode {
  return (
    <Page
      title={t('Inbox', 'Bandeja')}
      about={t(
        'Follow conversations as they happen, and step in when someone needs you.',
        'Sigue las conversaciones en vivo e interviene cuando alguien te necesite.',
      )}
    >
      <Tabs
        base="/inbox"
        current={view}
        tabs={{
          recent: t('Recent', 'Recientes'),
          waiting: t('For the team', 'Para el equipo'),
          all: t('All', 'Todas'),
          undelivered: t('Not delivered', 'Sin entregar'),
        }}
      />
      {view === 'undelivered' ? (
        <Undelivered />
      ) : (
        <div className={`inbox ${id ? 'reading' : ''}`}>
          <div className="conversations">
            {view === 'recent' ? (
              <RecentConversations view={view} open={id} />
            ) : (
              <PagedConversations view={view} open={id} />
            )}
          </div>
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
