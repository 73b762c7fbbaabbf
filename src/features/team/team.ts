import { type Caller, requireRole } from '../../core/access/caller.js';
import { findMembers, type Member } from '../../core/access/members.js';
import type { Database } from '../../platform/database.js';

/** A tenant's people. */
export class Team {
  constructor(private readonly database: Database) {}

  async members(caller: Caller): Promise<Member[]> {
    requireRole(caller, 'operator');
    return findMembers(this.database.em(), caller.tenantId);
  }
}
