import { isDeepStrictEqual } from 'node:util';
import { createTwoFilesPatch } from 'diff';
import type { Database } from '../../platform/database.js';
import { type Caller, requireRole } from '../access/caller.js';
import { AgentVersion } from './entities.js';
import { findAgent, findVersion } from './find-agent.js';

/** Beyond this many changed lines a line diff takes long and tells little. */
const MAX_CHANGED_LINES = 1000;

/** One config field that differs between two versions. */
export interface VersionChange {
  field: string;
  before: unknown;
  after: unknown;
  /** A unified diff, or null when nearly everything changed. */
  patch: string | null;
}

export interface VersionKey {
  agentId: string;
  version: number;
}

/** The use cases that read and compare an agent's versions. */
export class Versions {
  constructor(private readonly database: Database) {}

  async get(caller: Caller, agentName: string, version: number): Promise<AgentVersion> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    return findVersion(em, await findAgent(em, caller, agentName), version);
  }

  async byKeys(caller: Caller, keys: readonly VersionKey[]): Promise<AgentVersion[]> {
    requireRole(caller, 'admin');
    return this.database.em().find(AgentVersion, { tenantId: caller.tenantId, $or: [...keys] });
  }

  /** All that are kept of these agents, newest first. */
  async ofAgents(caller: Caller, agentIds: readonly string[]): Promise<AgentVersion[]> {
    requireRole(caller, 'admin');
    const where = { tenantId: caller.tenantId, agentId: { $in: [...agentIds] } };
    return this.database.em().find(AgentVersion, where, { orderBy: { version: 'desc' } });
  }

  async diff(caller: Caller, agentName: string, from: number, to: number): Promise<VersionChange[]> {
    const fieldsOf = async (version: number): Promise<Record<string, unknown>> => {
      const { config, sharedPrompt } = await this.get(caller, agentName, version);
      return { ...config, shared_prompt: sharedPrompt };
    };
    const [older, newer] = [await fieldsOf(from), await fieldsOf(to)];
    const changes = Object.keys({ ...older, ...newer })
      .sort()
      .map((field) => ({ field, before: older[field] ?? null, after: newer[field] ?? null }))
      .filter(({ before, after }) => !isDeepStrictEqual(before, after));
    return Promise.all(
      changes.map(async (change) => ({ ...change, patch: await linePatch(change, from, to) })),
    );
  }
}

function linePatch(
  { field, before, after }: Omit<VersionChange, 'patch'>,
  from: number,
  to: number,
): Promise<string | null> {
  const lines = (value: unknown): string =>
    `${typeof value === 'string' ? value : JSON.stringify(value, null, 2)}\n`;
  return new Promise((resolve) => {
    // Given a callback, the library returns to the event loop for each changed line.
    createTwoFilesPatch(field, field, lines(before), lines(after), `v${from}`, `v${to}`, {
      maxEditLength: MAX_CHANGED_LINES,
      callback: (patch) => resolve(patch ?? null),
    });
  });
}
