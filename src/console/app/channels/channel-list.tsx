import type { ReactNode } from 'react';
import { gql, type ResultOf, type RowOf } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { ConfirmButton, DialogButton } from '../ui/dialog.js';
import { IconTile } from '../ui/icon.js';
import { Copyable, scrollIntoView } from '../ui/layout.js';
import { Badge, ErrorNotice, Notice, type Tone } from '../ui/states.js';
import { PagedList } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { channelKinds } from './kinds.js';
import { WebChatButtons, WebChatSnippet } from './web-chat.js';

const CHANNELS = gql(`query Channels($agent: ID, $after: String) {
  page: channels(agent: $agent, after: $after) {
    nodes { id kind name state problem { code params message } webhookUrl agent { id name } pairing { qrImage code } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`);
const DISCONNECT = gql(`mutation Disconnect($id: ID!) { disconnectChannel(channel: $id) { id } }`);
const TEST = gql(
  `mutation TestChannel($id: ID!) { testChannel(channel: $id) { ok causes { code params message } } }`,
);

type Channel = RowOf<typeof CHANNELS>;
type State = Channel['state'];

function StateBadge({ state }: { state: State }): ReactNode {
  const looks: Record<State, [Tone, string]> = {
    CONNECTED: ['good', t('Connected', 'Conectado')],
    CONNECTING: ['info', t('Connecting', 'Conectando')],
    PAIRING: ['warn', t('Waiting for the phone', 'Esperando al teléfono')],
    ERROR: ['bad', t('Failing', 'Con fallos')],
    DISCONNECTED: ['plain', t('Disconnected', 'Desconectado')],
  };
  const [tone, name] = looks[state];
  return <Badge tone={tone}>{name}</Badge>;
}

function Pairing({ qrImage, code }: NonNullable<Channel['pairing']>): ReactNode {
  return (
    <div ref={scrollIntoView} className="pairing">
      {code ? (
        <Copyable label={t('Code to type', 'Código para escribir')} text={code} />
      ) : (
        qrImage && <img className="qr" src={qrImage} alt={t('QR code', 'Código QR')} />
      )}
      <ol>
        <li>
          {t(
            'On the phone, open WhatsApp › Linked devices.',
            'En el teléfono, abre WhatsApp › Dispositivos vinculados.',
          )}
        </li>
        <li>{t('Tap “Link a device”.', 'Toca «Vincular un dispositivo».')}</li>
        <li>
          {code
            ? t(
                'Choose to link with the phone number, and type this code.',
                'Elige vincular con el número de teléfono y escribe este código.',
              )
            : t('Scan this code.', 'Escanea este código.')}
        </li>
      </ol>
    </div>
  );
}

/** Asks the service whether messages can arrive. A channel can be connected while its webhook points elsewhere. */
function ChannelTest({ id }: { id: string }): ReactNode {
  const action = useAction<ResultOf<typeof TEST>>();
  const outcome = action.data?.testChannel;
  return (
    <>
      <div className="row">
        <Button busy={action.isPending} onClick={() => action.mutate(() => mutate(TEST, { id }))}>
          {t('Test the connection', 'Probar la conexión')}
        </Button>
      </div>
      <ErrorNotice error={action.error} />
      {outcome && (
        <Notice tone={!outcome.ok ? 'bad' : outcome.causes.length > 0 ? 'warn' : 'good'}>
          {outcome.causes.map(problemText).join(' ') ||
            t(
              'No fault was found. Write to it from a phone to be sure.',
              'No se encontró ningún fallo. Escríbele desde un teléfono para confirmarlo.',
            )}
        </Notice>
      )}
    </>
  );
}

function ChannelCard({ id, kind, name, state, problem, webhookUrl, agent, pairing }: Channel): ReactNode {
  const known = channelKinds()[kind];
  const off = state === 'DISCONNECTED';
  const hasWarning = state === 'CONNECTED' && problem !== null;
  const title = known?.name ?? kind;
  return (
    <section className="card stack channel">
      <div className="heading">
        <IconTile name={known?.icon ?? 'chat'} />
        <div className="grow">
          <h2>
            {title} <StateBadge state={state} />
          </h2>
          <p className="muted">{kind === 'web' || name === title ? agent.name : `${name} · ${agent.name}`}</p>
        </div>
        <div className="row">
          {!off && kind === 'web' && <WebChatButtons agent={agent.id} />}
          {known && (off || state === 'ERROR' || hasWarning) && (
            <DialogButton dialog={<known.Form agent={agent.id} />}>
              {t('Connect again', 'Volver a conectar')}
            </DialogButton>
          )}
          {!off && (
            <ConfirmButton
              verb={t('Disconnect', 'Desconectar')}
              question={t(
                `The agent will stop answering on ${title}.`,
                `El agente dejará de responder en ${title}.`,
              )}
              onConfirm={() => mutate(DISCONNECT, { id })}
            />
          )}
        </div>
      </div>
      {problem && (
        <Notice tone={state === 'ERROR' ? 'bad' : hasWarning ? 'warn' : 'plain'}>
          {problemText(problem)}
        </Notice>
      )}
      {pairing && <Pairing {...pairing} />}
      {!off && kind === 'whatsapp-cloud' && webhookUrl && (
        <Copyable
          label={t('Webhook address, for Meta', 'Dirección de webhook, para Meta')}
          text={webhookUrl}
        />
      )}
      {!off && kind === 'web' && <WebChatSnippet agent={agent.id} />}
      {state === 'CONNECTED' && (kind === 'telegram' || kind === 'whatsapp-cloud') && <ChannelTest id={id} />}
    </section>
  );
}

export function ChannelList({ agent, empty }: { agent?: string; empty?: ReactNode }): ReactNode {
  const pages = usePagedQuery(CHANNELS, { agent }, { pollMs: 2500 });
  return (
    <PagedList pages={pages} empty={empty}>
      {(channels) => (
        <div className="stack tight">
          {channels.map((channel) => (
            <ChannelCard key={channel.id} {...channel} />
          ))}
        </div>
      )}
    </PagedList>
  );
}

export function ChannelChoices({ agent }: { agent: string }): ReactNode {
  return (
    <div className="options">
      {Object.entries(channelKinds()).map(([kind, { name, about, icon, Form }]) => (
        <div key={kind} className="option">
          <h3>
            <IconTile name={icon} />
            {name}
          </h3>
          <p>{about}</p>
          <DialogButton label={`${t('Connect', 'Conectar')}: ${name}`} dialog={<Form agent={agent} />}>
            {t('Connect', 'Conectar')}
          </DialogButton>
        </div>
      ))}
    </div>
  );
}
