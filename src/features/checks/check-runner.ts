import { randomUUID } from 'node:crypto';
import type { Caller } from '../../core/access/caller.js';
import { Tenant } from '../../core/access/entities.js';
import type { Check } from '../../core/agents/check-input.js';
import type { RunnableAgent } from '../../core/agents/compiled-versions.js';
import type { Draft } from '../../core/agents/drafts.js';
import type { Agent } from '../../core/agents/entities.js';
import { findAgent, findVersion } from '../../core/agents/find-agent.js';
import type { AgentHooks } from '../../core/agents/hooks.js';
import { specsOf } from '../../core/agents/tool-call.js';
import type { Toolbox } from '../../core/agents/toolbox.js';
import type { ModelSource } from '../../core/providers/model-source.js';
import { callsIn, type Spender, spendTokens } from '../../core/providers/token-usage.js';
import type { Applying } from '../../core/setup/part.js';
import { compileAgent } from '../../engine/agent.js';
import { newFlowState } from '../../engine/flow/state.js';
import { nextTimeout } from '../../engine/flow/timeouts.js';
import { runFollowUp } from '../../engine/follow-up.js';
import type { PastTurn } from '../../engine/history.js';
import type { Model } from '../../engine/model.js';
import { refusedCall, Trace } from '../../engine/steps.js';
import { spokenLanguage } from '../../engine/texts.js';
import { runTurn } from '../../engine/turn.js';
import { languagesOf, type Outcome, type Ports, type Turn } from '../../engine/turn-types.js';
import type { Database } from '../../platform/database.js';
import { invalidInput } from '../../platform/errors.js';
import type { Problem } from '../../sdk/problem.js';
import { lastNode, type Observed, shortfalls } from './expectations.js';
import { runInSandbox } from './sandbox.js';

const AT_ONCE = 4;
/** For all of an agent's checks together. */
const LIMIT_MS = 120_000;
const CALL_LIMIT_MS = 25_000;

export interface CheckResult {
  name: string;
  passed: boolean;
  /** Up to the first that fell short, since what follows it would mean little. */
  turns: (Observed & { message: string; shortfalls: Problem[] })[];
}

/** Runs an agent's checks with the real engine and the real model, and stores nothing of them. */
export class CheckRunner implements AgentHooks {
  constructor(
    private readonly database: Database,
    private readonly models: ModelSource,
    private readonly toolbox: Toolbox,
  ) {}

  async beforePublish(agent: Agent, draft: Draft): Promise<void> {
    refuseIfFailed(await this.run(agent, draft));
  }

  /**
   * Runs a published agent's checks inside `database.together`, and gives their number. Each call of a model is made
   * `outside`, so a check gets one call further each time that the transaction is repeated.
   */
  async rehearse(caller: Caller, name: string, outside: Applying['outside']): Promise<number> {
    const em = this.database.em();
    const owner = await findAgent(em, caller, name);
    const { config, sharedPrompt = null } = await findVersion(em, owner, owner.publishedVersion);
    if (config.checks.length === 0 || owner.status === 'archived') return 0;
    const agent = compileAgent(config, sharedPrompt);
    const results: CheckResult[] = [];
    const stops: unknown[] = [];
    for (const [index, check] of config.checks.entries()) {
      let calls = 0;
      const putOff = (model: Model): Model => ({
        complete: async (request) =>
          outside(`check ${owner.slug} ${index} ${calls++}`, async () => {
            const reply = await model.complete({ ...request, signal: AbortSignal.timeout(CALL_LIMIT_MS) });
            await spendTokens(this.database, spenderOf(owner), [reply]);
            return reply;
          }),
      });
      // The others go on, so that all of them ask in one round.
      await this.runCheck(owner, agent, check, performance.now() + LIMIT_MS, putOff).then(
        (result) => results.push(result),
        (error: unknown) => stops.push(error),
      );
    }
    if (stops.length > 0) throw stops[0];
    refuseIfFailed(results);
    return results.length;
  }

  async run(owner: Agent, { config, sharedPrompt }: Draft): Promise<CheckResult[]> {
    const agent = compileAgent(config, sharedPrompt);
    const deadline = performance.now() + LIMIT_MS;
    const results: CheckResult[] = [];
    const queue = config.checks.entries();
    const work = async (): Promise<void> => {
      for (const [index, check] of queue) results[index] = await this.runCheck(owner, agent, check, deadline);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    return results;
  }

  private async runCheck(
    owner: Agent,
    agent: RunnableAgent,
    check: Check,
    deadline: number,
    putOff?: (model: Model) => Model,
  ): Promise<CheckResult> {
    const flow = newFlowState();
    const contactId = randomUUID();
    const past: PastTurn[] = [];
    const turns: CheckResult['turns'] = [];
    let handedOff = false;
    let seq = 0;
    for (const { message: written, timeout: silent, expect } of check.turns) {
      const text = silent ? '' : written;
      if (!silent) seq += 1;
      const timeout = silent ? nextTimeout(agent.flow, flow, seq) : undefined;
      const message = { text, language: check.language ?? null, attachments: [] };
      const turn: Turn = {
        agent,
        agentName: owner.name,
        message,
        flow,
        replies: [],
        trace: new Trace(),
        timeout,
      };
      let outcome: Outcome = { path: handedOff ? 'human' : 'flow', status: 'success', replies: [] };
      if (!handedOff && (timeout || !silent)) {
        const ports = await this.portsFor(owner, agent, turn, { contactId, past, deadline, putOff });
        outcome = await (timeout ? runFollowUp(turn, ports, { ...timeout, seq }) : runTurn(turn, ports));
      }
      handedOff ||= outcome.handoff !== undefined;

      const { steps } = turn.trace;
      if (!putOff) await spendTokens(this.database, spenderOf(owner), callsIn(steps));
      if (timeout || !silent) past.unshift({ input: turn.message.text, replies: outcome.replies, steps });
      const observed = { ...outcome, steps, node: lastNode(steps) ?? flow.at?.node ?? null };
      const found = shortfalls(expect ?? {}, observed);
      turns.push({ ...observed, message: text, shortfalls: found });
      if (found.length > 0) return { name: check.name, passed: false, turns };
    }
    return { name: check.name, passed: true, turns };
  }

  private async portsFor(
    { tenantId, id: agentId }: Agent,
    { config }: RunnableAgent,
    turn: Turn,
    {
      contactId,
      past,
      deadline,
      putOff,
    }: { contactId: string; past: PastTurn[]; deadline: number; putOff?: (model: Model) => Model },
  ): Promise<Ports> {
    const em = this.database.em();
    const { revision } = await em.findOneOrFail(Tenant, tenantId);
    const tools = await this.toolbox.read(em, tenantId, config);
    const signal = AbortSignal.timeout(Math.max(0, Math.round(deadline - performance.now())));
    const context = {
      tenantId,
      agentId,
      contactId,
      conversationId: contactId,
      channelId: null,
      staff: false,
      timezone: config.timezone,
      idempotencyKey: randomUUID(),
      signal,
    };
    return {
      model: async () => {
        const access = await this.models.access({ tenantId, revision, contactId: null }, config);
        return putOff && access.model ? { ...access, model: putOff(access.model) } : access;
      },
      history: async () => past,
      tools: async () => specsOf(tools),
      idleTools: () => this.toolbox.idle(tenantId, config, false),
      background: async () => [],
      images: async () => [],
      transcribe: () => Promise.reject(new Error('A check has no attachments')),
      runTool: async (request, options) => {
        const tool = tools.find(({ name }) => name === request.name);
        return tool
          ? runInSandbox(this.database, tool, request, {
              ...context,
              ...options,
              language: spokenLanguage(languagesOf(turn)),
            })
          : refusedCall(request, 'This tool is not available.');
      },
      now: () => new Date(),
      signal,
    };
  }
}

const spenderOf = ({ tenantId, id }: Agent): Spender => ({ tenantId, agentId: id, purpose: 'check' });

function refuseIfFailed(results: CheckResult[]): void {
  const issues = results.flatMap(({ name, turns }, index) =>
    turns.flatMap((turn, at) =>
      turn.shortfalls.map(({ code, params, message }) => ({
        path: `checks[${index}].turns[${at}]`,
        code,
        params: { ...params, check: name },
        message: `${name}: ${message}`,
      })),
    ),
  );
  if (issues.length > 0) throw invalidInput(issues, 'checks_failed');
}
