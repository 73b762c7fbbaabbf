import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { ReactNode } from 'react';
import { END, type Finding, type FlowNode, RESTART } from '../draft/flow.js';
import { nodeName } from '../draft/node-names.js';
import { t } from '../state/language.js';
import { Icon } from '../ui/icon.js';
import { Badge } from '../ui/states.js';
import { findingText, KIND_ICONS, nodeSummary } from './labels.js';

export type CardNode = Node<{
  node: FlowNode;
  kind: string;
  tag: string | undefined;
  selected: boolean;
  /** How many of its edges are drawn only while it is selected. */
  crossEdges: number;
  findings: Finding[];
}>;

export function NodeCard({
  data: { node, kind, tag, selected, crossEdges, findings },
}: NodeProps<CardNode>): ReactNode {
  const [finding] = findings;
  const leadsTo = (target: string): boolean => node.edges?.some(({ to }) => to === target) ?? false;
  return (
    <div
      className={`flow-node ${node.type} ${selected ? 'selected' : ''} ${finding?.tone === 'bad' ? 'faulty' : ''}`}
    >
      <Handle type="target" position={Position.Top} />
      <div className="kind">
        <Icon name={KIND_ICONS[node.type]} />
        <span className="grow clip">{kind}</span>
        {crossEdges > 0 && (
          <span
            className="muted"
            title={t('More edges: click to see them', 'Más salidas: haz clic para verlas')}
          >
            ↪ {crossEdges}
          </span>
        )}
        {leadsTo(END) && <Badge>{t('Ends', 'Termina')}</Badge>}
        {leadsTo(RESTART) && <Badge>{t('Restarts', 'Reinicia')}</Badge>}
        {tag && <Badge tone="info">{tag}</Badge>}
        {finding && <Badge tone={finding.tone}>! {findings.length}</Badge>}
      </div>
      <strong className="clip">{nodeName(node)}</strong>
      <p className={`brief ${finding?.tone ?? ''}`}>{finding ? findingText(finding) : nodeSummary(node)}</p>
      <Handle type="source" position={Position.Bottom} />
    </div>
  );
}
