import { parseFlow } from '../../../src/core/agents/flow-input.js';
import { compileAgent } from '../../../src/engine/agent.js';
import { newFlowState } from '../../../src/engine/flow/state.js';
import { Trace } from '../../../src/engine/steps.js';
import { runTurn } from '../../../src/engine/turn.js';

export const TOOLS = ['echo', 'other', 'handoff_to_human'];
export const FALLBACK = 'Pardon?';
export const stored = (value) => JSON.parse(JSON.stringify(value));

export function agentWith(flow, config = {}) {
  return compileAgent(
    {
      system_prompt: 'The own prompt.',
      rules: [],
      flow: parseFlow(stored(flow), TOOLS, config.intents),
      fallback_mode: 'message',
      fallback_messages: { en: FALLBACK },
      max_steps: 10,
      language: 'en',
      timezone: 'UTC',
      ...config,
    },
    null,
  );
}

/**
 * One turn on hand-made ports, from a stored state. `model` is null for no provider. Every tool gives its
 * arguments back, and fails when they have `fail`.
 */
export async function takeTurn(agent, state, text, model, recorded = []) {
  const requests = [];
  const ran = [];
  const turn = {
    agent,
    agentName: 'Desk',
    message: { language: null, attachments: [], ...(typeof text === 'string' ? { text } : text) },
    flow: stored(state),
    replies: [],
    trace: new Trace(stored(recorded)),
  };
  async function complete(request) {
    requests.push(request);
    const { length } = turn.trace.soFar;
    const answer = model(request, length);
    const { text = '', calls = [] } = typeof answer === 'string' ? { text: answer } : answer;
    return {
      text,
      calls: calls.map((call, index) => ({
        id: `${length}-${index}`,
        name: call.name,
        arguments: JSON.stringify(call.arguments),
      })),
      tokens: { input: 1, output: 1 },
      model: 'scripted',
    };
  }
  const outcome = await runTurn(turn, {
    model: async () =>
      model ? { model: { complete } } : { model: null, reason: { code: 'no_provider', message: 'None.' } },
    history: async () => [],
    tools: async () => TOOLS.map((name) => ({ name, description: name, parameters: {} })),
    background: async () => [],
    async runTool(request) {
      ran.push({ name: request.name, input: request.input, position: turn.trace.soFar.length });
      const ok = !request.input.fail;
      return { type: 'tool', ...request, ok, result: ok ? request.input : { error: 'No.' }, durationMs: 0 };
    },
    images: async () => [],
    now: () => new Date(0),
    signal: new AbortController().signal,
  });
  const { steps } = turn.trace;
  const ofType = (type) => steps.filter((step) => step.type === type);
  return {
    ...outcome,
    steps,
    requests,
    ran,
    state: stored(turn.flow),
    at: turn.flow.at?.node ?? null,
    texts: outcome.replies.map(({ text }) => text),
    nodes: ofType('node').map(({ node }) => node),
    warnings: ofType('warning').map(({ message }) => message),
  };
}

/** A conversation. `send` takes the message and then the model's answers, all of which must be asked for. */
export function chat(flow, { model = true, ...config } = {}) {
  let agent = agentWith(flow, config);
  let state = newFlowState();
  return {
    publish(next) {
      agent = agentWith(next, config);
    },
    async send(text, ...answers) {
      const next = () => {
        if (answers.length === 0) throw new Error('The model was called once too often.');
        return answers.shift();
      };
      const turn = await takeTurn(agent, state, text, model ? next : null);
      if (answers.length > 0) throw new Error(`The model was not asked for ${JSON.stringify(answers)}.`);
      state = turn.state;
      return turn;
    },
  };
}

export const offered = (request) => request.tools.map(({ name }) => name);
export const exitsIn = (request) =>
  request.tools.find(({ name }) => name === 'choose_exit')?.parameters.properties.exit.enum ?? [];
