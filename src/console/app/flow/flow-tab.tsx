import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import {
  addNode,
  allNodes,
  connectNodes,
  type Finding,
  type Flow,
  type FlowNode,
  locateIssue,
  moveNode,
  type NodeKind,
  newNode,
  type Selection,
  withoutPositions,
} from '../draft/flow.js';
import { kindNames, nodeTitle } from '../draft/node-names.js';
import { useTools } from '../draft/tools.js';
import type { Editor } from '../draft/use-editor.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { mapByIndex } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Notice } from '../ui/states.js';
import { AdoptButton } from './adopt-button.js';
import { Canvas } from './canvas.js';
import { doubtsAbout } from './doubts.js';
import { Inspector } from './inspector.js';
import { findingText, NODE_KINDS } from './labels.js';

const CHECK = gql(`query CheckFlow($agent: ID!, $flow: JSON!) {
  checkFlow(agent: $agent, flow: $flow) { faults { path code params message } warnings { path code params message } }
}`);
const UNDO_STEPS = 100;

function useFindings(
  agent: string,
  flow: Flow | null,
): { findings: Finding[]; error: Error | null; checked: boolean } {
  const debounced = useDebounced(flow);
  const { data, error } = useQuery(CHECK, debounced && { agent, flow: debounced });
  const [findings, setFindings] = useState<Finding[]>([]);
  // An issue names its node by index, so it is located in the flow that was checked, not the latest.
  useEffect(() => {
    if (!data || !debounced) return;
    const { faults, warnings } = data.checkFlow;
    setFindings([
      ...faults.map((issue) => locateIssue(debounced, issue, 'bad')),
      ...warnings.map((issue) => locateIssue(debounced, issue, 'warn')),
    ]);
  }, [data, debounced]);
  return { findings, error, checked: Boolean(data) && debounced === flow };
}

export function FlowTab({ editor }: { editor: Editor }): ReactNode {
  const { agent, values, bind, flowLoads } = editor;
  const { flow } = values;
  const [selection, setSelection] = useState<Selection>();
  const tools = useTools(values);
  const [history, setHistory] = useState({ flowLoads, past: Array.of<Flow | null>() });
  const past = history.flowLoads === flowLoads ? history.past : [];
  const setPast = (flows: (Flow | null)[]): void => setHistory({ flowLoads, past: flows });
  const { findings: reported, error, checked } = useFindings(agent.id, flow);
  const findings = useMemo(() => [...reported, ...(flow ? doubtsAbout(flow) : [])], [reported, flow]);
  const change = (next: Flow | null): void => {
    setPast([...past.slice(-UNDO_STEPS), flow]);
    bind('flow').onChange(next);
  };
  const add = (kind: NodeKind): void => {
    const node = newNode(flow, kind);
    change(addNode(flow, node));
    setSelection({ node: node.id });
  };
  const buttons = (
    <>
      {NODE_KINDS.map((kind) => (
        <Button key={kind} icon="plus" onClick={() => add(kind)}>
          {kindNames()[kind]}
        </Button>
      ))}
      <Button
        icon="undo"
        label={t('Undo', 'Deshacer')}
        disabled={past.length === 0}
        onClick={() => {
          bind('flow').onChange(past.at(-1) ?? null);
          setPast(past.slice(0, -1));
        }}
      />
      <AdoptButton editor={editor} />
    </>
  );
  if (!flow)
    return (
      <div className="card">
        <Empty icon="fork" title={t('This agent has no flow', 'Este agente no tiene flujo')}>
          {t(
            'A flow guides a conversation step by step. Add its first node.',
            'Un flujo guía la conversación paso a paso. Añade su primer nodo.',
          )}
          <div className="row">{buttons}</div>
        </Empty>
      </div>
    );

  const nodes = allNodes(flow);
  const find = (id: string | undefined): FlowNode | undefined => nodes.find((node) => node.id === id);
  const selected = find(selection?.node);
  const [first] = findings;
  const connect = (id: string, to: string): void => {
    const from = find(id);
    if (!from) return;
    const [next, edge] = connectNodes(flow, from, to);
    change(next);
    setSelection(edge);
  };
  return (
    <>
      <div className="row flow-toolbar">
        {buttons}
        {nodes.some(({ position }) => position) && (
          <Button look="quiet" onClick={() => change(withoutPositions(flow))}>
            {t('Tidy up', 'Ordenar')}
          </Button>
        )}
        <span className="grow" />
        {first ? (
          <Button
            look="quiet"
            onClick={() => first.node && setSelection({ node: first.node, edge: first.edge })}
          >
            <Badge tone={first.tone}>
              {first.tone === 'bad' ? t('To correct', 'Por corregir') : t('Warnings', 'Avisos')}:{' '}
              {findings.filter(({ tone }) => tone === first.tone).length}
            </Badge>
          </Button>
        ) : (
          checked && <Badge tone="good">{t('No faults', 'Sin errores')}</Badge>
        )}
        <select
          aria-label={t('Go to a node', 'Ir a un nodo')}
          value={selected?.id ?? ''}
          onChange={({ target }) => setSelection({ node: target.value })}
        >
          <option value="">{t('Go to a node', 'Ir a un nodo')}</option>
          {nodes.map((node) => (
            <option key={node.id} value={node.id}>
              {nodeTitle(node)}
            </option>
          ))}
        </select>
      </div>
      <ErrorNotice error={error} />
      {mapByIndex(
        findings.filter(({ node }) => !node),
        (finding) => (
          <Notice tone={finding.tone}>{findingText(finding)}</Notice>
        ),
      )}
      <div className="flow-editor">
        <ReactFlowProvider>
          <Canvas
            flow={flow}
            findings={findings}
            selection={selection}
            onSelect={setSelection}
            onConnect={connect}
            onMove={(id, position) => change(moveNode(flow, id, position))}
          />
        </ReactFlowProvider>
        {selected && (
          <Inspector
            key={`${selected.id} ${selection?.edge}`}
            flow={flow}
            node={selected}
            index={selection?.edge}
            findings={findings}
            tools={tools}
            intents={values.intents.map(({ name }) => name)}
            onChange={change}
            onSelect={setSelection}
          />
        )}
      </div>
    </>
  );
}
