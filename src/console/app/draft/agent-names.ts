import { gql, type RowOf } from '../api/graphql.js';

export const AGENT_NAMES = gql(`query AgentNames($after: String) {
  page: agents(first: 100, after: $after) { nodes { id name slug status } pageInfo { hasNextPage endCursor } }
}`);

/** The agent that a form starts with: the first active one, since a paused one, such as the demo, would not answer. */
export function firstActive(agents: RowOf<typeof AGENT_NAMES>[] = []): string | undefined {
  return (agents.find(({ status }) => status === 'ACTIVE') ?? agents[0])?.id;
}
