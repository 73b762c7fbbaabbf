import { type ReactNode, useState } from 'react';
import { useAllPages } from '../api/queries.js';
import { AGENT_NAMES, firstActive } from '../draft/agent-names.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { namesById, SelectField } from '../ui/fields.js';
import { Card, Page } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { ChannelChoices, ChannelList } from './channel-list.js';

export function ChannelsPage(): ReactNode {
  const agents = useAllPages(AGENT_NAMES).data;
  const [picked, setPicked] = useState<string>();
  const agent = picked ?? firstActive(agents?.toReversed());
  return (
    <Page
      title={t('Channels', 'Canales')}
      about={t('Where your customers write to you.', 'Por dónde te escriben tus clientes.')}
    >
      <ChannelList
        empty={
          <Empty icon="chat" title={t('No channels yet', 'Aún no hay canales')}>
            {agents?.length === 0 && (
              <Link to="/home">{t('First create an agent', 'Primero crea un agente')}</Link>
            )}
          </Empty>
        }
      />
      {agent && (
        <Card
          title={t('Connect a channel', 'Conectar un canal')}
          actions={
            <SelectField
              label={t('For the agent', 'Para el agente')}
              options={namesById(agents)}
              value={agent}
              onChange={setPicked}
            />
          }
        >
          <ChannelChoices agent={agent} />
        </Card>
      )}
    </Page>
  );
}
