import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Agents } from '../../core/agents/agents.js';
import { MAX_CHECK_TURNS } from '../../core/agents/check-input.js';
import { type Agent, AgentVersion } from '../../core/agents/entities.js';
import { findAgent, findVersion } from '../../core/agents/find-agent.js';
import { Contact } from '../../core/contacts/entities.js';
import { Run, Session } from '../../core/conversations/entities.js';
import { silentMinutesOf } from '../../core/conversations/runs.js';
import { isOverBudget, MatchBudget } from '../../engine/budget.js';
import { Intents } from '../../engine/language/intents/intents.js';
import { type CompiledRule, compileRule, firstMatch, type Rule } from '../../engine/rules.js';
import { textKey } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import type { CheckResult, CheckRunner } from './check-runner.js';
import { expectationOf } from './expectations.js';

const MESSAGES_REPLAYED = 500;
/** Every one of them may use a whole budget, twice. */
const PREVIEW_LIMIT_MS = 30_000;

/** A real message that the draft's rules would answer differently, and how often it came. */
export interface AnswerChange {
  message: string;
  count: number;
  /** Null where no rule answers: the flow or the fallback does, or matching passes its limit. */
  before: Rule | null;
  after: Rule | null;
}

/** What publishing the draft's rules would change for recent real messages. */
export interface Preview {
  replayed: number;
  changes: AnswerChange[];
}

/** The use cases that test a draft before customers get it: its checks, and a replay of real messages. */
export class Checks {
  constructor(
    private readonly database: Database,
    private readonly runner: CheckRunner,
    private readonly agents: Agents,
  ) {}

  async run(caller: Caller, agentName: string, version?: number | null): Promise<CheckResult[]> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const agent = await findAgent(em, caller, agentName);
    const { config, sharedPrompt = null } = await findVersion(em, agent, version ?? agent.currentVersion);
    return this.runner.run(agent, { config, sharedPrompt });
  }

  /** Adds the start of a real session to the draft's checks, expecting of each turn what it did then. */
  async saveSession(caller: Caller, sessionId: string, name: string): Promise<Agent> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    const em = this.database.em();
    const session = await em.findOne(Session, { tenantId, id: idOrNothing(sessionId) });
    if (!session) throw notFound('session', sessionId);
    const own = { tenantId, sessionId: session.id, contactId: session.contactId };
    const runs = await em.find(Run, own, {
      orderBy: { createdAt: 'asc', id: 'asc' },
      limit: MAX_CHECK_TURNS,
    });
    const versions = await em.find(AgentVersion, {
      tenantId,
      agentId: session.agentId,
      version: { $in: runs.map(({ version }) => version) },
    });
    const nodes = versions.flatMap(({ config: { flow } }) => [
      ...(flow?.nodes ?? []),
      ...(flow?.global_nodes ?? []),
    ]);
    // What came after a failure, or once a person had taken over, is not the agent's usual behaviour.
    const end = runs.findIndex(({ status, path }) => status !== 'success' || path === 'human');
    const turns = runs.slice(0, end < 0 ? undefined : end).flatMap((run) => {
      // Turno answered in the agent's place, as it does an opt-out or an expired button, and the flow did not move.
      if (run.steps.length === 0 && run.path !== 'fallback') return [];
      const rules = versions.find(({ version }) => version === run.version)?.config.rules ?? [];
      const said =
        silentMinutesOf(run) === null ? run.inputMessage && { message: run.inputMessage } : { timeout: true };
      return said ? [{ ...said, expect: expectationOf(run, nodes, rules) }] : [];
    });
    if (turns.length === 0)
      throw refusal(
        'conflict',
        'session_without_answer',
        'This session does not start with a turn that the agent answered.',
      );

    const language = (await em.findOne(Contact, { tenantId, id: session.contactId }))?.language;
    const agent = await findAgent(em, caller, session.agentId);
    const { config, version } = await findVersion(em, agent, agent.currentVersion);
    const checks = [...config.checks, { name, turns, ...(language ? { language } : {}) }];
    return this.agents.update(caller, agent.id, { checks, expected_version: version });
  }

  /** Takes the latest real messages through the published rules and through the draft's. It asks no model. */
  async preview(caller: Caller, agentName: string): Promise<Preview> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const agent = await findAgent(em, caller, agentName);
    const published = rulesOf(await findVersion(em, agent, agent.publishedVersion));
    const draft = rulesOf(await findVersion(em, agent, agent.currentVersion));
    const runs = await em.find(
      Run,
      {
        tenantId: caller.tenantId,
        agentId: agent.id,
        audience: 'customer',
        path: { $ne: 'human' },
        inputMessage: { $ne: '' },
      },
      { fields: ['inputMessage'], orderBy: { createdAt: 'desc', id: 'desc' }, limit: MESSAGES_REPLAYED },
    );

    const changes = new Map<string, AnswerChange>();
    const deadline = Date.now() + PREVIEW_LIMIT_MS;
    let replayed = 0;
    for (const { inputMessage: message } of runs) {
      if (Date.now() > deadline) break;
      const before = await ruleAnswering(published, message);
      const after = await ruleAnswering(draft, message);
      replayed += 1;
      if (answerOf(before) === answerOf(after)) continue;
      const key = `${answerOf(before)} ${answerOf(after)} ${textKey(message)}`;
      const change = changes.get(key) ?? { message, count: 0, before, after };
      change.count += 1;
      changes.set(key, change);
    }
    return { replayed, changes: [...changes.values()].sort((a, b) => b.count - a.count) };
  }
}

interface RuleSet {
  rules: Rule[];
  compiled: CompiledRule[];
  intents: Intents;
}

function rulesOf({ config: { rules, intents } }: AgentVersion): RuleSet {
  return { rules, compiled: rules.map(compileRule), intents: new Intents(intents) };
}

async function ruleAnswering({ rules, compiled, intents }: RuleSet, message: string): Promise<Rule | null> {
  try {
    return rules[await firstMatch(compiled, message, new MatchBudget(message), intents)] ?? null;
  } catch (error) {
    if (isOverBudget(error)) return null;
    throw error;
  }
}

function answerOf(rule: Rule | null): string {
  return JSON.stringify(rule && [rule.response, rule.buttons ?? [], rule.action ?? null]);
}
