import { refusal } from '../../platform/errors.js';

/** Each role may do all that the ones before it may. */
const ROLES = ['run', 'operator', 'admin', 'root'] as const;
export type Role = (typeof ROLES)[number];

/** Who asks, and on which tenant. Every use case takes one. */
export interface Caller {
  tenantId: string;
  role: Role;
  /** How a change is signed: the person's name, the key's name, or `root`. */
  name: string;
  /** Set for a key. */
  keyId?: string;
  /** Set for a person who signed in with their account. */
  userId?: string;
  /** Set for a call that came with the console's cookie. */
  loginId?: string;
}

/** Throws `forbidden` unless the caller has this role or a higher one. Every use case starts with it. */
export function requireRole(caller: Caller, role: Role): void {
  if (ROLES.indexOf(caller.role) >= ROLES.indexOf(role)) return;
  const holder = caller.userId ? 'account' : 'key';
  const needed = role === 'root' ? 'the root token' : `${caller.userId ? '' : 'a key with '}the ${role} role`;
  throw refusal('forbidden', 'role_needed', `This needs ${needed}, and this ${holder} has the {has} role.`, {
    role,
    has: caller.role,
  });
}
