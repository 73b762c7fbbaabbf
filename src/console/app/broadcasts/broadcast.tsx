import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';
import { Badge } from '../ui/states.js';

export const BROADCAST = gql(`fragment WholeBroadcast on Broadcast {
  id name tags text buttons status startsAt endedAt agent { id name } files { id name }
  template { name language parameters } hold { code params message }
  named: textFor(name: "Ana García") nameless: textFor
}`);
export type Broadcast = ResultOf<typeof BROADCAST>;

export function StatusBadge({ status, hold }: Pick<Broadcast, 'status'> & { hold: unknown }): ReactNode {
  return {
    DRAFT: <Badge>{t('Draft', 'Borrador')}</Badge>,
    SCHEDULED: <Badge tone="info">{t('Scheduled', 'Programada')}</Badge>,
    SENDING: <Badge tone="info">{hold ? t('Waiting', 'En espera') : t('Sending', 'Enviando')}</Badge>,
    PAUSED: <Badge tone="warn">{t('Paused', 'En pausa')}</Badge>,
    DONE: <Badge tone="good">{t('Finished', 'Terminada')}</Badge>,
    CANCELLED: <Badge>{t('Cancelled', 'Cancelada')}</Badge>,
  }[status];
}
