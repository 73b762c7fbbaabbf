import { z } from 'zod';
import { agentInput, agentPatch, publishInput } from '../../../core/agents/agent-input.js';
import { type DryRun, dryRunInput } from '../../../core/agents/dry-run.js';
import { agentJson, agentSummaryJson, versionJson, versionSummaryJson } from '../../../core/agents/json.js';
import { runJson, stepsJson } from '../../../core/conversations/json.js';
import { flowShape } from '../../../engine/flow/shape.js';
import { RUN_PATHS, RUN_STATUSES } from '../../../engine/turn-types.js';
import { templateInput, templateJson } from '../../../features/presets/index.js';
import { joinReplies } from '../../../sdk/message.js';
import { runInput } from '../../../turns/api-turns.js';
import { answerJson } from '../../rest/shapes.js';
import { AGENT_GUIDE, FLOW_GUIDE } from '../guide.js';
import { action, moment, pageJson, paging, type Tool } from '../tool.js';

const agentId = z.string().describe("The agent's id or slug.");
const input = z.string().describe('What the customer writes.');
const versionId = z
  .union([z.int(), z.string().regex(/^\d{1,9}$/)], 'must be a version number, such as 3')
  .transform(Number)
  .describe("A version's number.");
const flow = flowShape.nullable().optional().describe(FLOW_GUIDE);
const { message: _, ...runOptions } = runInput.shape;

const ALIASES = { agent_id: 'agentId', agent: 'agentId', id: 'agentId' };

function dryRunJson({
  version,
  path,
  replies,
  reason,
  node,
  rules,
  steps,
  reading,
  followUpMinutes,
}: DryRun): object {
  return {
    version,
    path,
    response: joinReplies(replies),
    replies,
    reason: reason?.message ?? null,
    node,
    follow_up_minutes: followUpMinutes,
    rules: rules.map(({ rule: { type, pattern, response, buttons, action }, ...verdict }) => ({
      ...verdict,
      rule: { type, pattern, response, buttons, action },
    })),
    steps: stepsJson(steps),
    reading,
  };
}

const get = action({
  summary: "Reads an agent, with its draft's config. The flow is config.flow, or null.",
  readOnly: true,
  takes: { agentId },
  run: async (call, { agentId }) => agentJson(call, await call.use.agents.get(call.caller, agentId)),
});

const update = action({
  summary:
    'Changes an agent. Name, slug and status apply at once; all else is a draft until it is published. Send the current_version that you read as expected_version.',
  takes: { agentId },
  passes: { ...agentPatch.shape, flow },
  run: async (call, { agentId }, patch) =>
    agentJson(call, await call.use.agents.update(call.caller, agentId, patch)),
});

export const getAgentTool: Tool = {
  name: 'get_agent',
  title: 'Read an agent',
  aliases: ALIASES,
  action: get,
};

export const updateAgentTool: Tool = {
  name: 'update_agent',
  title: 'Change an agent',
  guide: AGENT_GUIDE,
  aliases: ALIASES,
  action: update,
};

export const agentsTool: Tool = {
  name: 'agents',
  title: 'Build, test, publish and run agents',
  guide: AGENT_GUIDE,
  aliases: {
    ...ALIASES,
    template_id: 'templateId',
    version_id: 'versionId',
    version: 'versionId',
    message: 'input',
  },
  actions: {
    list: action({
      summary: 'Newest first.',
      takes: paging,
      run: async ({ use, caller }, page) =>
        pageJson('agents', await use.agents.list(caller, page), agentSummaryJson),
    }),
    get,
    create: action({
      summary: 'Also publishes version 1.',
      passes: { ...agentInput.shape, flow },
      run: async (call, _own, fields) => agentJson(call, await call.use.agents.create(call.caller, fields)),
    }),
    list_templates: action({
      summary: 'The ready-made agents.',
      run: async ({ use, caller }) => ({
        templates: use.presets.templates(caller).map(templateJson),
      }),
    }),
    from_template: action({
      summary: 'Creates an agent from one, in "es" (the default) or "en".',
      takes: { templateId: z.string().describe('soporte, citas or ventas.') },
      passes: templateInput.omit({ template: true }).shape,
      run: async (call, { templateId }, rest) =>
        agentJson(call, await call.use.presets.createAgent(call.caller, { ...rest, template: templateId })),
    }),
    adopt_preset: action({
      summary: "Saves a draft with today's flow of a template or preset. The agent's rules and prompt stay.",
      takes: { agentId, preset: z.string().describe('soporte, citas, ventas, taller, clinica or tienda.') },
      run: async (call, { agentId, preset }) =>
        agentJson(call, await call.use.presets.adopt(call.caller, agentId, { preset })),
    }),
    update,
    publish: action({
      summary: 'Gives customers the draft, if its checks pass.',
      takes: { agentId },
      passes: publishInput.shape,
      run: async (call, { agentId }, options) =>
        agentJson(call, await call.use.agents.publish(call.caller, agentId, options)),
    }),
    delete: action({
      summary: 'For good, with its channels and conversations.',
      takes: { agentId },
      run: async ({ use, caller }, { agentId }) => ({
        deleted: (await use.agents.delete(caller, agentId)).id,
      }),
    }),
    test: action({
      summary:
        'A dry run of the draft, which stops where a turn would call the model or a tool. Says why each rule matched or not.',
      takes: { agentId, input, versionId: versionId.optional() },
      passes: dryRunInput.pick({ language: true, node: true, variables: true, timeout: true }).shape,
      async run({ use, caller }, { agentId, input, versionId }, rest) {
        return dryRunJson(
          await use.dryRuns.test(caller, agentId, { ...rest, message: input, version: versionId }),
        );
      },
    }),
    try: action({
      summary: 'A real turn on the draft, with its steps. Its tools do write.',
      takes: { agentId, input, versionId: versionId.optional() },
      passes: {
        session_id: runOptions.session_id,
        language: runOptions.language,
        timeout: z.boolean().nullish().describe('Takes the timeout edge now, and ignores the input.'),
      },
      async run({ use, caller }, { agentId, input, versionId }, rest) {
        const run = await use.apiTurns.try(caller, agentId, { ...rest, message: input, version: versionId });
        return { ...runJson(run), replies: run.replies };
      },
    }),
    run: action({
      summary: "A customer's turn on the published version.",
      takes: {
        agentId,
        input,
        idempotency_key: z.string().optional().describe('A call that repeats it gets the first answer.'),
      },
      passes: runOptions,
      run: async ({ use, caller }, { agentId, input, idempotency_key }, rest) =>
        answerJson(
          await use.apiTurns.run(caller, agentId, { ...rest, message: input }, idempotency_key),
          use,
        ),
    }),
    run_checks: action({
      summary: "Holds the draft's example conversations.",
      takes: { agentId, versionId: versionId.optional() },
      run: async ({ use, caller }, { agentId, versionId }) => ({
        checks: (await use.checks.run(caller, agentId, versionId)).map(({ turns, ...check }) => ({
          ...check,
          turns: turns.map(({ message, path, node, replies, shortfalls }) => ({
            message,
            path,
            node,
            response: joinReplies(replies),
            shortfalls: shortfalls.map(({ message }) => message),
          })),
        })),
      }),
    }),
    preview: action({
      summary: "Lists the recent real messages whose answer the draft's rules would change.",
      takes: { agentId },
      run: ({ use, caller }, { agentId }) => use.checks.preview(caller, agentId),
    }),
    list_versions: action({
      summary: 'Newest first, without their configs.',
      takes: { agentId },
      async run({ use, caller }, { agentId }) {
        const agent = await use.agents.get(caller, agentId);
        const versions = await use.versions.ofAgents(caller, [agent.id]);
        return { versions: versions.map((version) => versionSummaryJson(agent, version)) };
      },
    }),
    get_version: action({
      summary: 'With its config.',
      takes: { agentId, versionId },
      run: async ({ use, caller }, { agentId, versionId }) =>
        versionJson(
          await use.agents.get(caller, agentId),
          await use.versions.get(caller, agentId, versionId),
        ),
    }),
    rollback: action({
      summary: 'Copies an old version to a new one, and publishes it.',
      takes: { agentId, versionId },
      run: async (call, { agentId, versionId }) =>
        agentJson(call, await call.use.agents.rollback(call.caller, agentId, versionId)),
    }),
    list_runs: action({
      summary: 'Past turns, newest first.',
      takes: {
        agentId: agentId.optional(),
        session_id: z.string().optional(),
        path: z.enum(RUN_PATHS).optional(),
        status: z.enum(RUN_STATUSES).optional().describe('Of a run.'),
        from: moment.optional(),
        to: moment.optional(),
        ...paging,
      },
      async run({ use, caller }, { agentId, session_id, first, after, ...filter }) {
        const page = await use.runs.list(
          caller,
          { ...filter, agent: agentId, session: session_id },
          { first, after },
        );
        return pageJson('runs', page, (run) => ({ ...runJson(run), steps: undefined }));
      },
    }),
    get_run: action({
      summary: 'With its steps.',
      takes: { run_id: z.string() },
      run: async ({ use, caller }, { run_id }) => runJson(await use.runs.get(caller, run_id)),
    }),
  },
};
