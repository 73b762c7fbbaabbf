import type { EntityManager } from '@mikro-orm/postgresql';
import { type MemberRole, Membership, User } from './entities.js';

/** A person of a tenant's team. */
export interface Member {
  /** The account's id, which is `Caller.userId`. */
  id: string;
  name: string;
  email: string;
  role: MemberRole;
}

/** A tenant's team by name, or those of it that have one of `ids`. */
export async function findMembers(
  em: EntityManager,
  tenantId: string,
  ids?: readonly string[],
): Promise<Member[]> {
  const memberships = await em.find(Membership, { tenantId });
  const roles = new Map(memberships.map(({ userId, role }) => [userId, role]));
  const wanted = [...roles.keys()].filter((id) => ids?.includes(id) ?? true);
  const users = await em.find(User, { id: { $in: wanted } }, { orderBy: { name: 'asc', id: 'asc' } });
  return users.map(({ id, name, email }) => ({ id, name, email, role: roles.get(id) ?? 'operator' }));
}
