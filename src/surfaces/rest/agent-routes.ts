import { z } from 'zod';
import { agentInput, agentPatch, publishInput } from '../../core/agents/agent-input.js';
import { agentJson, agentShape, versionJson, versionShape } from '../../core/agents/json.js';
import { toMermaid } from '../../engine/flow/mermaid.js';
import { invalidField } from '../../platform/errors.js';
import { runInput } from '../../turns/api-turns.js';
import { type Call, type Route, route } from './route.js';
import { answerJson, answerShape } from './shapes.js';

function versionParam({ param }: Call): number {
  if (/^\d{1,15}$/.test(param('version'))) return Number(param('version'));
  throw invalidField('version', 'not_whole_number', 'must be a whole number');
}

export const AGENT_ROUTES: Route[] = [
  route({
    name: 'createAgent',
    summary: 'Create an agent, and publish its version 1',
    method: 'POST',
    path: '/api/tenants/:slug/agents-config',
    status: 201,
    body: agentInput,
    response: agentShape,
    handle: async (call) => agentJson(call, await call.use.agents.create(call.caller, call.body)),
  }),
  route({
    name: 'runAgent',
    summary: "Send a customer's message, and wait for the answer",
    method: 'POST',
    path: '/api/tenants/:slug/agents/:agent/run',
    status: 200,
    body: runInput,
    headers: {
      'Idempotency-Key': "A call that repeats a key gets the first call's answer, and starts no turn.",
    },
    response: answerShape,
    async handle({ use, caller, param, body, headers }) {
      const run = await use.apiTurns.run(
        caller,
        param('agent'),
        body,
        headers['idempotency-key']?.toString(),
      );
      return answerJson(run, use);
    },
  }),
  {
    name: 'listVersions',
    summary: "List an agent's versions, newest first",
    method: 'GET',
    path: '/api/agents-config/:id/versions',
    status: 200,
    response: z.object({ versions: z.array(versionShape) }),
    async handle({ use, caller, param }) {
      const agent = await use.agents.get(caller, param('id'));
      return {
        versions: (await use.versions.ofAgents(caller, [agent.id])).map((version) =>
          versionJson(agent, version),
        ),
      };
    },
  },
  {
    name: 'rollbackAgent',
    summary: 'Copy an old version to a new one, and publish it',
    method: 'POST',
    path: '/api/agents-config/:id/rollback/:version',
    status: 200,
    response: agentShape,
    handle: async (call) =>
      agentJson(call, await call.use.agents.rollback(call.caller, call.param('id'), versionParam(call))),
  },
  {
    name: 'getAgent',
    summary: 'Read an agent, with the config of its draft',
    method: 'GET',
    path: '/v1/agents/:id',
    status: 200,
    response: agentShape,
    handle: async (call) => agentJson(call, await call.use.agents.get(call.caller, call.param('id'))),
  },
  route({
    name: 'updateAgent',
    summary: 'Change an agent. Name, slug and status apply at once; all else is saved as a draft',
    method: 'PATCH',
    path: '/v1/agents/:id',
    status: 200,
    body: agentPatch,
    response: agentShape,
    handle: async (call) =>
      agentJson(call, await call.use.agents.update(call.caller, call.param('id'), call.body)),
  }),
  {
    name: 'getVersion',
    summary: 'Read one version',
    method: 'GET',
    path: '/v1/agents/:id/versions/:version',
    status: 200,
    response: versionShape,
    async handle(call) {
      const agent = await call.use.agents.get(call.caller, call.param('id'));
      return versionJson(agent, await call.use.versions.get(call.caller, agent.id, versionParam(call)));
    },
  },
  {
    name: 'drawFlow',
    summary: "Draw a version's flow, as Mermaid text",
    method: 'GET',
    path: '/v1/agents/:id/versions/:version/mermaid',
    status: 200,
    response: z.object({ mermaid: z.string().nullable().describe('Null when the version has no flow.') }),
    async handle(call) {
      const { config } = await call.use.versions.get(call.caller, call.param('id'), versionParam(call));
      return { mermaid: config.flow && toMermaid(config.flow) };
    },
  },
  route({
    name: 'publishAgent',
    summary: 'Give customers the draft',
    method: 'POST',
    path: '/v1/agents/:id/publish',
    status: 200,
    body: publishInput,
    response: agentShape,
    handle: async (call) =>
      agentJson(call, await call.use.agents.publish(call.caller, call.param('id'), call.body)),
  }),
];
