import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { ChannelChoices, ChannelList } from '../channels/channel-list.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Icon } from '../ui/icon.js';
import { Page } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import { Presets } from './presets.js';

const PROGRESS = gql(`query Progress {
  agents(first: 100) { nodes { id slug name channels { state } } }
  resources(first: 1) { totalCount } documents(first: 1) { totalCount } providers { id }
}`);
type Progress = ResultOf<typeof PROGRESS>;

function SetupStep({
  number,
  done,
  title,
  about,
  children,
}: {
  number: number;
  done: boolean;
  title: string;
  about: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <section className={`card step ${done ? 'done' : ''}`}>
      <span className="icon-tile">{done ? <Icon name="check" /> : number}</span>
      <div className="grow stack">
        <div>
          <h2>{title}</h2>
          <p className="muted">{about}</p>
        </div>
        {children}
      </div>
    </section>
  );
}

function isAnswering({ channels }: Progress['agents']['nodes'][number]): boolean {
  return channels.some(({ state }) => state === 'CONNECTED');
}

function Setup({ agents, resources, documents, providers }: Progress): ReactNode {
  const [picked, setPicked] = useState<string>();
  const [adding, setAdding] = useState(false);
  const agent =
    agents.nodes.find(({ id }) => id === picked) ?? agents.nodes.find(isAnswering) ?? agents.nodes[0];
  const answering = agent !== undefined && isAnswering(agent);
  const onInstalled = (id: string): void => {
    setPicked(id);
    setAdding(false);
  };
  const extras: [path: string, name: string, count: number][] = [
    ['/bookings/hours', t('Opening hours', 'Horarios'), resources.totalCount],
    ['/knowledge', t('Documents', 'Documentos'), documents.totalCount],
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
            {agents.nodes.length > 1 && (
              <select
                aria-label={t('Agent', 'Agente')}
                value={agent.id}
                onChange={({ target }) => setPicked(target.value)}
              >
                {agents.nodes.map(({ id, name }) => (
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
      </SetupStep>
      <SetupStep
        number={2}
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
        number={3}
        done={resources.totalCount > 0 && documents.totalCount > 0}
        title={t('Tell it about your business', 'Háblale de tu negocio')}
        about={t(
          'With your hours it can book, and with your documents it can answer.',
          'Con tus horarios puede reservar, y con tus documentos puede responder.',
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
  const query = useQuery(PROGRESS, {}, { pollMs: 5000 });
  return (
    <Page
      title={t('Get started', 'Primeros pasos')}
      about={t(
        'Three steps to an agent that answers your customers.',
        'Tres pasos para que un agente atienda a tus clientes.',
      )}
    >
      <Loaded query={query}>{(progress) => <Setup {...progress} />}</Loaded>
    </Page>
  );
}
