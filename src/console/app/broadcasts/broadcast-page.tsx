import type { ReactNode } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { filledTemplate, useTemplates } from '../channels/templates.js';
import { formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Link, navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Bubble } from '../ui/chat.js';
import { ConfirmButton, DeleteButton, DialogButton } from '../ui/dialog.js';
import { Card, Chips, Page } from '../ui/layout.js';
import { ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { Audience, START, StartDialog, TestCard } from './before-sending.js';
import { BROADCAST, type Broadcast, StatusBadge } from './broadcast.js';
import { BroadcastDialog } from './broadcast-dialog.js';
import { Results } from './results.js';

const ONE = gql(`query OneBroadcast($id: ID!) { broadcast(broadcast: $id) { ...WholeBroadcast } }`, [
  BROADCAST,
]);
const PAUSE = gql(`mutation PauseBroadcast($id: ID!) { pauseBroadcast(broadcast: $id) { id } }`);
const CANCEL = gql(`mutation CancelBroadcast($id: ID!) { cancelBroadcast(broadcast: $id) { id } }`);
const DELETE = gql(`mutation DeleteBroadcast($id: ID!) { deleteBroadcast(broadcast: $id) }`);

function MessageCard({ broadcast }: { broadcast: Broadcast }): ReactNode {
  const { agent, named, nameless, buttons, files, template } = broadcast;
  const approved = useTemplates(template && agent.id).find(
    ({ name, language }) => name === template?.name && language === template.language,
  );
  return (
    <Card
      title={t('Message', 'Mensaje')}
      about={t(`From ${agent.name}, which gets the answers.`, `De ${agent.name}, que recibe las respuestas.`)}
    >
      <Chips items={files.map(({ name }) => name)} />
      {named && <Bubble side="start" markdown text={named} buttons={buttons} />}
      {named !== nameless && (
        <Bubble
          side="start"
          markdown
          text={nameless}
          note={t('For someone with no name', 'Para alguien sin nombre')}
        />
      )}
      {template && (
        <Bubble
          side="start"
          text={approved ? filledTemplate(approved, template.parameters) : template.parameters.join(' · ')}
          buttons={approved?.buttons}
          note={`${t('WhatsApp template', 'Plantilla de WhatsApp')}: ${template.name}`}
        />
      )}
    </Card>
  );
}

function Details({ broadcast }: { broadcast: Broadcast }): ReactNode {
  const { id, name, status, hold, startsAt, endedAt, tags } = broadcast;
  const action = useAction();
  const unstarted = status === 'DRAFT' || status === 'SCHEDULED';
  const underWay = status !== 'DRAFT' && !endedAt;
  const remove = async (): Promise<void> => {
    await request(DELETE, { id });
    navigate('/broadcasts');
  };
  const actions = (
    <>
      {underWay ? (
        <ConfirmButton
          verb={t('Cancel broadcast', 'Cancelar difusión')}
          question={t(
            'Those who have not had it yet never will. To go on later, pause it instead.',
            'Quienes aún no la han recibido ya no la recibirán. Para seguir más tarde, mejor páusala.',
          )}
          onConfirm={() => mutate(CANCEL, { id })}
        />
      ) : (
        <DeleteButton
          question={t(
            `Delete “${name}” and its results? Messages that were sent stay in their conversations.`,
            `¿Eliminar «${name}» y sus resultados? Los mensajes enviados quedan en sus conversaciones.`,
          )}
          onConfirm={remove}
        />
      )}
      <DialogButton
        icon={status === 'DRAFT' ? 'edit' : 'copy'}
        dialog={<BroadcastDialog broadcast={broadcast} copy={status !== 'DRAFT'} />}
      >
        {status === 'DRAFT' ? t('Edit', 'Editar') : t('Duplicate', 'Duplicar')}
      </DialogButton>
      {(status === 'SENDING' || status === 'SCHEDULED') && (
        <Button busy={action.isPending} onClick={() => action.mutate(() => mutate(PAUSE, { id }))}>
          {status === 'SENDING' ? t('Pause', 'Pausar') : t('Unschedule', 'Desprogramar')}
        </Button>
      )}
      {status === 'PAUSED' && (
        <Button
          look="primary"
          busy={action.isPending}
          onClick={() => action.mutate(() => mutate(START, { id }))}
        >
          {t('Resume', 'Reanudar')}
        </Button>
      )}
      {unstarted && (
        <DialogButton look="primary" icon="send" dialog={<StartDialog broadcast={broadcast} />}>
          {status === 'DRAFT' ? t('Send…', 'Enviar…') : t('Change time', 'Cambiar hora')}
        </DialogButton>
      )}
    </>
  );
  return (
    <Page
      title={name}
      about={<Link to="/broadcasts">{t('All broadcasts', 'Todas las difusiones')}</Link>}
      actions={isAdmin() && actions}
    >
      <div className="row">
        <StatusBadge status={status} hold={hold} />
        <span className="muted">
          {[startsAt, endedAt].flatMap((time) => (time ? formatTime(time) : [])).join(' – ')}
        </span>
        <Chips items={tags} />
      </div>
      <ErrorNotice error={action.error} />
      {hold && <Notice tone={status === 'PAUSED' ? 'bad' : 'info'}>{problemText(hold)}</Notice>}
      {/* A new status reads the figures anew, so that they never lag behind "Finished". */}
      {!unstarted && <Results key={status} broadcast={broadcast} />}
      <MessageCard broadcast={broadcast} />
      {unstarted && (
        <Card title={t('Who gets it', 'Quién la recibe')}>
          <Audience id={id} />
        </Card>
      )}
      {unstarted && isAdmin() && <TestCard id={id} />}
    </Page>
  );
}

export function BroadcastPage({ id }: { id: string }): ReactNode {
  const query = useQuery(ONE, { id }, { pollMs: 3000 });
  if (query.data?.broadcast) return <Details broadcast={query.data.broadcast} />;
  return (
    <Page
      title={t('Broadcast', 'Difusión')}
      about={<Link to="/broadcasts">{t('All broadcasts', 'Todas las difusiones')}</Link>}
    >
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
