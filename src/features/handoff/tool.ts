import { z } from 'zod';
import type { OutsideTool, ToolSource } from '../../core/agents/tool.js';
import { HANDOFF_TOOL } from '../../engine/handoff.js';

/** It only checks its input. The engine ends the turn on its step, and the commit makes the handoff. */
const handoffToHuman: OutsideTool = {
  name: HANDOFF_TOOL,
  description:
    'Hands the conversation to a person, and ends your part. Use it when the customer asks for one, or needs what you cannot do.',
  reaches: 'outside',
  harmless: true,
  input: z.object({
    reason: z.string().max(1000).nullish().describe('Why, in a sentence for the person who takes over.'),
  }),
  run: async () => ({ result: { handed_off: true } }),
};

export const handoffTools: ToolSource = {
  tools: async (_em, _tenantId, config) => (config.handoff_enabled ? [handoffToHuman] : []),
};
