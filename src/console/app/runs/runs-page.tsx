import type { ReactNode } from 'react';
import { gql, type RowOf } from '../api/graphql.js';
import { useAllPages, usePagedQuery, useQuery } from '../api/queries.js';
import { AGENT_NAMES } from '../draft/agent-names.js';
import { silenceText } from '../draft/silence.js';
import { addDays, startOfDay, today } from '../state/dates.js';
import { formatNumber, formatRecent, formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Link } from '../state/router.js';
import { Bubble, Excerpt } from '../ui/chat.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { namesById, SelectField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Page } from '../ui/layout.js';
import { Badge, Empty, Loaded, Notice } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { PastTrace, PathBadge, pathNames, TRACE } from './trace.js';
import { Usage } from './usage.js';

const RUNS =
  gql(`query Runs($agent: ID, $path: RunPath, $status: RunStatus, $from: DateTime, $tests: Boolean, $after: String) {
  page: runs(agent: $agent, path: $path, status: $status, from: $from, tests: $tests, after: $after) {
    nodes { id createdAt inputMessage silentMinutes outputMessage path status tokens { input output } agent { name } }
    pageInfo { hasNextPage endCursor }
  }
}`);
type Run = RowOf<typeof RUNS>;
const DETAIL = gql(
  `query RunDetail($id: ID!) {
  run(run: $id) {
    agentId version durationMs problem { code params message } session { conversationId audience }
    ...Trace
  }
}`,
  [TRACE],
);

function outcomeNames(): Record<Run['status'], string> {
  return {
    SUCCESS: t('Went well', 'Correcto'),
    ERROR: t('Failed', 'Falló'),
    TIMEOUT: t('Took too long', 'Tardó demasiado'),
    MAX_STEPS: t('Too many steps', 'Demasiados pasos'),
  };
}

function inputOf({ inputMessage, silentMinutes }: Run): string {
  return silentMinutes ? `(${silenceText(silentMinutes)})` : inputMessage;
}

function RunDialog(shown: Run): ReactNode {
  const { id, agent, createdAt, outputMessage } = shown;
  return (
    <Dialog title={`${agent.name} · ${formatTime(createdAt)}`}>
      <Bubble side="start" text={inputOf(shown)} />
      <Bubble side="end" markdown text={outputMessage ?? ''} />
      <Loaded query={useQuery(DETAIL, { id })}>
        {({ run }) =>
          run && (
            <>
              {run.problem && <Notice tone="warn">{problemText(run.problem)}</Notice>}
              <PastTrace run={run} />
              <small>
                {t('Version', 'Versión')} {run.version} · {formatNumber(run.durationMs)} ms
              </small>
              {run.session.audience === 'CUSTOMER' && (
                <Link to={`/inbox/all/${run.session.conversationId}`}>
                  {t('Open the conversation', 'Abrir la conversación')}
                </Link>
              )}
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}

type Filters = {
  agent: string;
  path: Run['path'] | '';
  status: Run['status'] | '';
  days: string;
  chats: string;
};

export function RunsPage(): ReactNode {
  const [values, bind] = useForm<Filters>({
    agent: '',
    path: '',
    status: '',
    days: '30',
    chats: 'customers',
  });
  const agent = values.agent || undefined;
  const length = Number(values.days);
  const tests = values.chats === 'tests';
  const pages = usePagedQuery(RUNS, {
    tests,
    agent,
    path: values.path || undefined,
    status: values.status || undefined,
    from: startOfDay(addDays(today(), 1 - length)),
  });
  const agents = useAllPages(AGENT_NAMES).data;
  const all = t('All', 'Todos');
  return (
    <Page
      title={t('Runs', 'Ejecuciones')}
      about={t(
        'Each message that your agents answered, and what it cost.',
        'Cada mensaje que atendieron tus agentes y lo que costó.',
      )}
      actions={
        <>
          <SelectField
            label={t('Agent', 'Agente')}
            blank={all}
            options={namesById(agents)}
            {...bind('agent')}
          />
          <SelectField
            label="Chats"
            options={{ customers: t('Real', 'Reales'), tests: t('Tests', 'De prueba') }}
            {...bind('chats')}
          />
          <SelectField
            label={t('Period', 'Periodo')}
            options={Object.fromEntries([7, 30, 90].map((days) => [days, t(`${days} days`, `${days} días`)]))}
            {...bind('days')}
          />
        </>
      }
    >
      {isAdmin() && <Usage agent={agent} length={length} tests={tests} />}
      <div className="filters">
        <SelectField
          label={t('Answered by', 'Respondió')}
          blank={all}
          options={pathNames()}
          {...bind('path')}
        />
        <SelectField
          label={t('Outcome', 'Resultado')}
          blank={all}
          options={outcomeNames()}
          {...bind('status')}
        />
      </div>
      <PagedTable
        pages={pages}
        empty={<Empty icon="chart" title={t('Nothing in this period', 'Nada en este periodo')} />}
        columns={[
          [
            t('When', 'Cuándo'),
            (run) => withNote(<span className="clip">{formatRecent(run.createdAt)}</span>, run.agent.name),
          ],
          [t('Message', 'Mensaje'), (run) => <p className="brief">{inputOf(run)}</p>],
          [t('Reply', 'Respuesta'), (run) => <Excerpt text={run.outputMessage} />],
          [
            t('Answered by', 'Respondió'),
            ({ path, status }) => (
              <>
                <PathBadge path={path} />{' '}
                {status !== 'SUCCESS' && <Badge tone="bad">{outcomeNames()[status]}</Badge>}
              </>
            ),
          ],
          ['Tokens', ({ tokens }) => formatNumber(tokens.input + tokens.output)],
          [
            '',
            (run) => (
              <DialogButton icon="right" label={t('Details', 'Detalles')} dialog={<RunDialog {...run} />} />
            ),
          ],
        ]}
      />
    </Page>
  );
}
