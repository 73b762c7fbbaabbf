import type { ReactNode } from 'react';
import {
  ANY_ANSWER,
  blankCondition,
  connectNodes,
  END,
  type Finding,
  type Flow,
  type FlowEdge,
  type FlowNode,
  RESTART,
  RETURN,
  removeNode,
  replaceNode,
  type Selection,
} from '../draft/flow.js';
import { kindNames, nodeName, nodeTitles } from '../draft/node-names.js';
import type { Tools } from '../draft/tools.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { NumberField, SelectField, TextField, Toggle } from '../ui/fields.js';
import { bindFields } from '../ui/form.js';
import { FormIssuesContext, type ReportedIssue, useFormIssues } from '../ui/form-issues.js';
import { mapByIndex, scrollIntoView } from '../ui/layout.js';
import { Notice } from '../ui/states.js';
import { ConditionFields } from './condition-fields.js';
import { asksWithoutWaiting } from './doubts.js';
import { conditionSummary, findingText } from './labels.js';
import { NodeFields } from './node-fields.js';

interface InspectorProps {
  flow: Flow;
  node: FlowNode;
  tools: Tools;
  intents: string[];
  onChange(flow: Flow | null): void;
  onSelect(selection: Selection | undefined): void;
}

function targetsOf(flow: Flow): Record<string, string> {
  return {
    ...nodeTitles(flow),
    [RETURN]: t('Back to where it was', 'Volver a donde estaba'),
    [END]: t('End the flow', 'Terminar el flujo'),
    [RESTART]: t('Start over', 'Empezar de nuevo'),
  };
}

function EdgeForm({
  flow,
  node,
  tools,
  intents,
  onChange,
  onSelect,
  edge,
  index,
  shadowed,
}: InspectorProps & { edge: FlowEdge; index: number; shadowed: boolean }): ReactNode {
  const setEdges = (edges: FlowEdge[] | undefined): void => onChange(replaceNode(flow, { ...node, edges }));
  const bind = bindFields({
    value: edge,
    onChange: (next) => setEdges(node.edges?.with(index, next)),
    path: '',
  });
  const { condition } = edge;
  const terms = condition.operator === 'contains' ? [condition.value].flat() : [];
  const oneForEach = terms.map((value) => ({ ...edge, id: undefined, condition: { ...condition, value } }));
  const highest = Math.max(...(node.edges ?? []).map(({ priority = 0 }) => priority));
  const endings = new Map([
    [
      END,
      t(
        'The next message starts the flow again, and the variables are kept.',
        'El siguiente mensaje empieza el flujo otra vez, y las variables se conservan.',
      ),
    ],
    [
      RESTART,
      t(
        'It forgets the variables, and goes to the first node now.',
        'Olvida las variables y va ya al primer nodo.',
      ),
    ],
  ]);
  return (
    <>
      <SelectField
        label={t('Goes to', 'Va a')}
        hint={endings.get(edge.to)}
        options={targetsOf(flow)}
        {...bind('to')}
      />
      <ConditionFields
        flow={flow}
        intents={intents}
        tools={tools}
        types={[
          node.type === 'prompt' ? 'llm_decision' : 'always',
          'variable',
          'tool_result',
          'intent',
          ...(['tool', 'set_variables', 'answer'].includes(node.type) ? [] : (['timeout'] as const)),
        ]}
        {...bind('condition')}
      />
      {terms.length > 1 && (
        <Button
          icon="fork"
          onClick={() => {
            setEdges(node.edges?.toSpliced(index, 1, ...oneForEach));
            onSelect({ node: node.id });
          }}
        >
          {t('Make any one enough', 'Que baste con uno')}
        </Button>
      )}
      {shadowed && (
        <Button onClick={() => bind('priority').onChange(highest + 1)}>
          {t('Try this edge first', 'Probar antes esta salida')}
        </Button>
      )}
      <div className="columns">
        <NumberField
          signed
          label={t('Priority', 'Prioridad')}
          hint={t('Higher ones are tried first.', 'Las más altas se prueban antes.')}
          {...bind('priority')}
          onChange={(priority) => bind('priority').onChange(priority ?? undefined)}
        />
        {node.type === 'prompt' && (
          <TextField
            label={t('Name for the model', 'Nombre para el modelo')}
            placeholder={edge.to}
            {...bind('id')}
            onChange={(id) => bind('id').onChange(id || undefined)}
          />
        )}
      </div>
      <Button
        icon="trash"
        onClick={() => {
          setEdges(node.edges?.toSpliced(index, 1));
          onSelect({ node: node.id });
        }}
      >
        {t('Delete this edge', 'Eliminar esta salida')}
      </Button>
    </>
  );
}

function NodeForm({ flow, node, tools, intents, onChange, onSelect }: InspectorProps): ReactNode {
  const change = (next: FlowNode): void => onChange(replaceNode(flow, next));
  const bind = bindFields({ value: node, onChange: change, path: '' });
  const { id, edges = [], global_condition: global } = node;
  const targets = targetsOf(flow);
  return (
    <>
      <TextField
        label={t('Title', 'Título')}
        placeholder={nodeName(node)}
        {...bind('name')}
        onChange={(name) => bind('name').onChange(name || undefined)}
      />
      <NodeFields value={node} onChange={change} tools={tools} />
      <fieldset className="stack tight">
        <legend>{t('Where it goes next', 'Adónde sigue')}</legend>
        {mapByIndex(edges, ({ to, condition }, edge) => (
          <button type="button" className="item exit" onClick={() => onSelect({ node: id, edge })}>
            <span className="grow">
              <strong>→ {targets[to] ?? to}</strong>
              <small className="clip">{conditionSummary(condition)}</small>
            </span>
          </button>
        ))}
        <SelectField<string>
          label={t('Connect to', 'Conectar con')}
          blank="…"
          options={targets}
          value=""
          onChange={(to) => {
            const [next, edge] = connectNodes(flow, node, to);
            onChange(next);
            onSelect(edge);
          }}
        />
        {asksWithoutWaiting(node) && (
          <Button
            onClick={() =>
              bind('edges').onChange(
                edges.map((edge) =>
                  edge.condition.type === 'always' ? { ...edge, condition: ANY_ANSWER } : edge,
                ),
              )
            }
          >
            {t('Wait for the answer', 'Esperar la respuesta')}
          </Button>
        )}
      </fieldset>
      <Toggle
        label={t('Pass over the rules while here', 'Ignorar las reglas mientras esté aquí')}
        {...bind('skip_rules')}
      />
      {id !== flow.entry_node_id && (
        <Toggle
          label={t('Can be reached from anywhere', 'Se puede llegar desde cualquier punto')}
          value={Boolean(global)}
          onChange={(on) => bind('global_condition').onChange(on ? blankCondition('variable') : undefined)}
        />
      )}
      {global && (
        <ConditionFields
          flow={flow}
          intents={intents}
          tools={tools}
          types={['variable', 'llm_decision', 'tool_result', 'intent']}
          path="global_condition"
          value={global}
          onChange={bind('global_condition').onChange}
        />
      )}
      <div className="row">
        {id !== flow.entry_node_id && !global && (
          <Button onClick={() => onChange({ ...flow, entry_node_id: id })}>
            {t('Start here', 'Empezar aquí')}
          </Button>
        )}
        <Button
          icon="trash"
          onClick={() => {
            onChange(removeNode(flow, id));
            onSelect(undefined);
          }}
        >
          {t('Delete node', 'Eliminar nodo')}
        </Button>
      </div>
    </>
  );
}

/** The panel beside the canvas that edits the selected node, or its edge at `index`. */
export function Inspector({
  index,
  findings,
  ...props
}: InspectorProps & { index: number | undefined; findings: Finding[] }): ReactNode {
  const { node, onSelect } = props;
  const edge = index === undefined ? undefined : node.edges?.[index];
  const title = edge ? t('Edge', 'Salida') : kindNames()[node.type];
  const own = findings.filter((finding) => finding.node === node.id && (!edge || finding.edge === index));
  const asIssue = ({ field, problem }: Finding): ReportedIssue => ({ ...problem, path: field });
  const faults = own.filter((finding) => finding.tone === 'bad' && finding.edge === index);
  const form = useFormIssues(faults.map(asIssue));
  return (
    <aside ref={scrollIntoView} className="inspector" aria-label={title}>
      <div className="stack">
        <div className="row">
          {edge && (
            <Button
              icon="left"
              label={t('Back to the node', 'Volver al nodo')}
              onClick={() => onSelect({ node: node.id })}
            />
          )}
          <h2 className="grow">
            {title}
            <small>{nodeName(node)}</small>
          </h2>
          <Button icon="close" label={t('Close', 'Cerrar')} onClick={() => onSelect(undefined)} />
        </div>
        <FormIssuesContext value={form}>
          {edge && index !== undefined ? (
            <EdgeForm
              {...props}
              edge={edge}
              index={index}
              shadowed={own.some(({ problem }) => problem.code === 'edge_shadowed')}
            />
          ) : (
            <NodeForm {...props} />
          )}
        </FormIssuesContext>
        <div className="findings stack tight">
          {mapByIndex(
            own.filter((finding) => !(faults.includes(finding) && form.locate(asIssue(finding)))),
            (finding) => (
              <Notice tone={finding.tone}>{findingText(finding)}</Notice>
            ),
          )}
        </div>
      </div>
    </aside>
  );
}
