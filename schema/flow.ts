import { requireRole } from '../src/core/access/caller.js';
import type { FlowCheck as FlowCheckShape } from '../src/core/agents/dry-run.js';
import { BOOKING_TEXTS } from '../src/engine/booking/texts.js';
import { toMermaid } from '../src/engine/flow/mermaid.js';
import { flowWarnings } from '../src/engine/flow/warnings.js';
import { SHOP_TEXTS } from '../src/engine/shop/texts.js';
import type { Issue as IssueShape } from '../src/sdk/problem.js';
import { AgentConfig } from './agent-config.js';
import { agentArg, builder } from './builder.js';

const Issue = builder.objectRef<IssueShape>('Issue').implement({
  description: 'Something that is wrong or doubtful in an input.',
  fields: (t) => ({
    path: t.exposeString('path', { description: 'Where it is, such as flow.nodes[2].edges[0].to.' }),
    code: t.exposeString('code', { description: 'Which problem it is, such as `unknown_node`.' }),
    params: t.expose('params', { type: 'JSON', description: 'The values that it is about, by name.' }),
    message: t.exposeString('message', { description: 'What it is.' }),
  }),
});

const WARNINGS = 'What is allowed but probably not meant, such as an unreachable node.';

const FlowCheck = builder.objectRef<FlowCheckShape>('FlowCheck').implement({
  description: 'What saving a flow would find.',
  fields: (t) => ({
    faults: t.expose('faults', { type: [Issue], description: 'What would have it refused as invalid_flow.' }),
    warnings: t.expose('warnings', { type: [Issue], description: WARNINGS }),
    mermaid: t.exposeString('mermaid', {
      nullable: true,
      description: 'A Mermaid drawing, unless it is too malformed for one.',
    }),
  }),
});

builder.objectFields(AgentConfig, (t) => ({
  flowWarnings: t.field({
    type: [Issue],
    description: WARNINGS,
    resolve: ({ flow }) => (flow ? flowWarnings(flow) : []),
  }),
  flowMermaid: t.string({
    nullable: true,
    description: 'A Mermaid drawing of the flow.',
    resolve: ({ flow }) => flow && toMermaid(flow),
  }),
}));

const NodeText = builder
  .objectRef<{ nodeType: string; name: string; es: string; en: string }>('NodeText')
  .implement({
    description: "A built-in text, which a node's `texts` can replace.",
    fields: (t) => ({
      nodeType: t.exposeString('nodeType', { description: 'The type of node that says it.' }),
      name: t.exposeString('name', { description: 'Its key in `texts`.' }),
      es: t.exposeString('es', { description: 'In Spanish.' }),
      en: t.exposeString('en', { description: 'In English.' }),
    }),
  });

builder.queryFields((t) => ({
  nodeTexts: t.field({
    type: [NodeText],
    description: 'What the booking and shop nodes say, unless a flow gives them other words.',
    resolve: (_, _args, { caller }) => {
      requireRole(caller, 'admin');
      return Object.entries({ booking: BOOKING_TEXTS, shop: SHOP_TEXTS }).flatMap(([nodeType, texts]) =>
        Object.entries(texts).map(([name, { es, en }]) => ({ nodeType, name, es, en })),
      );
    },
  }),
  checkFlow: t.field({
    type: FlowCheck,
    description: "Checks and draws any flow, against the tools of an agent's draft, and saves nothing.",
    args: { agent: t.arg(agentArg), flow: t.arg({ type: 'JSON', required: true, description: 'The flow.' }) },
    resolve: (_, { agent, flow }, { use, caller }) => use.dryRuns.checkFlow(caller, agent, { flow }),
  }),
}));
