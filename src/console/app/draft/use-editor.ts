import { useState } from 'react';
import { asApiError, request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { refetchAll, useQuery } from '../api/queries.js';
import type { Bind } from '../ui/form.js';
import { AGENT, AGENT_SUMMARY, type Agent, type AgentValues, agentOf, type Config } from './config.js';
import { AGENT_CONFIG } from './config-fragment.js';
import { type Clash, type Edits, giveWay, rebase, same } from './merge.js';

const LATEST = gql(`query LatestVersion($agent: ID!) { agent(agent: $agent) { ...AgentSummary } }`, [
  AGENT_SUMMARY,
]);
const UPDATE = gql(
  `mutation UpdateAgent($agent: ID!, $input: AgentPatch!, $version: Int, $name: String) {
  agent: updateAgent(agent: $agent, input: $input, expectedVersion: $version, expectedName: $name) {
    ...AgentSummary
    config { ...EditableConfig }
  }
}`,
  [AGENT_SUMMARY, AGENT_CONFIG],
);

/** An agent's draft with the unsaved edits to it, which the tabs of its page share. */
export interface Editor {
  /** The version that the edits were made on. It changes only when this editor saves or reloads. */
  agent: Agent;
  values: AgentValues;
  bind: Bind<AgentValues>;
  unsaved: boolean;
  /** Someone else has saved since. */
  stale: boolean;
  /** Where saving the edits would replace what someone else has saved. */
  clashes: Clash[];
  /** How often the flow has come from elsewhere. An undo must not reach back past that. */
  flowLoads: number;
  /** Saves the unsaved edits. */
  save(): Promise<void>;
  /** Saves a change at once. If someone else has saved since, it is worked out again from their version. */
  change(changesTo: (config: Config) => Edits): Promise<void>;
  discard(): void;
  /** Drops the edits that clash. */
  keepTheirs(): void;
  /** Loads the latest version, and merges the edits into it. */
  reload(): Promise<void>;
}

type State = Pick<Editor, 'agent' | 'clashes' | 'flowLoads'> & { edits: Edits };

const valuesOf = ({ name, status, config }: Agent): AgentValues => ({ name, status, ...config });

/** The state once `agent` is what is stored. `sent` are the edits that were saved to make it. */
function withStored(state: State, agent: Agent, sent?: Edits): State {
  const base = { ...valuesOf(state.agent), ...sent };
  const { edits, clashes } = rebase(state.edits, base, valuesOf(agent));
  const earlier = sent ? [] : state.clashes.filter(({ field }) => field in edits);
  const flowLoads = state.flowLoads + Number(!sent && !same(base.flow, agent.config.flow));
  return { agent, edits, clashes: [...earlier, ...clashes], flowLoads };
}

export function useEditor(initial: Agent): Editor {
  const [{ agent, edits, clashes, flowLoads }, setState] = useState<State>({
    agent: initial,
    edits: {},
    clashes: [],
    flowLoads: 0,
  });
  const [saving, setSaving] = useState(false);
  const polled = useQuery(LATEST, { agent: agent.id }, { pollMs: 4000 }).data?.agent;
  const latest = polled && polled.currentVersion >= agent.currentVersion ? polled : agent;
  const saved = valuesOf(agent);
  const values = { ...saved, ...edits };
  const read = async (): Promise<Agent> => agentOf(await request(AGENT, { agent: agent.id })) ?? agent;
  const send = async (base: Agent, input: Edits): Promise<Agent> => {
    const name = input.name === undefined ? null : base.name;
    return (
      agentOf(await request(UPDATE, { agent: base.id, input, version: base.currentVersion, name })) ?? base
    );
  };
  const store = async (work: () => Promise<Agent>, sent?: Edits): Promise<void> => {
    setSaving(true);
    try {
      const stored = await work();
      setState((state) => withStored(state, stored, sent));
    } finally {
      setSaving(false);
      refetchAll();
    }
  };
  const renamed = latest.name !== agent.name && 'name' in edits;
  return {
    agent: {
      ...agent,
      publishedVersion: latest.publishedVersion,
      sharedPromptChanged: latest.sharedPromptChanged,
    },
    values,
    bind: (key) => ({
      path: key,
      value: values[key],
      onChange: (value) =>
        setState((state) => {
          const next = { ...state.edits, [key]: value };
          // A value equal to the saved one is no edit, unless a save under way is about to replace it.
          if (!saving && same(value, saved[key])) delete next[key];
          return { ...state, edits: next };
        }),
    }),
    unsaved: Object.keys(edits).length > 0,
    stale: !saving && (latest.currentVersion > agent.currentVersion || renamed),
    clashes: clashes.filter(({ field }) => field in edits),
    flowLoads,
    save: () => store(() => send(agent, edits), edits),
    change: (changesTo) =>
      store(async () => {
        try {
          return await send(agent, changesTo(agent.config));
        } catch (error) {
          if (asApiError(error).problem.code !== 'stale_version') throw error;
          const theirs = await read();
          return send(theirs, changesTo(theirs.config));
        }
      }),
    discard: () => setState((state) => ({ ...state, edits: {}, clashes: [] })),
    keepTheirs: () =>
      setState((state) => ({
        ...state,
        edits: giveWay(state.edits, valuesOf(state.agent), state.clashes),
        clashes: [],
        flowLoads: state.flowLoads + 1,
      })),
    reload: () => store(read),
  };
}
