import { randomBytes } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { hashKey } from '../../core/access/api-keys.js';
import { AccountLink, Membership, type User } from '../../core/access/entities.js';
import { isEmail, says } from '../../platform/input.js';

export const HOUR_MS = 3_600_000;

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254, { abort: true })
  .refine(isEmail, says('bad_account_email', 'must be an email address'));

export const mailLanguage = z.enum(['en', 'es']).nullish();

/** A link as it is handed out, this once. */
export interface NewLink {
  id: string;
  email: string;
  path: string;
  url: string;
  expiresAt: Date;
  mailed: boolean;
}

/** The token is in the fragment, which a browser sends to no server and no proxy logs. */
export function linkPath(token: string): string {
  return `/console/join#${token}`;
}

/** Makes a link in the caller's transaction, in place of the one that was made for the same purpose. */
export async function issueLink(
  em: EntityManager,
  baseUrl: string,
  {
    hours,
    ...link
  }: Pick<AccountLink, 'kind' | 'email'> &
    Partial<Pick<AccountLink, 'tenantId' | 'role' | 'makerId'>> & { hours: number },
): Promise<NewLink> {
  await em.nativeDelete(AccountLink, { kind: link.kind, email: link.email, tenantId: link.tenantId ?? null });
  const token = randomBytes(32).toString('base64url');
  const made = em.create(AccountLink, {
    ...link,
    hash: hashKey(token),
    expiresAt: new Date(Date.now() + hours * HOUR_MS),
  });
  await em.flush();
  const path = linkPath(token);
  return {
    id: made.id,
    email: made.email,
    expiresAt: made.expiresAt,
    path,
    url: baseUrl + path,
    mailed: false,
  };
}

/** Whoever holds a reset link holds the account. So a tenant's admin may have one only for an account that opens nothing else. */
export async function isOnlyIn(em: EntityManager, user: User, tenantId: string): Promise<boolean> {
  const memberships = await em.find(Membership, { userId: user.id });
  return !user.ownsServer && memberships.length === 1 && memberships[0]?.tenantId === tenantId;
}
