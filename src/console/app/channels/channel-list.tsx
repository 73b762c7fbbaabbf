import type { ReactNode } from 'react';
import { gql, mutate } from '../api/client.js';
import { type Connection, usePages } from '../api/use-pages.js';
import { t } from '../state/language.js';
import { Confirm, Opener } from '../ui/dialog.js';
import { Card, Copyable } from '../ui/layout.js';
import { Badge, Loaded, Notice, type Tone } from '../ui/states.js';
import { Pager } from '../ui/table.js';
import { CloudDialog, type Connecting, TelegramDialog, WhatsAppDialog } from './connect-dialogs.js';
import { WebChatDialog, WebChatLinks } from './web-chat.js';

type State = 'CONNECTED' | 'CONNECTING' | 'PAIRING' | 'ERROR' | 'DISCONNECTED';
interface Channel {
  id: string;
  kind: string;
  name: string;
  state: State;
  reason: string | null;
  webhookUrl: string | null;
  agent: { id: string; name: string };
  pairing: { qrImage: string | null; code: string | null } | null;
}
interface Kind {
  name: string;
  about: string;
  Form(props: Connecting): ReactNode;
}

const CHANNELS = gql<{ page: Connection<Channel> }>`query Channels($agent: ID, $after: String) {
  page: channels(agent: $agent, after: $after) {
    nodes { id kind name state reason webhookUrl agent { id name } pairing { qrImage code } }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`;
const DISCONNECT = gql`mutation Disconnect($id: ID!) { disconnectChannel(channel: $id) { id } }`;

function kinds(): Record<string, Kind> {
  return {
    web: {
      name: t('Web chat', 'Chat web'),
      about: t(
        'On your site or its own page. Ready at once.',
        'En tu sitio o en su propia página. Listo al instante.',
      ),
      Form: WebChatDialog,
    },
    whatsapp: {
      name: 'WhatsApp',
      about: t('Scan a QR code with your phone.', 'Escanea un código QR con tu teléfono.'),
      Form: WhatsAppDialog,
    },
    'whatsapp-cloud': {
      name: 'WhatsApp Business',
      about: t("Through Meta's official service.", 'Con el servicio oficial de Meta.'),
      Form: CloudDialog,
    },
    telegram: {
      name: 'Telegram',
      about: t('With a bot of your own.', 'Con un bot propio.'),
      Form: TelegramDialog,
    },
  };
}

function Health({ state }: { state: State }): ReactNode {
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

function ChannelCard({
  channel: { id, kind, name, state, reason, webhookUrl, agent, pairing },
}: {
  channel: Channel;
}): ReactNode {
  const known = kinds()[kind];
  const off = state === 'DISCONNECTED';
  return (
    <Card
      title={known?.name ?? kind}
      about={kind === 'web' ? agent.name : `${name} · ${agent.name}`}
      actions={<Health state={state} />}
    >
      {reason && <Notice tone={state === 'ERROR' ? 'bad' : 'plain'}>{reason}</Notice>}
      {pairing && (
        <>
          {pairing.code ? (
            <Copyable label={t('Code to type', 'Código para escribir')} text={pairing.code} />
          ) : (
            pairing.qrImage && <img className="qr" src={pairing.qrImage} alt={t('QR code', 'Código QR')} />
          )}
          <p>
            {t(
              'On the phone, open WhatsApp › Linked devices › Link a device.',
              'En el teléfono, abre WhatsApp › Dispositivos vinculados › Vincular un dispositivo.',
            )}
          </p>
        </>
      )}
      {!off && kind === 'whatsapp-cloud' && webhookUrl && (
        <Copyable
          label={t('Webhook address, for Meta', 'Dirección de webhook, para Meta')}
          text={webhookUrl}
        />
      )}
      {!off && kind === 'web' && <WebChatLinks agent={agent.id} />}
      <div className="row last">
        {known && (off || state === 'ERROR') && (
          <Opener dialog={(close) => <known.Form agent={agent.id} onClose={close} />}>
            {t('Connect again', 'Volver a conectar')}
          </Opener>
        )}
        {!off && (
          <Confirm
            verb={t('Disconnect', 'Desconectar')}
            question={t(
              `The agent will stop answering on “${name}”.`,
              `El agente dejará de responder en «${name}».`,
            )}
            onConfirm={() => mutate(DISCONNECT, { id })}
          />
        )}
      </div>
    </Card>
  );
}

export function ChannelList({ agent, empty }: { agent?: string; empty?: ReactNode }): ReactNode {
  const pages = usePages(CHANNELS, { agent }, 2500);
  return (
    <>
      <Loaded query={pages}>
        {({ page }) =>
          page.nodes.length === 0 ? (
            empty
          ) : (
            <div className="cards">
              {page.nodes.map((channel) => (
                <ChannelCard key={channel.id} channel={channel} />
              ))}
            </div>
          )
        }
      </Loaded>
      <Pager pages={pages} />
    </>
  );
}

export function ChannelChoices({ agent }: { agent: string }): ReactNode {
  return (
    <div className="options">
      {Object.entries(kinds()).map(([kind, { name, about, Form }]) => (
        <div key={kind} className="option">
          <h3>{name}</h3>
          <p>{about}</p>
          <Opener
            label={`${t('Connect', 'Conectar')}: ${name}`}
            dialog={(close) => <Form agent={agent} onClose={close} />}
          >
            {t('Connect', 'Conectar')}
          </Opener>
        </div>
      ))}
    </div>
  );
}
