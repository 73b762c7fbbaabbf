import { Agent } from '../../core/agents/entities.js';
import { findVersion } from '../../core/agents/find-agent.js';
import { contactIdOf } from '../../core/contacts/find-contact.js';
import { Run, Session } from '../../core/conversations/entities.js';
import type { FollowUp, TurnHooks, TurnParties } from '../../core/conversations/turn-hooks.js';
import type { ModelSource } from '../../core/providers/model-source.js';
import type { Database } from '../../platform/database.js';
import type { JobRun } from '../../platform/jobs.js';
import { Memory } from './entities.js';
import { EXTRACTION_PROMPT, extractionInput, factsSection, parseFacts } from './facts.js';

export const MEMORY_JOB = 'remember';
const QUIET_MINUTES = 10;
const MIN_TURNS = 3;
const MAX_TURNS_READ = 50;
/** A contact can have several sessions at once, as in a group and in private. */
const MAX_BOOKMARKS = 20;

/**
 * Has a model note facts about a customer, and puts them in later prompts. Each turn postpones its session's job, so
 * the job runs once the conversation has gone quiet or ended.
 */
export class MemoryExtractor implements TurnHooks {
  constructor(
    private readonly database: Database,
    private readonly models: ModelSource,
  ) {}

  async background({ config, tenantId, agentId, contactId }: TurnParties): Promise<string | null> {
    if (!config.memory_enabled) return null;
    const memory = await this.database.em().findOne(Memory, { tenantId, agentId, contactId });
    return memory?.facts.length ? factsSection(memory.facts) : null;
  }

  followUp({ config, audience, sessionId, contactId }: TurnParties): FollowUp | null {
    // A staff turn can see every customer's rows, so nothing of it may pass into a contact's memory.
    if (!config.memory_enabled || audience !== 'customer') return null;
    const delayMs = Math.min(QUIET_MINUTES, config.session_ttl_minutes) * 60_000;
    return { kind: MEMORY_JOB, key: `${sessionId} ${contactId}`, delayMs };
  }

  async extract({ key, tenantId, signal }: JobRun): Promise<void> {
    const [sessionId = '', author = ''] = key.split(' ');
    const em = this.database.em();
    const contactId = await contactIdOf(em, tenantId, author);
    const session = await em.findOne(Session, { tenantId, id: sessionId });
    const agent = session && (await em.findOne(Agent, { tenantId, id: session.agentId }));
    if (!agent) return;
    const { config } = await findVersion(em, agent, agent.publishedVersion);
    const own = { tenantId, sessionId, contactId, inputMessage: { $ne: '' } };
    if (!config.memory_enabled || (await em.count(Run, own)) < MIN_TURNS) return;

    const owner = { tenantId, agentId: agent.id, contactId };
    const memory = await em.findOne(Memory, owner);
    const earlier = memory?.bookmarks ?? [];
    const readUntil = earlier.find((mark) => mark.sessionId === sessionId)?.readUntil;
    const unread = await em.find(
      Run,
      { ...own, createdAt: { $gt: new Date(readUntil ?? 0) } },
      {
        fields: ['inputMessage', 'replies', 'createdAt'],
        orderBy: { createdAt: 'desc' },
        limit: MAX_TURNS_READ,
      },
    );
    if (!unread[0]) return;
    const bookmarks = [
      { sessionId, readUntil: unread[0].createdAt.toISOString() },
      ...earlier.filter((mark) => mark.sessionId !== sessionId),
    ].slice(0, MAX_BOOKMARKS);

    const question = {
      system: EXTRACTION_PROMPT,
      text: extractionInput(memory?.facts ?? [], unread.toReversed()),
      signal,
    };
    const answer = await this.models.ask({ tenantId, contactId: null }, question, config);
    if ('unavailable' in answer) return;
    const facts = parseFacts(answer.text);
    // An empty answer is more often a model's slip than a customer's wish, so it wipes nothing.
    const save = async (): Promise<void> => {
      const saving = this.database.em();
      const latest = await saving.findOne(Memory, owner);
      if (latest?.revision !== memory?.revision)
        throw new Error('The memory was changed while the model read');
      if (latest) saving.assign(latest, { facts: facts.length > 0 ? facts : latest.facts, bookmarks });
      else saving.create(Memory, { ...owner, facts, bookmarks });
      await saving.flush();
    };
    await this.database.retry(save, { stop: signal });
  }
}
