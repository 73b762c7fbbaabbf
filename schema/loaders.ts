import type { VersionKey } from '../src/core/agents/versions.js';
import { byId, byParent, loader } from './context.js';

const nameOf = ({ agentId, version }: VersionKey): string => `${agentId}:${version}`;

export const load = {
  agent: byId(({ use, caller }, ids) => use.agents.byIds(caller, ids)),
  version: loader(async ({ use, caller }, keys: readonly VersionKey[]) => {
    const versions = new Map((await use.versions.byKeys(caller, keys)).map((row) => [nameOf(row), row]));
    return (key) => versions.get(nameOf(key)) ?? null;
  }),
  versionsOfAgent: byParent(
    ({ use, caller }, ids) => use.versions.ofAgents(caller, ids),
    ({ agentId }) => agentId,
  ),
  channelsOfAgent: byParent(
    ({ use, caller }, ids) => use.channels.ofAgents(caller, ids),
    ({ agentId }) => agentId,
  ),
  session: byId(({ use, caller }, ids) => use.sessions.byIds(caller, ids)),
  contact: loader(async ({ use, caller }, ids: readonly string[]) => {
    const contacts = await use.contacts.byIds(caller, ids);
    return (id) => contacts.get(id) ?? null;
  }),
  conversation: byId(({ use, caller }, ids) => use.sessions.conversationsByIds(caller, ids)),
  run: byId(({ use, caller }, ids) => use.runs.byIds(caller, ids)),
  deliveriesOfRun: byParent(
    ({ use, caller }, ids) => use.deliveries.ofRuns(caller, ids),
    ({ sourceId }) => sourceId,
  ),
  tokensThisMonth: loader(async ({ use, caller }, ids: readonly string[]) => {
    const spent = await use.reports.tokensThisMonth(caller, ids);
    return (id) => spent.get(id) ?? 0;
  }),
};
