import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { usePagedQuery, useQuery } from '../api/queries.js';
import { formatRecent, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Empty, Loaded } from '../ui/states.js';
import { PagedList } from '../ui/table.js';
import { CONVERSATION, type Conversation, customerName, networkName } from './conversation.js';
import { HandoffBadge } from './handoff-badge.js';

interface ListProps {
  view: string;
  /** The conversation that is being read. */
  open: string | undefined;
}
type Row = Conversation & { lastMessage?: string };

const POLL_MS = 3000;
const CONVERSATIONS = gql(
  `query Conversations($handedOff: Boolean, $after: String) {
  page: conversations(handedOff: $handedOff, first: 30, after: $after) {
    nodes { ...Conversation }
    pageInfo { hasNextPage endCursor }
  }
}`,
  [CONVERSATION],
);
const RECENT = gql(`query RecentConversations {
  runs(first: 100) {
    nodes {
      inputMessage agent { name }
      session { id conversationId audience externalType externalRef lastMessageAt contact { name sender } }
    }
  }
  conversations(handedOff: true, first: 100) { nodes { id handoff { operator problem { code params message } } } }
}`);

/** Conversations by their latest message. It is built from runs, as the API orders them by creation. */
function byLastMessage({ runs, conversations }: ResultOf<typeof RECENT>): Row[] {
  const rows = new Map<string, Row>();
  for (const { inputMessage, agent, session } of runs.nodes) {
    const { conversationId: id, lastMessageAt: createdAt } = session;
    if (session.audience !== 'CUSTOMER' || rows.has(id)) continue;
    const handoff = conversations.nodes.find((other) => other.id === id)?.handoff ?? null;
    rows.set(id, { ...session, id, createdAt, agent, handoff, session, lastMessage: inputMessage });
  }
  return [...rows.values()];
}

function Rows({ rows, view, open }: ListProps & { rows: Row[] }): ReactNode {
  if (rows.length === 0)
    return (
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
    );
  return rows.map((row) => (
    <Link key={row.id} to={`/inbox/${view}/${row.id}`} current={row.id === open}>
      <span className="avatar" aria-hidden="true">
        {[...customerName(row)][0]}
      </span>
      <span className="grow">
        <span className="row spread">
          <strong className="clip grow">{customerName(row)}</strong>
          <small>{formatRecent(row.session?.lastMessageAt ?? row.createdAt)}</small>
        </span>
        {row.lastMessage && <span className="clip last-message">{row.lastMessage}</span>}
        <span className="row spread">
          <small className="clip grow">
            {networkName(row.externalType)} · {row.agent.name}
          </small>
          {row.handoff && <HandoffBadge conversation={row} />}
        </span>
      </span>
    </Link>
  ));
}

export function RecentConversations(props: ListProps): ReactNode {
  return (
    <Loaded query={useQuery(RECENT, {}, { pollMs: POLL_MS })}>
      {(recent) => <Rows {...props} rows={byLastMessage(recent)} />}
    </Loaded>
  );
}

export function PagedConversations(props: ListProps): ReactNode {
  const pages = usePagedQuery(
    CONVERSATIONS,
    { handedOff: props.view === 'waiting' || undefined },
    { pollMs: POLL_MS },
  );
  return (
    <PagedList pages={pages} empty={<Rows {...props} rows={[]} />}>
      {(rows) => <Rows {...props} rows={rows} />}
    </PagedList>
  );
}
