import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Excerpt } from '../ui/chat.js';
import { Empty, ErrorNotice } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';
import { problemText } from '../words/index.js';

const FAILED = gql(`query Undelivered($after: String) {
  page: failedDeliveries(after: $after) { nodes { id createdAt problem { code params message } reply { text } conversationId contact { name sender phone } } totalCount pageInfo { hasNextPage endCursor } }
}`);
const RETRY = gql(`mutation RetryDelivery($id: ID!) { retryDelivery(delivery: $id) { id } }`);
const DISMISS = gql(`mutation DismissDelivery($id: ID!) { dismissDelivery(delivery: $id) { id } }`);

export function Undelivered(): ReactNode {
  const pages = usePagedQuery(FAILED, {}, { pollMs: 10_000 });
  const action = useAction();
  return (
    <>
      <ErrorNotice error={action.error} />
      <PagedTable
        pages={pages}
        empty={<Empty icon="check" title={t('No reply has failed', 'Ninguna respuesta ha fallado')} />}
        columns={[
          [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
          [
            t('To', 'Para'),
            ({ conversationId, contact }) => (
              <Link to={`/inbox/all/${conversationId}`}>
                {contact?.name ?? contact?.phone ?? contact?.sender ?? t('Conversation', 'Conversación')}
              </Link>
            ),
          ],
          [t('Reply', 'Respuesta'), ({ reply }) => <Excerpt text={reply.text} />],
          [t('Why', 'Motivo'), ({ problem }) => problem && problemText(problem)],
          [
            '',
            ({ id }) => (
              <div className="row">
                <Button
                  disabled={action.isPending}
                  onClick={() => action.mutate(() => mutate(RETRY, { id }))}
                >
                  {t('Send again', 'Reenviar')}
                </Button>
                <Button
                  disabled={action.isPending}
                  onClick={() => action.mutate(() => mutate(DISMISS, { id }))}
                >
                  {t('Dismiss', 'Descartar')}
                </Button>
              </div>
            ),
          ],
        ]}
      />
    </>
  );
}
