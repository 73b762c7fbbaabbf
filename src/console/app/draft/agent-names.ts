import { gql } from '../api/graphql.js';

export const AGENT_NAMES = gql(`query AgentNames($after: String) {
  page: agents(first: 100, after: $after) { nodes { id name slug } pageInfo { hasNextPage endCursor } }
}`);
