import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { type Action, mutate, thenRest, useAction, usePagedQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Excerpt } from '../ui/chat.js';
import { Empty, ErrorNotice } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { CHAT_NAME, customerName } from './conversation.js';

const FAILED = gql(
  `query Undelivered($after: String) {
  page: failedDeliveries(after: $after) {
    nodes { id createdAt problem { code params message } reply { text } conversation { ...ChatName } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`,
  [CHAT_NAME],
);
const RETRY = gql(`mutation RetryDelivery($id: ID!) { retryDelivery(delivery: $id) { id } }`);
const DISMISS = gql(`mutation DismissDelivery($id: ID!) { dismissDelivery(delivery: $id) { id } }`);

/** What can be done about a failed message. The rows of a list share one action, and so rest together. */
export function FailureButtons({ id, shared }: { id: string; shared?: Action }): ReactNode {
  const own = useAction();
  const action = shared ?? own;
  return (
    <div className="row">
      <Button
        disabled={action.isPending}
        onClick={() => action.mutate(() => thenRest(mutate(RETRY, { id })))}
      >
        {t('Send again', 'Reenviar')}
      </Button>
      <Button
        disabled={action.isPending}
        onClick={() => action.mutate(() => thenRest(mutate(DISMISS, { id })))}
      >
        {t('Dismiss', 'Descartar')}
      </Button>
      <ErrorNotice error={own.error} />
    </div>
  );
}

export function Undelivered(): ReactNode {
  const pages = usePagedQuery(FAILED, {}, { pollMs: 10_000 });
  const action = useAction();
  return (
    <>
      <ErrorNotice error={action.error} />
      <PagedTable
        pages={pages}
        empty={
          <Empty icon="check" title={t('No reply has failed', 'Ninguna respuesta ha fallado')}>
            {t(
              'One that is still being tried is marked in its conversation.',
              'Las que aún se están intentando enviar se marcan en su conversación.',
            )}
          </Empty>
        }
        columns={[
          [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
          [
            t('To', 'Para'),
            ({ conversation }) =>
              conversation && <Link to={`/inbox/all/${conversation.id}`}>{customerName(conversation)}</Link>,
          ],
          [t('Reply', 'Respuesta'), ({ reply }) => <Excerpt text={reply.text} />],
          [t('Why', 'Motivo'), ({ problem }) => problem && problemText(problem)],
          ['', ({ id }) => <FailureButtons id={id} shared={action} />],
        ]}
      />
    </>
  );
}
