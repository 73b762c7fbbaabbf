import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { type CompiledAgent, compileAgent } from '../../engine/agent.js';
import { MatchBudget } from '../../engine/budget.js';
import { toMermaid } from '../../engine/flow/mermaid.js';
import { Renderer } from '../../engine/flow/render.js';
import { skipsRules } from '../../engine/flow/standing.js';
import { type FlowState, newFlowState } from '../../engine/flow/state.js';
import { nextTimeout } from '../../engine/flow/timeouts.js';
import { flowWarnings } from '../../engine/flow/warnings.js';
import { runFollowUp } from '../../engine/follow-up.js';
import { settingOf } from '../../engine/language/locale.js';
import { read } from '../../engine/language/read.js';
import type { Reading } from '../../engine/language/reading.js';
import { explainRules, type RuleVerdict } from '../../engine/rules.js';
import { type Step, Trace } from '../../engine/steps.js';
import { runTurn } from '../../engine/turn.js';
import type { Outcome, Ports, RunPath, Turn } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { type Input, languageTag, parseInput } from '../../platform/input.js';
import { MAX_MESSAGE_LENGTH } from '../../sdk/message.js';
import type { Issue } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import { Tenant } from '../access/entities.js';
import type { ModelSource } from '../providers/model-source.js';
import { precompileRegexes } from './agent-input.js';
import { findAgent, findVersion } from './find-agent.js';
import { inspectFlow } from './flow-input.js';
import type { Toolbox } from './toolbox.js';

export const dryRunInput = z.strictObject({
  message: z.string().max(MAX_MESSAGE_LENGTH),
  version: z.int().nullish(),
  language: languageTag.nullish(),
  node: z.string().nullish().describe("The flow's node to start from."),
  variables: z.record(z.string(), z.unknown()).nullish().describe("The flow's variables to start with."),
  timeout: z
    .boolean()
    .nullish()
    .describe("Takes that node's timeout edge, in place of answering the message."),
});

/** What would answer a message, and what each rule makes of it. */
export interface DryRun extends Pick<Outcome, 'path' | 'replies' | 'reason'> {
  version: number;
  rules: RuleVerdict[];
  steps: Step[];
  /** What the reader finds in the message alone, with no question before it. */
  reading: Reading;
  /** Where the flow would wait, or where the dry run had to stop. */
  node: string | null;
  /** The silence after which a timeout edge would be taken from there. */
  followUpMinutes: number | null;
}

export function noTimeoutWaits(): TurnoError {
  return refusal('conflict', 'no_timeout_waits', 'The conversation is not waiting at a timeout edge.');
}

/** The faults and warnings that saving a flow would find. */
export interface FlowCheck {
  faults: Issue[];
  warnings: Issue[];
  /** Null when the flow is too malformed to draw. */
  mermaid: string | null;
}

/** Ends a dry run where a real turn would call a model or a tool. */
class WouldAct extends Error {
  constructor(readonly path: RunPath) {
    super();
  }
}

/** The use cases that try an agent or a flow with no model call and no write. */
export class DryRuns {
  constructor(
    private readonly database: Database,
    private readonly models: ModelSource,
    private readonly toolbox: Toolbox,
  ) {}

  /** Runs the real engine on the draft, or on the version given. */
  async test(caller: Caller, agentName: string, input: Input<typeof dryRunInput>): Promise<DryRun> {
    requireRole(caller, 'admin');
    const {
      message: text,
      version: wanted,
      language = null,
      node,
      variables,
      timeout,
    } = parseInput(dryRunInput, input);
    const em = this.database.em();
    const found = await findAgent(em, caller, agentName);
    const {
      version,
      config,
      sharedPrompt = null,
    } = await findVersion(em, found, wanted ?? found.currentVersion);
    const { revision } = await em.findOneOrFail(Tenant, caller.tenantId);
    const agent = compileAgent(config, sharedPrompt);

    const ports: Ports = {
      model: async () => {
        const access = await this.models.access(
          { tenantId: caller.tenantId, revision, contactId: null },
          config,
        );
        return access.model ? { model: { complete: () => Promise.reject(new WouldAct('llm')) } } : access;
      },
      history: async () => [],
      tools: async () => [],
      background: async () => [],
      runTool: () => Promise.reject(new WouldAct(turn.trace.path)),
      transcribe: () => Promise.reject(new WouldAct('fallback')),
      images: async () => [],
      now: () => new Date(),
      signal: new AbortController().signal,
    };
    const turn: Turn = {
      agent,
      agentName: found.name,
      message: { text, language, attachments: [] },
      flow: flowStateAt(agent, node, variables ?? {}),
      replies: [],
      trace: new Trace(),
    };
    const rules = await explainRules(
      agent.rules,
      text,
      new MatchBudget(text),
      Boolean(agent.flow && skipsRules(agent.flow, turn.flow, text)),
      agent.intents,
    );
    turn.timeout = timeout ? nextTimeout(agent.flow, turn.flow, 0) : undefined;
    if (timeout && !turn.timeout) throw noTimeoutWaits();
    const running = turn.timeout
      ? runFollowUp(turn, ports, { ...turn.timeout, seq: 0 })
      : runTurn(turn, ports);
    const outcome = await running.catch((error: unknown): Outcome => {
      if (error instanceof WouldAct) return { path: error.path, status: 'success', replies: turn.replies };
      throw error;
    });
    const reading = read(text, {
      ...settingOf(config, ports.now()),
      ...(await this.toolbox.catalogue(em, caller.tenantId)),
    });
    return {
      ...outcome,
      version,
      rules,
      reading,
      steps: turn.trace.steps,
      node: turn.flow.at?.node ?? null,
      followUpMinutes: nextTimeout(agent.flow, turn.flow, 0)?.minutes ?? null,
    };
  }

  /** Checks any flow against the tools of the agent's draft, and saves nothing. */
  async checkFlow(caller: Caller, agentName: string, { flow: input }: { flow: unknown }): Promise<FlowCheck> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const agent = await findAgent(em, caller, agentName);
    const { config } = await findVersion(em, agent, agent.currentVersion);
    await precompileRegexes({ flow: input });
    const { flow, faults } = inspectFlow(
      input,
      await this.toolbox.names(em, caller.tenantId, config),
      config.intents,
    );
    await setImmediate();
    return { faults, warnings: flow ? flowWarnings(input) : [], mermaid: flow && toMermaid(flow) };
  }
}

function flowStateAt(
  { flow }: CompiledAgent,
  id: string | null | undefined,
  variables: FlowState['variables'],
): FlowState {
  if (!id) return { ...newFlowState(), variables };
  const node = flow?.nodes.get(id);
  if (!node)
    throw invalidField('node', 'unknown_node', `this version's flow has no node "{node}"`, { node: id });
  const offers =
    node.type === 'say' || node.type === 'ask' ? new Renderer(variables).offers(node.buttons) : [];
  return { ...newFlowState(), variables, at: { node: id, results: [], offers } };
}
