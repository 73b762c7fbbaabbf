import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, usePagedQuery, useQuery } from '../api/queries.js';
import { channelKinds } from '../channels/kinds.js';
import { AgentState } from '../draft/agent-state.js';
import { AGENT_SUMMARY } from '../draft/config.js';
import { presetLabels } from '../draft/preset-labels.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { LANGUAGE, t } from '../state/language.js';
import { Link, navigate } from '../state/router.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { LanguageField, namesById, SelectField, TextField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { IconTile } from '../ui/icon.js';
import { Page } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { PagedList } from '../ui/table.js';
import { AgentPage } from './agent-page.js';

const AGENTS = gql(
  `query Agents($after: String) {
  page: agents(after: $after) {
    nodes { ...AgentSummary channels { kind state } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`,
  [AGENT_SUMMARY],
);
const TEMPLATES = gql(`query AgentTemplates { agentTemplates { id description } }`);
const CREATE = gql(`mutation CreateAgent($name: String!, $language: String, $timezone: String) {
  made: createAgent(input: { name: $name, language: $language, timezone: $timezone }) { slug }
}`);
const FROM_TEMPLATE =
  gql(`mutation FromTemplate($template: ID!, $name: String!, $language: String, $timezone: String) {
  made: createAgentFromTemplate(template: $template, name: $name, language: $language, timezone: $timezone) { slug }
}`);

type Template = ResultOf<typeof TEMPLATES>['agentTemplates'][number];

function templateLabels({ id, description }: Template): Template & { name: string } {
  const [, name = id, about = description] = presetLabels()[id] ?? [];
  return { id, name, description: about };
}

function NewAgent(): ReactNode {
  const [values, bind] = useForm({
    name: '',
    template: '',
    language: LANGUAGE.get(),
    timezone: BROWSER_ZONE,
  });
  const templates = useQuery(TEMPLATES, {}).data?.agentTemplates.map(templateLabels) ?? [];
  const create = async (): Promise<void> => {
    const { template, ...rest } = values;
    const { made } = await (template ? mutate(FROM_TEMPLATE, values) : mutate(CREATE, rest));
    navigate(`/agents/${made.slug}`);
  };
  return (
    <FormDialog title={t('New agent', 'Nuevo agente')} verb={t('Create', 'Crear')} onSubmit={create}>
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <SelectField
        label={t('Start from', 'Partir de')}
        blank={t('A blank agent', 'Un agente en blanco')}
        options={namesById(templates)}
        hint={templates.find(({ id }) => id === values.template)?.description}
        {...bind('template')}
      />
      <div className="columns">
        <LanguageField {...bind('language')} />
        <ZoneField {...bind('timezone')} />
      </div>
    </FormDialog>
  );
}

function List(): ReactNode {
  const pages = usePagedQuery(AGENTS, {});
  return (
    <Page
      title={t('Agents', 'Agentes')}
      about={t(
        'Each agent answers your customers on its own channels.',
        'Cada agente responde a tus clientes en sus propios canales.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<NewAgent />}>
          {t('New agent', 'Nuevo agente')}
        </DialogButton>
      }
    >
      <PagedList
        pages={pages}
        empty={
          <Empty icon="agent" title={t('No agents yet', 'Aún no hay agentes')}>
            <Link to="/home">{t('Start from a preset', 'Empieza con un kit')}</Link>
          </Empty>
        }
      >
        {(agents) => (
          <div className="cards">
            {agents.map((agent) => (
              <Link key={agent.id} to={`/agents/${agent.slug}`} className="card stack">
                <div className="row">
                  <IconTile name="agent" />
                  <div className="grow">
                    <h2>{agent.name}</h2>
                    <small>
                      {agent.channels
                        .filter(({ state }) => state === 'CONNECTED')
                        .map(({ kind }) => channelKinds()[kind]?.name ?? kind)
                        .join(' · ') || t('No channel connected', 'Sin canales conectados')}
                    </small>
                  </div>
                </div>
                <AgentState agent={agent} />
              </Link>
            ))}
          </div>
        )}
      </PagedList>
    </Page>
  );
}

export function AgentsPage({ route: [slug, tab = 'settings'] }: { route: string[] }): ReactNode {
  return slug ? <AgentPage key={slug} slug={slug} tab={tab} /> : <List />;
}
