import type { EntityManager } from '@mikro-orm/postgresql';
import { type Intent, Intents } from '../../engine/language/intents/intents.js';
import type { Database } from '../../platform/database.js';
import { refusal, TurnoError } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { freeSlug, slugFor } from '../../platform/slug.js';
import { issueAt, problem } from '../../sdk/problem.js';
import { type Caller, requireRole } from '../access/caller.js';
import { lockTenant } from '../access/tenants.js';
import { settleFileNames } from './agent-files.js';
import { agentInput, agentPatch, precompileRegexes, publishInput } from './agent-input.js';
import {
  addVersion,
  type Draft,
  draftDiffers,
  markPublished,
  prepareDraft,
  rotateVersions,
} from './drafts.js';
import { Agent, type AgentVersion } from './entities.js';
import { findAgent, findVersion } from './find-agent.js';
import type { AgentHooks } from './hooks.js';
import type { Toolbox } from './toolbox.js';

/** What the caller last read of an agent. A change is refused if any of it has moved on. */
interface Expected {
  expectedVersion?: number | null;
  expectedPublishedVersion?: number | null;
  expectedName?: string | null;
}

/** The use cases that create, change, publish, roll back and delete agents. */
export class Agents {
  constructor(
    private readonly database: Database,
    private readonly toolbox: Toolbox,
    private readonly hooks: () => AgentHooks[],
  ) {}

  async get(caller: Caller, name: string): Promise<Agent> {
    requireRole(caller, 'operator');
    return findAgent(this.database.em(), caller, name);
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<Agent>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Agent, { tenantId: caller.tenantId }, page);
  }

  async byIds(caller: Caller, ids: readonly string[]): Promise<Agent[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Agent, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async create(caller: Caller, input: Input<typeof agentInput>): Promise<Agent> {
    requireRole(caller, 'admin');
    await precompileRegexes(input);
    const agent = await this.database.transaction((em) => this.createIn(em, caller, input));
    await this.learnIntents(agent, agent.publishedVersion);
    return agent;
  }

  /** As part of a larger transaction, whose use case has checked the caller's role. */
  async createIn(em: EntityManager, caller: Caller, input: Input<typeof agentInput>): Promise<Agent> {
    const { name, slug, status = 'active', ...changes } = parseInput(agentInput, input);
    const { tenantId } = caller;
    await lockTenant(em, tenantId);
    const draft = await prepareDraft(em, this.toolbox, tenantId, null, changes);
    if (slug) await checkSlugIsFree(em, tenantId, slug);
    const agent = em.create(Agent, {
      tenantId,
      name,
      slug: slug ?? (await slugFromName(em, tenantId, name)),
      status,
      currentVersion: 0,
      publishedVersion: 0,
    });
    await em.flush();
    markPublished(caller, agent, addVersion(em, caller, agent, draft));
    return agent;
  }

  /** Name, slug and status apply at once. A change of anything else is saved as a draft. */
  async update(
    caller: Caller,
    agentName: string,
    input: Input<typeof agentPatch>,
    expectedName?: string | null,
  ): Promise<Agent> {
    requireRole(caller, 'admin');
    await precompileRegexes(input);
    const { name, slug, status, expected_version, publish, force, ...changes } = parseInput(
      agentPatch,
      input,
    );
    // Pausing an agent must work whatever has become of the things that its config names.
    const draftOver = async (em: EntityManager, base: AgentVersion): Promise<Draft> =>
      Object.keys(changes).length > 0
        ? prepareDraft(em, this.toolbox, caller.tenantId, base, changes)
        : { config: base.config, sharedPrompt: base.sharedPrompt ?? null };

    // Checks ask a model, so they run before any lock is taken, and vouch only for the version that they saw.
    let checked = expected_version;
    if (publish && !force) {
      const em = this.database.em();
      const agent = await findAgent(em, caller, agentName);
      refuseIfStale(agent, { expectedVersion: expected_version });
      const base = await findVersion(em, agent, agent.currentVersion);
      const draft = await draftOver(em, base);
      const changesAnswers = draftDiffers(draft, base) || base.version !== agent.publishedVersion;
      if (changesAnswers && draft.config.checks.length > 0) {
        for (const hook of this.hooks()) await hook.beforePublish?.(agent, draft);
        checked = base.version;
      }
    }

    if (publish)
      await this.learnIntents(await findAgent(this.database.em(), caller, agentName), null, changes.intents);

    return this.change(caller, agentName, { expectedVersion: checked, expectedName }, async (em, agent) => {
      let version = await findVersion(em, agent, agent.currentVersion);
      const draft = await draftOver(em, version);
      if (slug && slug !== agent.slug) await checkSlugIsFree(em, agent.tenantId, slug);

      em.assign(agent, { name, slug, status }, { ignoreUndefined: true });
      if (draftDiffers(draft, version)) version = addVersion(em, caller, agent, draft);
      if (publish) markPublished(caller, agent, version);
    });
  }

  async publish(caller: Caller, agentName: string, input: Input<typeof publishInput> = {}): Promise<Agent> {
    requireRole(caller, 'admin');
    return this.update(caller, agentName, { ...parseInput(publishInput, input), publish: true });
  }

  /**
   * Copies an old version to a new one, and publishes that unless `asDraft`. A copy of the published version always
   * takes its place, since customers get the same, and so the agent is left with nothing to publish.
   */
  async rollback(
    caller: Caller,
    agentName: string,
    version: number,
    { asDraft, ...expected }: Expected & { asDraft?: boolean | null } = {},
  ): Promise<Agent> {
    requireRole(caller, 'admin');
    if (!asDraft) await this.learnIntents(await findAgent(this.database.em(), caller, agentName), version);
    return this.change(caller, agentName, expected, async (em, agent) => {
      const { config, sharedPrompt = null } = await findVersion(em, agent, version);
      await settleFileNames(em, agent.tenantId, config);
      const copy = addVersion(em, caller, agent, { config, sharedPrompt, restoredFrom: version });
      if (!asDraft || version === agent.publishedVersion) markPublished(caller, agent, copy);
    });
  }

  /** Deletes the agent with its versions, channels and conversations. */
  async delete(caller: Caller, agentName: string): Promise<Agent> {
    requireRole(caller, 'admin');
    const afterwards: (() => Promise<void>)[] = [];
    const deleted = await this.database.transaction(async (em) => {
      const agent = await findAgent(em, caller, agentName, { lock: true });
      for (const hook of this.hooks()) {
        const finish = await hook.beforeAgentDelete?.(em, agent);
        if (finish) afterwards.push(finish);
      }
      await em.nativeDelete(Agent, { tenantId: agent.tenantId, id: agent.id });
      return agent;
    });
    for (const finish of afterwards) await this.database.afterCommit(finish);
    return deleted;
  }

  /** The admin waits for the intents to be learned, so that the first customer does not. Null stands for the draft. */
  private async learnIntents(agent: Agent, version: number | null, changed?: Intent[]): Promise<void> {
    const intents =
      changed ??
      (await findVersion(this.database.em(), agent, version ?? agent.currentVersion)).config.intents;
    await new Intents(intents).prepare();
  }

  private change(
    caller: Caller,
    agentName: string,
    expected: Expected,
    apply: (em: EntityManager, agent: Agent) => Promise<void>,
  ): Promise<Agent> {
    return this.database.transaction(async (em) => {
      // The tenant's lock also keeps slugs, templates and providers still while the change is checked.
      await lockTenant(em, caller.tenantId);
      const agent = await findAgent(em, caller, agentName, { lock: true });
      refuseIfStale(agent, expected);
      await apply(em, agent);
      await rotateVersions(em, agent);
      return agent;
    });
  }
}

async function checkSlugIsFree(em: EntityManager, tenantId: string, slug: string): Promise<void> {
  if ((await em.count(Agent, { tenantId, slug })) === 0) return;
  throw new TurnoError(
    'conflict',
    problem('agent_slug_taken', 'Another agent has the slug "{slug}". Choose a different one.', { slug }),
    [issueAt('slug', 'taken', 'is taken')],
  );
}

async function slugFromName(em: EntityManager, tenantId: string, name: string): Promise<string> {
  const base = slugFor(name, 'agent');
  const similar = await em.find(Agent, { tenantId, slug: { $like: `${base}%` } }, { fields: ['slug'] });
  return freeSlug(base, new Set(similar.map(({ slug }) => slug)));
}

function refuseIfStale(
  agent: Agent,
  { expectedVersion, expectedPublishedVersion, expectedName }: Expected,
): void {
  if (typeof expectedVersion === 'number' && expectedVersion !== agent.currentVersion) {
    throw refusal(
      'version_conflict',
      'stale_version',
      'The agent is at version {current}, not {expected}: someone changed it meanwhile. Read it again, and repeat your change.',
      { current: agent.currentVersion, expected: expectedVersion },
    );
  }
  if ((expectedPublishedVersion ?? agent.publishedVersion) !== agent.publishedVersion) {
    throw refusal(
      'version_conflict',
      'published_meanwhile',
      'Someone published version {current} meanwhile. Look at it, and repeat your change.',
      { current: agent.publishedVersion },
    );
  }
  if ((expectedName ?? agent.name) !== agent.name) {
    throw refusal(
      'version_conflict',
      'renamed_meanwhile',
      'Someone renamed the agent to "{name}" meanwhile. Read it again, and repeat your change.',
      { name: agent.name },
    );
  }
}
