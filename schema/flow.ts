import type { FlowCheck as FlowCheckShape } from '../src/core/agents/dry-run.js';
import { toMermaid } from '../src/engine/flow/mermaid.js';
import { flowWarnings } from '../src/engine/flow/warnings.js';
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

builder.queryFields((t) => ({
  checkFlow: t.field({
    type: FlowCheck,
    description: "Checks and draws any flow, against the tools of an agent's draft, and saves nothing.",
    args: { agent: t.arg(agentArg), flow: t.arg({ type: 'JSON', required: true, description: 'The flow.' }) },
    resolve: (_, { agent, flow }, { use, caller }) => use.dryRuns.checkFlow(caller, agent, { flow }),
  }),
}));
