import type { Origin } from '../../channel-host/switchboard.js';
import type { Database } from '../../platform/database.js';
import { isUniqueViolation } from '../../platform/database-errors.js';

export async function moveChat(database: Database, origin: Origin, from: string, to: string): Promise<void> {
  try {
    await database.query(
      `update conversations set external_ref = $5
       where tenant_id = $1 and agent_id = $2 and external_type = $3 and external_ref = $4`,
      [origin.tenantId, origin.agentId, origin.externalType, from, to],
    );
  } catch (error) {
    // A message from the new address came first, and has started a conversation there. Both are kept.
    if (!isUniqueViolation(error)) throw error;
  }
}
