import DataLoader from 'dataloader';
import type { Agent, AgentVersion } from '../src/agents/entities.js';
import type { VersionKey } from '../src/agents/versions.js';
import type { Channel } from '../src/channel-host/entities.js';
import type { Contact, Conversation, Delivery, Run, Session } from '../src/sessions/entities.js';
import type { Caller } from '../src/tenants/caller.js';
import type { UseCases } from '../src/use-cases.js';

type One<Row, Key = string> = DataLoader<Key, Row | null>;
type Many<Row> = DataLoader<string, Row[]>;

export interface Context {
  use: UseCases;
  caller: Caller;
  /** What the rows of a list refer to is read for all of them in one query. */
  load: {
    agent: One<Agent>;
    version: One<AgentVersion, VersionKey>;
    versionsOfAgent: Many<AgentVersion>;
    channelsOfAgent: Many<Channel>;
    session: One<Session>;
    contact: One<Contact>;
    conversation: One<Conversation>;
    run: One<Run>;
    deliveriesOfRun: Many<Delivery>;
    tokensThisMonth: DataLoader<string, number>;
  };
}

/** Nothing is cached, so a mutation never sees what an earlier one in the same request has changed since. */
function loader<Key, Value>(
  read: (keys: readonly Key[]) => Promise<(key: Key) => Value>,
): DataLoader<Key, Value> {
  return new DataLoader<Key, Value>(async (keys) => keys.map(await read([...new Set(keys)])), {
    cache: false,
  });
}

function byId<Row extends { id: string }>(read: (ids: readonly string[]) => Promise<Row[]>): One<Row> {
  return loader(async (ids) => {
    const rows = new Map((await read(ids)).map((row) => [row.id, row]));
    return (id) => rows.get(id) ?? null;
  });
}

function byParent<Row>(
  read: (ids: readonly string[]) => Promise<Row[]>,
  parentOf: (row: Row) => string,
): Many<Row> {
  return loader(async (ids) => {
    const groups = new Map(ids.map((id): [string, Row[]] => [id, []]));
    for (const row of await read(ids)) groups.get(parentOf(row))?.push(row);
    return (id) => groups.get(id) ?? [];
  });
}

export function createContext(use: UseCases, caller: Caller): Context {
  return {
    use,
    caller,
    load: {
      agent: byId((ids) => use.agents.byIds(caller, ids)),
      version: loader(async (keys) => {
        const nameOf = ({ agentId, version }: VersionKey): string => `${agentId}:${version}`;
        const versions = new Map((await use.versions.byKeys(caller, keys)).map((row) => [nameOf(row), row]));
        return (key) => versions.get(nameOf(key)) ?? null;
      }),
      versionsOfAgent: byParent(
        (ids) => use.versions.ofAgents(caller, ids),
        ({ agentId }) => agentId,
      ),
      channelsOfAgent: byParent(
        (ids) => use.channels.ofAgents(caller, ids),
        ({ agentId }) => agentId,
      ),
      session: byId((ids) => use.sessions.byIds(caller, ids)),
      contact: byId((ids) => use.sessions.contactsByIds(caller, ids)),
      conversation: byId((ids) => use.sessions.conversationsByIds(caller, ids)),
      run: byId((ids) => use.runs.byIds(caller, ids)),
      deliveriesOfRun: byParent(
        (ids) => use.deliveries.ofRuns(caller, ids),
        ({ runId }) => runId,
      ),
      tokensThisMonth: loader(async (ids) => {
        const spent = await use.reports.tokensThisMonth(caller, ids);
        return (id) => spent.get(id) ?? 0;
      }),
    },
  };
}
