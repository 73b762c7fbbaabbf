import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { Badge } from '../ui/states.js';
import { type Conversation, staffName } from './conversation.js';

/** Says who has a conversation: the agent, a person, or nobody yet. */
export function HandoffBadge({ conversation: { handoff } }: { conversation: Conversation }): ReactNode {
  if (!handoff) return <Badge>{t('With the agent', 'Con el agente')}</Badge>;
  return handoff.operator ? (
    <Badge tone="info">
      {t('With', 'Con')} {staffName(handoff.operator)}
    </Badge>
  ) : (
    <Badge tone="warn">{t('Needs a person', 'Necesita a alguien')}</Badge>
  );
}
