import { type ReactNode, useState } from 'react';
import { gql, type ResultOf, type RowOf } from '../api/graphql.js';
import { useAllPages, useQuery } from '../api/queries.js';
import { SamplesNotice } from '../bookings/samples.js';
import { ChannelChoices, ChannelList } from '../channels/channel-list.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { Page } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import { DiarySteps } from './diary-steps.js';
import { Presets } from './presets.js';
import { SetupStep } from './setup-step.js';

const AGENTS = gql(`query SetupAgents($after: String) {
  page: agents(first: 100, after: $after) {
    nodes { id slug name status channels { state } config { schedulesEnabled language timezone } }
    pageInfo { hasNextPage endCursor }
  }
}`);
const PROGRESS = gql(`query Progress {
  samples { agent documents } documents(first: 1) { totalCount } providers { id }
}`);
type Agent = RowOf<typeof AGENTS>;
type Progress = ResultOf<typeof PROGRESS> & { agents: Agent[] };

function isAnswering({ channels }: Agent): boolean {
  return channels.some(({ state }) => state === 'CONNECTED');
}

function Setup({ agents, samples, documents, providers }: Progress): ReactNode {
  const [picked, setPicked] = useState<string>();
  const [adding, setAdding] = useState(false);
  const sample = agents.find(({ id }) => id === samples?.agent);
  const own = agents.filter((one) => one !== sample && one.status === 'ACTIVE');
  const agent = own.find(({ id }) => id === picked) ?? own.find(isAnswering) ?? own[0];
  const books = agent?.config.schedulesEnabled ?? true;
  const ownDocuments = documents.totalCount - (samples?.documents.length ?? 0);
  const answering = agent !== undefined && isAnswering(agent);
  const onInstalled = (id: string): void => {
    setPicked(id);
    setAdding(false);
  };
  const extras: [path: string, name: string, count: number][] = [
    ['/knowledge', t('Documents', 'Documentos'), ownDocuments],
    ['/providers', t('Model provider (optional)', 'Proveedor de modelos (opcional)'), providers.length],
  ];
  return (
    <>
      <SetupStep
        number={1}
        done={Boolean(agent)}
        title={t('Choose a preset for your business', 'Elige un kit para tu negocio')}
        about={
          agent
            ? t(`“${agent.name}” is ready.`, `«${agent.name}» ya está a punto.`)
            : t(
                'You get an agent that already works, and can change all of it.',
                'Recibes un agente que ya funciona, y puedes cambiarlo todo.',
              )
        }
      >
        {agent && (
          <div className="row">
            {own.length > 1 && (
              <select
                aria-label={t('Agent', 'Agente')}
                value={agent.id}
                onChange={({ target }) => setPicked(target.value)}
              >
                {own.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            )}
            <Link className="button" to={`/agents/${agent.slug}`}>
              {t('Open the agent', 'Abrir el agente')}
            </Link>
            {!adding && (
              <Button icon="plus" onClick={() => setAdding(true)}>
                {t('Install another preset', 'Instalar otro kit')}
              </Button>
            )}
          </div>
        )}
        {(!agent || adding) && <Presets onInstalled={onInstalled} />}
        {!agent && sample && (
          <Link to={`/agents/${sample.slug}`}>
            {t('Or try the sample clinic first', 'O prueba antes la clínica de ejemplo')}
          </Link>
        )}
        {!books && <SamplesNotice />}
      </SetupStep>
      {books && <DiarySteps agent={agent} />}
      <SetupStep
        number={books ? 5 : 2}
        done={answering}
        title={t('Connect a channel', 'Conecta un canal')}
        about={
          answering
            ? t('Customers can write to you now.', 'Tus clientes ya pueden escribirte.')
            : t('Choose where customers will write to you.', 'Elige por dónde te escribirán tus clientes.')
        }
      >
        {agent && (
          <>
            <ChannelList agent={agent.id} />
            <ChannelChoices agent={agent.id} />
          </>
        )}
      </SetupStep>
      <SetupStep
        number={books ? 6 : 3}
        done={ownDocuments > 0}
        title={t('Tell it about your business', 'Háblale de tu negocio')}
        about={t(
          'With your documents it can answer about your address, payments and policies.',
          'Con tus documentos puede responder sobre tu dirección, tus pagos y tus normas.',
        )}
      >
        {agent && (
          <div className="row">
            {extras.map(([path, name, count]) => (
              <Link key={path} className="button" to={path}>
                <Icon name={count > 0 ? 'check' : 'plus'} />
                {name}
              </Link>
            ))}
          </div>
        )}
      </SetupStep>
    </>
  );
}

export function HomePage(): ReactNode {
  const agents = useAllPages(AGENTS, { pollMs: 5000 });
  const query = useQuery(PROGRESS, {}, { pollMs: 5000 });
  return (
    <Page
      title={t('Get started', 'Primeros pasos')}
      about={t(
        'A few steps to an agent that answers your customers.',
        'Unos pocos pasos para que un agente atienda a tus clientes.',
      )}
    >
      <Loaded query={query}>
        {(progress) => <Loaded query={agents}>{(all) => <Setup {...progress} agents={all} />}</Loaded>}
      </Loaded>
    </Page>
  );
}
