import { useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { refetchAll, useQuery } from '../api/queries.js';
import type { Bind } from '../ui/form.js';
import type { Agent, AgentValues } from './config.js';
import { AGENT, agentOf } from './config.js';

const LATEST = gql(`query LatestVersion($agent: ID!) {
  agent(agent: $agent) { currentVersion publishedVersion }
}`);
const UPDATE = gql(`mutation UpdateAgent($agent: ID!, $input: AgentPatch!, $version: Int) {
  updateAgent(agent: $agent, input: $input, expectedVersion: $version) { currentVersion }
}`);

/** An agent's draft with the unsaved edits to it, which the tabs of its page share. */
export interface Editor {
  /** The version that the edits were made on. It changes only when this editor saves or reloads. */
  agent: Agent;
  values: AgentValues;
  bind: Bind<AgentValues>;
  unsaved: boolean;
  /** Someone else has saved a later version. */
  stale: boolean;
  /** Saves these changes, or else the unsaved edits. */
  save(changes?: Partial<AgentValues>): Promise<void>;
  discard(): void;
  reload(): Promise<void>;
}

export function useEditor(initial: Agent): Editor {
  const [agent, setAgent] = useState(initial);
  const [edits, setEdits] = useState<Partial<AgentValues>>({});
  const [saving, setSaving] = useState(false);
  const latest = useQuery(LATEST, { agent: agent.id }, { pollMs: 4000 }).data?.agent ?? agent;
  const saved: AgentValues = { name: agent.name, status: agent.status, ...agent.config };
  const values = { ...saved, ...edits };
  const read = async (): Promise<Agent> => agentOf(await request(AGENT, { agent: agent.id })) ?? agent;
  return {
    agent: { ...agent, publishedVersion: latest.publishedVersion },
    values,
    bind: (key) => ({
      path: key,
      value: values[key],
      onChange: (value) =>
        setEdits((last) => {
          const next = { ...last, [key]: value };
          // A value equal to the saved one is no edit, unless a save under way is about to replace it.
          if (!saving && JSON.stringify(value) === JSON.stringify(saved[key])) delete next[key];
          return next;
        }),
    }),
    unsaved: Object.keys(edits).length > 0,
    stale: !saving && latest.currentVersion > agent.currentVersion,
    async save(changes = edits) {
      setSaving(true);
      try {
        await request(UPDATE, { agent: agent.id, input: changes, version: agent.currentVersion });
        setAgent(await read());
        // What was typed while the save was on its way stays unsaved.
        const sent = new Map(Object.entries(changes));
        setEdits((now) =>
          Object.fromEntries(Object.entries(now).filter(([key, value]) => sent.get(key) !== value)),
        );
      } finally {
        setSaving(false);
        refetchAll();
      }
    },
    discard: () => setEdits({}),
    reload: async () => setAgent(await read()),
  };
}
