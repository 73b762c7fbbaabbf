import { gql } from '../api/client.js';

export const AGENT_NAMES = gql<{
  agents: { nodes: { id: string; name: string; slug: string }[] };
}>`query AgentNames { agents(first: 100) { nodes { id name slug } } }`;
