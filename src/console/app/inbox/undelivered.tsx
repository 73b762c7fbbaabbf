import type { ReactNode } from 'react';
import { gql, mutate } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { type Connection, usePages } from '../api/use-pages.js';
import { formatTime, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Empty, Failure } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';

interface Delivery {
  id: string;
  createdAt: string;
  reason: string | null;
  reply: { text: string };
}

const FAILED = gql<{ page: Connection<Delivery> }>`query Undelivered($after: String) {
  page: failedDeliveries(after: $after) { nodes { id createdAt reason reply { text } } totalCount pageInfo { hasNextPage endCursor } }
}`;
const RETRY = gql`mutation RetryDelivery($id: ID!) { retryDelivery(delivery: $id) { id } }`;

export function Undelivered(): ReactNode {
  const pages = usePages(FAILED, {}, 10_000);
  const action = useAction();
  return (
    <>
      <Failure error={action.error} />
      <PagedTable
        pages={pages}
        empty={<Empty icon="check" title={t('No reply has failed', 'Ninguna respuesta ha fallado')} />}
        columns={[
          [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
          [t('Reply', 'Respuesta'), ({ reply }) => <p className="brief">{reply.text}</p>],
          [t('Why', 'Motivo'), ({ reason }) => reason],
          [
            '',
            ({ id }) => (
              <Button disabled={action.busy} onClick={() => action.run(() => mutate(RETRY, { id }))}>
                {t('Send again', 'Reenviar')}
              </Button>
            ),
          ],
        ]}
      />
    </>
  );
}
