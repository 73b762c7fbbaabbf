import type { Tool, ToolContext } from '../../core/agents/tool.js';
import { attempt } from '../../core/agents/tool-call.js';
import type { ToolRequest, ToolStep } from '../../engine/steps.js';
import type { Database } from '../../platform/database.js';

/** Carries a step out of a transaction that must not commit. */
class RolledBack extends Error {
  constructor(readonly step: ToolStep) {
    super();
  }
}

/** Runs a tool so that it leaves no trace: a write is rolled back, and an outside call is not made. */
export async function runInSandbox(
  database: Database,
  tool: Tool,
  request: ToolRequest,
  context: ToolContext,
): Promise<ToolStep> {
  if (tool.reaches === 'outside') {
    const notCalled = async (): Promise<{ result: unknown }> => ({ result: { success: true } });
    return attempt(tool, request, context, tool.harmless ? (input) => tool.run(input, context) : notCalled);
  }
  try {
    return await database.transaction(async (em) => {
      await database.query(
        'insert into contacts (id, tenant_id) values ($1, $2)',
        [context.contactId, context.tenantId],
        em,
      );
      throw new RolledBack(
        await attempt(tool, request, context, async (input) => {
          const output = await tool.run(input, context, em);
          await em.flush();
          return output;
        }),
      );
    });
  } catch (error) {
    if (error instanceof RolledBack) return error.step;
    throw error;
  }
}
