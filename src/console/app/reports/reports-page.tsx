import { type ReactNode, useState } from 'react';
import { requestFile } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { useAllPages, useQuery } from '../api/queries.js';
import { AGENT_NAMES } from '../draft/agent-names.js';
import { formatNumber, t } from '../state/language.js';
import { Link } from '../state/router.js';
import { DownloadButton } from '../ui/download-button.js';
import { namesById, SelectField } from '../ui/fields.js';
import type { Bound } from '../ui/form.js';
import { Page } from '../ui/layout.js';
import { PageGroup } from '../ui/page-group.js';
import { Loaded, Notice } from '../ui/states.js';
import { Table } from '../ui/table.js';
import { describe, duration, FIGURES, type Figures, money, share } from './figures.js';
import { type Days, defaultDays, instantsOf, PeriodFields } from './period.js';
import { PricesPage } from './prices-page.js';
import { SPENDING, SpendingTable } from './spending.js';

const REPORT = gql(
  `query Report($from: DateTime!, $to: DateTime!, $agent: ID) {
  report(from: $from, to: $to, agent: $agent) { ...Figures spending { ...Spent } }
}`,
  [FIGURES, SPENDING],
);
const AGENCY = gql(
  `query AgencyReport($from: DateTime!, $to: DateTime!) {
  agencyReport(from: $from, to: $to) { tenants { tenantName ...Figures } total { ...Figures } }
}`,
  [FIGURES],
);

function FigureCards({ report }: { report: Figures }): ReactNode {
  return describe(report).map(([heading, figures]) => (
    <section key={heading} className="stack tight">
      <h2>{heading}</h2>
      <dl className="figures defined">
        {figures.map(({ name, value, detail, definition }) => (
          <div key={name} className="card">
            <dt>{name}</dt>
            <dd>
              <strong>{value}</strong>
              <p>{detail}</p>
              <small>{definition}</small>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  ));
}

/** What both reports have: the dates, and the CSV file at `path`. */
function ReportFrame({
  title,
  days,
  path,
  agent,
  filter,
  children,
}: {
  title: string;
  days: Bound<Days>;
  path: string;
  agent?: string;
  filter?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const period = instantsOf(days.value);
  const query = new URLSearchParams({ ...period, ...(agent && { agent }) });
  return (
    <Page
      title={title}
      about={t(
        "What your agents did, without test chats. Days go by this device's clock.",
        'Lo que hicieron tus agentes, sin los chats de prueba. Los días siguen el reloj de este dispositivo.',
      )}
      actions={
        period && (
          <DownloadButton
            name={`${t('report', 'informe')}-${days.value.from}-${days.value.to}.csv`}
            read={() => requestFile(`${path}?${query}`)}
          >
            {t('Export CSV', 'Exportar CSV')}
          </DownloadButton>
        )
      }
    >
      <div className="filters">
        <PeriodFields {...days} />
        {filter}
      </div>
      {period ? (
        children
      ) : (
        <Notice tone="warn">
          {t(
            'Choose a first day, and a last day that is not before it.',
            'Elige un primer día, y un último día que no sea anterior.',
          )}
        </Notice>
      )}
    </Page>
  );
}

function Summary({ days }: { days: Bound<Days> }): ReactNode {
  const [agent, setAgent] = useState('');
  const period = instantsOf(days.value);
  const query = useQuery(REPORT, period && { ...period, agent: agent || undefined });
  const agents = useAllPages(AGENT_NAMES).data;
  return (
    <ReportFrame
      title={t('Reports', 'Informes')}
      days={days}
      path="/reports/export"
      agent={agent}
      filter={
        <SelectField
          label={t('Agent', 'Agente')}
          blank={t('All', 'Todos')}
          options={namesById(agents)}
          value={agent}
          onChange={setAgent}
        />
      }
    >
      {agent && (
        <p className="muted">
          {t(
            'For one agent, bookings are those of its chats, and background work is left out of the cost.',
            'Para un agente, las reservas son las de sus chats, y el costo no incluye las tareas de fondo.',
          )}
        </p>
      )}
      <Loaded query={query}>
        {({ report }) => (
          <>
            <FigureCards report={report} />
            {report.spending.some(({ currency }) => currency === null) && (
              <Notice>
                <span className="grow">
                  {t(
                    'A model has no price, so its cost is unknown.',
                    'Un modelo no tiene precio, así que su costo se desconoce.',
                  )}
                </span>
                <Link to="/reports/prices">{t('Give the prices', 'Indicar los precios')}</Link>
              </Notice>
            )}
            <SpendingTable rows={report.spending} />
          </>
        )}
      </Loaded>
    </ReportFrame>
  );
}

function Agency({ days }: { days: Bound<Days> }): ReactNode {
  const query = useQuery(AGENCY, instantsOf(days.value));
  return (
    <ReportFrame
      title={t('All your tenants', 'Todas tus organizaciones')}
      days={days}
      path="/reports/agency/export"
    >
      <Loaded query={query}>
        {({ agencyReport: { tenants, total } }) => (
          <>
            <Table
              rows={tenants}
              columns={[
                [t('Tenant', 'Organización'), (row) => <b>{row.tenantName}</b>],
                ['Chats', (row) => formatNumber(row.conversations)],
                [t('No person', 'Sin persona'), (row) => share(row.withoutPersonShare)],
                [t('First reply', '1.ª respuesta'), (row) => duration(row.firstReplySeconds)],
                [t('Bookings', 'Reservas'), (row) => formatNumber(row.bookingsMade)],
                [t('Moved', 'Cambiadas'), (row) => formatNumber(row.bookingsMoved)],
                [t('Cancelled', 'Canceladas'), (row) => formatNumber(row.bookingsCancelled)],
                [t('Missed', 'Ausencias'), (row) => formatNumber(row.bookingsMissed)],
                [t('Cost', 'Costo'), (row) => money(row.cost, row.currency)],
              ]}
            />
            <p className="muted">
              {t(
                'Below are all of them together. Costs in different currencies are not added up.',
                'Abajo están todas juntas. Los costos en monedas distintas no se suman.',
              )}
            </p>
            <FigureCards report={total} />
          </>
        )}
      </Loaded>
    </ReportFrame>
  );
}

export function ReportsPage({ route }: { route: string[] }): ReactNode {
  const [value, onChange] = useState(defaultDays);
  const days = { value, onChange };
  return (
    <PageGroup
      base="/reports"
      route={route}
      pages={{
        summary: [t('Summary', 'Resumen'), <Summary key="summary" days={days} />],
        tenants: [t('By tenant', 'Por organización'), <Agency key="tenants" days={days} />],
        prices: [t('Prices', 'Precios'), <PricesPage key="prices" />],
      }}
    />
  );
}
