import { type ReactNode, useEffect, useReducer } from 'react';
import { t } from '../state/language.js';
import { Badge } from '../ui/states.js';
import { type Conversation, staffName } from './conversation.js';

function Waited({ since }: { since: string }): ReactNode {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 20_000);
    return () => clearInterval(timer);
  }, []);
  const minutes = Math.floor((Date.now() - Date.parse(since)) / 60_000);
  if (minutes < 60) return minutes < 1 ? '<1 min' : `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}

/** Says where a conversation stands: waiting, closed, with a person or with the agent. */
export function HandoffBadge({ conversation }: { conversation: Conversation }): ReactNode {
  const { handoff, waitingSince, closed } = conversation;
  if (waitingSince)
    return (
      <Badge tone="warn">
        {t('Needs a person', 'Espera')} · <Waited since={waitingSince} />
      </Badge>
    );
  if (closed) return <Badge tone="good">{t('Closed', 'Cerrada')}</Badge>;
  if (!handoff?.operator) return <Badge>{t('With the agent', 'Con el agente')}</Badge>;
  return (
    <Badge tone="info">
      {t('With', 'Con')} {staffName(handoff.operator)}
    </Badge>
  );
}
