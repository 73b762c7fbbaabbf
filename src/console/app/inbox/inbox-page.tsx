import type { ReactNode } from 'react';
import { gql } from '../api/client.js';
import { type Connection, usePages } from '../api/use-pages.js';
import { formatTime, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { Pager } from '../ui/table.js';
import { ConversationView } from './conversation-view.js';
import { Holder } from './holder.js';
import { type Conversation, customerName, networkName } from './people.js';
import { Undelivered } from './undelivered.js';

const CONVERSATIONS = gql<{
  page: Connection<Conversation>;
}>`query Conversations($handedOff: Boolean, $after: String) {
  page: conversations(handedOff: $handedOff, first: 30, after: $after) {
    nodes {
      id externalType externalRef createdAt agent { name } handoff { operator reason }
      session { id lastMessageAt contact { name sender } }
    }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`;

export function InboxPage({ route: [view = 'all', id] }: { route: string[] }): ReactNode {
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
          all: t('All', 'Todas'),
          waiting: t('For the team', 'Para el equipo'),
          undelivered: t('Not delivered', 'Sin entregar'),
        }}
      />
      {view === 'undelivered' ? (
        <Undelivered />
      ) : (
        <div className={`inbox ${id ? 'reading' : ''}`}>
          <List view={view} id={id} />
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

function List({ view, id }: { view: string; id?: string }): ReactNode {
  const pages = usePages(CONVERSATIONS, { handedOff: view === 'waiting' || undefined }, 3000);
  return (
    <div className="conversations">
      <Loaded query={pages}>
        {({ page }) => (
          <>
            {page.nodes.length === 0 && (
              <Empty
                icon="inbox"
                title={
                  view === 'waiting'
                    ? t('Nobody is waiting', 'Nadie está esperando')
                    : t('No conversations yet', 'Aún no hay conversaciones')
                }
              >
                {t('They appear here as customers write.', 'Aparecen aquí cuando los clientes escriben.')}
              </Empty>
            )}
            {page.nodes.map((conversation) => (
              <Link
                key={conversation.id}
                to={`/inbox/${view}/${conversation.id}`}
                current={conversation.id === id}
              >
                <span className="avatar" aria-hidden="true">
                  {[...customerName(conversation)][0]}
                </span>
                <span className="grow">
                  <span className="row spread">
                    <strong className="clip grow">{customerName(conversation)}</strong>
                    <small>
                      {formatTime(conversation.session?.lastMessageAt ?? conversation.createdAt, {
                        day: 'numeric',
                        month: 'short',
                        hour: 'numeric',
                        minute: '2-digit',
                      })}
                    </small>
                  </span>
                  <span className="row spread">
                    <small className="clip grow">
                      {networkName(conversation.externalType)} · {conversation.agent.name}
                    </small>
                    {conversation.handoff && <Holder conversation={conversation} />}
                  </span>
                </span>
              </Link>
            ))}
            <Pager pages={pages} />
          </>
        )}
      </Loaded>
    </div>
  );
}
