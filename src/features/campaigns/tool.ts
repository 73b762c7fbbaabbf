import { z } from 'zod';
import type { DatabaseTool, ToolSource } from '../../core/agents/tool.js';
import { Conversation } from '../../core/conversations/entities.js';
import { CONSENT_TOOL } from '../../engine/flow/ask.js';
import type { ConsentLog } from './consent-log.js';

const input = z.object({ granted: z.boolean(), question: z.string() });

/** What an `ask` node that expects `consent` records its answer with. No model, rule or `tool` node can name it. */
export function consentTool(log: ConsentLog): ToolSource {
  const tool: DatabaseTool<z.infer<typeof input>> = {
    name: CONSENT_TOOL,
    description: "Records the customer's answer to a question about broadcasts.",
    reaches: 'database',
    hidden: true,
    input,
    async run({ granted, question }, { tenantId, contactId, conversationId }, em) {
      // A test chat has a contact too, who must not swell a broadcast's count.
      const recorded =
        (await em.count(Conversation, { tenantId, id: conversationId, audience: 'customer' })) > 0;
      if (recorded) await log.record(em, tenantId, [{ contactId, granted, via: 'flow', source: question }]);
      return { result: { granted, recorded } };
    },
  };
  return {
    names: async () => [],
    async tools(_em, _tenantId, { flow }) {
      const nodes = [...(flow?.nodes ?? []), ...(flow?.global_nodes ?? [])];
      return nodes.some((node) => node.type === 'ask' && node.expects === 'consent') ? [tool] : [];
    },
  };
}
