import { gql } from '../api/graphql.js';

export const PROMPT_NAMES = gql(`query PromptNames($after: String) {
  page: promptTemplates(first: 100, after: $after) { nodes { slug name fields } pageInfo { hasNextPage endCursor } }
}`);
