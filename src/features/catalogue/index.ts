import type { Feature } from '../../core/feature.js';
import { findTool } from './find-tool.js';

/** Finds products, parts and treatments by a customer's words, for the nodes that answer with no model. */
export const catalogue = {
  start: ({ database }) => ({
    use: {},
    tools: {
      tools: async (_em, _tenantId, { tools_scope: scope }) => {
        const queried = Object.keys(scope).filter((name) => scope[name]?.includes('query'));
        return queried.length > 0 ? [findTool(database, queried)] : [];
      },
      names: async () => [],
    },
  }),
} satisfies Feature;
