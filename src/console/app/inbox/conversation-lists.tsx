import { type ReactNode, useState } from 'react';
import { gql, type RowOf } from '../api/graphql.js';
import { usePagedQuery } from '../api/queries.js';
import { networkName } from '../contacts/contact.js';
import { formatRecent, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { useDebounced } from '../state/use-debounced.js';
import { Markdown } from '../ui/chat.js';
import { Icon } from '../ui/icon.js';
import { Badge, Empty } from '../ui/states.js';
import { PagedList } from '../ui/table.js';
import { attachmentName, CONVERSATION, customerName, staffName } from './conversation.js';
import { HandoffBadge } from './handoff-badge.js';

const POLL_MS = 4000;
const CONVERSATIONS = gql(
  `query Conversations($waiting: Boolean, $mine: Boolean, $closed: Boolean, $search: String, $after: String) {
  page: conversations(waiting: $waiting, mine: $mine, closed: $closed, search: $search, order: ACTIVITY, first: 30, after: $after) {
    nodes { ...Conversation lastEntry { from text attachments files { name } delivery { status } } }
    pageInfo { hasNextPage endCursor }
  }
}`,
  [CONVERSATION],
);
type Row = RowOf<typeof CONVERSATIONS>;

function LastWords({ entry }: { entry: NonNullable<Row['lastEntry']> }): ReactNode {
  const { from, text, attachments, files, delivery } = entry;
  const start = text.slice(0, 200) || files[0]?.name || attachments.map(attachmentName).join(' ');
  if (from === 'CUSTOMER') return start;
  const unsent = delivery?.status === 'QUEUED' || delivery?.status === 'FAILED';
  return (
    <>
      {unsent ? t('Not sent', 'Sin enviar') : from === 'AGENT' ? t('Agent', 'Agente') : t('Team', 'Equipo')}:{' '}
      <Markdown text={start} />
    </>
  );
}

function ListRow({ row, to, current }: { row: Row; to: string; current: boolean }): ReactNode {
  const { unread, assignee, lastEntry, isGroup } = row;
  const name = customerName(row);
  return (
    <Link to={to} current={current} className={unread > 0 ? 'unread' : undefined}>
      <span className="avatar" aria-hidden="true">
        {isGroup ? <Icon name="group" /> : (/\p{L}/u.exec(name)?.[0].toUpperCase() ?? '#')}
      </span>
      <span className="grow">
        <span className="row spread">
          <strong className="clip grow">{name}</strong>
          <small>{formatRecent(row.activeAt)}</small>
        </span>
        <span className="row spread">
          <span className="clip grow last-message">{lastEntry && <LastWords entry={lastEntry} />}</span>
          {unread > 0 && (
            <span className="count">
              {unread > 99 ? '99+' : unread}
              <span className="visually-hidden"> {t('unread', 'sin leer')}</span>
            </span>
          )}
        </span>
        <span className="row spread">
          <small className="clip grow">
            {networkName(row.externalType)} · {assignee ? staffName(assignee.name) : row.agent.name}
          </small>
          {row.undelivered && <Badge tone="bad">{t('Failed', 'Falló')}</Badge>}
          {(row.handoff || row.waitingSince || row.closed) && <HandoffBadge conversation={row} />}
        </span>
      </span>
    </Link>
  );
}

/** One view's conversations by latest activity. A search goes through all of them, whatever the view. */
export function ConversationList({ view, open }: { view: string; open: string | undefined }): ReactNode {
  const [typed, setTyped] = useState('');
  const search = useDebounced(typed.trim());
  const only = (name: string): true | undefined => view === name || undefined;
  const pages = usePagedQuery(
    CONVERSATIONS,
    search ? { search } : { waiting: only('waiting'), mine: only('mine'), closed: only('closed') },
    search ? undefined : { pollMs: POLL_MS },
  );
  const nothing: Record<string, string> = {
    waiting: t('Nobody is waiting', 'Nadie está esperando'),
    mine: t('Nothing is assigned to you', 'No tienes nada asignado'),
    closed: t('Nothing has been closed', 'No hay ninguna cerrada'),
  };
  const empty = search
    ? t('Nothing was found', 'No se encontró nada')
    : (nothing[view] ?? t('No conversations yet', 'Aún no hay conversaciones'));
  return (
    <div className="conversations">
      <div className="finder">
        <input
          type="search"
          maxLength={200}
          aria-label={t('Search all conversations', 'Buscar en todas las conversaciones')}
          placeholder={t('Search by name, phone or words', 'Buscar por nombre, teléfono o texto')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </div>
      <PagedList pages={pages} empty={<Empty icon="inbox" title={empty} />}>
        {(rows) =>
          rows.map((row) => (
            <ListRow key={row.id} row={row} to={`/inbox/${view}/${row.id}`} current={row.id === open} />
          ))
        }
      </PagedList>
    </div>
  );
}
