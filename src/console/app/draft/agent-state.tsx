import type { ReactNode } from 'react';
import { t } from '../state/language.js';
import { Badge } from '../ui/states.js';
import { type AgentSummary, statusNames } from './config.js';

export function AgentState({ agent }: { agent: AgentSummary }): ReactNode {
  return (
    <span className="row">
      <Badge tone={agent.status === 'ACTIVE' ? 'good' : 'plain'}>{statusNames()[agent.status]}</Badge>
      <Badge>
        {t(`Version ${agent.publishedVersion} is published`, `Versión ${agent.publishedVersion} publicada`)}
      </Badge>
      {agent.currentVersion !== agent.publishedVersion && (
        <Badge tone="warn">{t('Unpublished changes', 'Cambios sin publicar')}</Badge>
      )}
      {agent.sharedPromptChanged && (
        <Badge tone="warn">{t('Old shared instructions', 'Instrucciones compartidas antiguas')}</Badge>
      )}
    </span>
  );
}
