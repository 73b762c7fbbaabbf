import { gql } from '../api/graphql.js';

export const AGENT_NAMES = gql(`query AgentNames { agents(first: 100) { nodes { id name slug } } }`);
