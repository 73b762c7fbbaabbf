import { z } from 'zod';
import { compileAgent } from '../engine/agent.js';
import { explainRules, type RuleVerdict } from '../engine/rules.js';
import { Trace } from '../engine/steps.js';
import { runTurn } from '../engine/turn.js';
import type { Outcome, Ports } from '../engine/turn-types.js';
import type { Database } from '../platform/database.js';
import { languageTag, parseInput } from '../platform/input.js';
import type { ModelSource } from '../providers/model-source.js';
import { MAX_MESSAGE_LENGTH } from '../sdk/message.js';
import { type Caller, requireRole } from '../tenants/caller.js';
import { Tenant } from '../tenants/entities.js';
import { findAgent, findVersion } from './find-agent.js';

const dryRunInput = z.strictObject({
  message: z.string().max(MAX_MESSAGE_LENGTH),
  version: z.int().nullish(),
  language: languageTag.nullish(),
});

export interface DryRun extends Pick<Outcome, 'path' | 'replies' | 'reason'> {
  version: number;
  rules: RuleVerdict[];
}

/** Stops a dry run where a real turn would call a model. */
class WouldAskModel extends Error {}

export class DryRuns {
  constructor(
    private readonly database: Database,
    private readonly models: ModelSource,
  ) {}

  /** Runs the real engine on the draft, or on the version given, with no model call and no write. */
  async test(caller: Caller, agentName: string, input: unknown): Promise<DryRun> {
    requireRole(caller, 'admin');
    const { message, version: wanted, language = null } = parseInput(dryRunInput, input);
    const em = this.database.em();
    const found = await findAgent(em, caller, agentName);
    const {
      version,
      config,
      sharedPrompt = null,
    } = await findVersion(em, found, wanted ?? found.currentVersion);
    const { revision } = await em.findOneOrFail(Tenant, caller.tenantId);
    const agent = compileAgent(config, sharedPrompt);

    const stop = (): Promise<never> => Promise.reject(new WouldAskModel());
    const ports: Ports = {
      model: async () => {
        const access = await this.models.access(
          { tenantId: caller.tenantId, revision, contactId: null },
          config,
        );
        return access.model ? { model: { complete: stop } } : access;
      },
      history: async () => [],
      tools: async () => [],
      runTool: stop,
      now: () => new Date(),
      signal: new AbortController().signal,
    };
    const turn = {
      agent,
      agentName: found.name,
      message: { text: message, pressedButton: false, language },
      trace: new Trace(),
    };
    const { path, replies, reason } = await runTurn(turn, ports).catch((error: unknown): Outcome => {
      if (error instanceof WouldAskModel) return { path: 'llm', status: 'success', replies: [] };
      throw error;
    });
    return { version, path, replies, reason, rules: explainRules(agent.rules, message) };
  }
}
