import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { usePagedQuery, useQuery } from '../api/queries.js';
import { CONTACT_CARD, contactLine, contactName } from '../contacts/contact.js';
import { formatNumber, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { useDebounced } from '../state/use-debounced.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { Badge, Loaded } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { problemText } from '../words/index.js';
import type { Broadcast } from './broadcast.js';

const RESULTS = gql(`query BroadcastResults($id: ID!) {
  broadcast(broadcast: $id) {
    results {
      recipients PENDING: pending SENT: sent DELIVERED: delivered READ: read ANSWERED: answered OPTED_OUT: optedOut
      FAILED: failed SKIPPED: skipped
    }
  }
}`);
const RECIPIENTS = gql(
  `query BroadcastRecipients($id: ID!, $outcome: BroadcastOutcome, $search: String, $after: String) {
  page: broadcastRecipients(broadcast: $id, outcome: $outcome, search: $search, after: $after) {
    nodes { id status answered optedOut conversationId problem { code params message } contact { ...ContactCard } }
    pageInfo { hasNextPage endCursor }
  }
}`,
  [CONTACT_CARD],
);

const OUTCOMES = [
  'SENT',
  'DELIVERED',
  'READ',
  'ANSWERED',
  'OPTED_OUT',
  'PENDING',
  'FAILED',
  'SKIPPED',
] as const;
type Outcome = (typeof OUTCOMES)[number];

const outcomeNames = (): Record<Outcome, string> => ({
  SENT: t('Sent', 'Enviado'),
  DELIVERED: t('Delivered', 'Entregado'),
  READ: t('Read', 'Leído'),
  ANSWERED: t('Answered', 'Respondió'),
  OPTED_OUT: t('Opted out', 'Se dio de baja'),
  PENDING: t('To be sent', 'Por enviar'),
  FAILED: t('Failed', 'Falló'),
  SKIPPED: t('Left out', 'Omitido'),
});

/** A broadcast's figures, and what became of each recipient. */
export function Results({ broadcast: { id, status } }: { broadcast: Broadcast }): ReactNode {
  // The figures read every recipient's row.
  const polling = { pollMs: status === 'SENDING' ? 5000 : 15_000 };
  const results = useQuery(RESULTS, { id }, polling);
  const [filter, bind] = useForm<{ outcome: Outcome | ''; search: string }>({ outcome: '', search: '' });
  const { outcome, search } = useDebounced(filter);
  const pages = usePagedQuery(RECIPIENTS, { id, outcome: outcome || null, search }, polling);
  const names = outcomeNames();
  return (
    <>
      <Loaded query={results}>
        {({ broadcast }) => (
          <dl className="figures">
            {OUTCOMES.map((key) => (
              <div key={key} className="card">
                <dt>{names[key]}</dt>
                <dd>
                  <strong>{formatNumber(broadcast?.results[key] ?? 0)}</strong>
                </dd>
              </div>
            ))}
          </dl>
        )}
      </Loaded>
      <Card
        title={`${t('Recipients', 'Destinatarios')} (${formatNumber(results.data?.broadcast?.results.recipients ?? 0)})`}
        about={t(
          'Only WhatsApp tells whether a message was delivered or read.',
          'Solo WhatsApp informa de si un mensaje se entregó o se leyó.',
        )}
      >
        <div className="filters">
          <TextField type="search" label={t('Name or phone', 'Nombre o teléfono')} {...bind('search')} />
          <SelectField
            label={t('Show', 'Mostrar')}
            blank={t('All', 'Todos')}
            options={names}
            {...bind('outcome')}
          />
        </div>
        <PagedTable
          pages={pages}
          empty={<p className="muted">{t('Nobody.', 'Nadie.')}</p>}
          columns={[
            [
              t('Contact', 'Contacto'),
              ({ contact }) =>
                withNote(
                  <Link to={`/contacts/${contact.id}`}>{contactName(contact)}</Link>,
                  contactLine(contact),
                ),
            ],
            [
              t('Status', 'Estado'),
              (row) =>
                withNote(
                  <div className="row">
                    <Badge tone={row.status === 'FAILED' ? 'bad' : 'plain'}>{names[row.status]}</Badge>
                    {row.answered && <Badge tone="good">{names.ANSWERED}</Badge>}
                    {row.optedOut && <Badge tone="warn">{names.OPTED_OUT}</Badge>}
                  </div>,
                  row.problem && problemText(row.problem),
                ),
            ],
            [
              '',
              ({ conversationId }) =>
                conversationId && <Link to={`/inbox/all/${conversationId}`}>{t('Open', 'Abrir')}</Link>,
            ],
          ]}
        />
      </Card>
    </>
  );
}
