import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { hashKey } from '../../core/access/api-keys.js';
import {
  AccountLink,
  AuditEntry,
  type MemberRole,
  Membership,
  Tenant,
  User,
} from '../../core/access/entities.js';
import { DEFAULT_TENANT, lockTenant } from '../../core/access/tenants.js';
import { isUniqueViolation } from '../../platform/database-errors.js';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { parseInput } from '../../platform/input.js';
import { type Accounts, type Opened, passwordLimits, personName } from './accounts.js';
import { emailAddress, HOUR_MS, isOnlyIn, linkPath } from './links.js';
import type { TeamNeeds } from './needs.js';
import { hashPassword, newPassword, typedPassword } from './passwords.js';

const FIRST = 'first.';

const withToken = z.object({ token: z.string().max(200) });
const newAccount = z.object({ name: personName, password: newPassword });

/** What a link is for, which tells the console what to ask. `join` is an invitation of someone who has an account. */
export interface Purpose {
  kind: 'first' | 'invitation' | 'join' | 'reset';
  email?: string;
  tenantName?: string;
}

function deadLink(): TurnoError {
  return refusal(
    'not_found',
    'dead_link',
    'This link was used, has expired or is cut short. Sign in, or ask for a new one.',
  );
}

/** Opening a link: the first start's, an invitation or a reset. Each signs the person in. */
export class Joining {
  constructor(
    private readonly needs: TeamNeeds,
    private readonly accounts: Accounts,
  ) {}

  /** The path of a link that makes the server's owner, for a day. Null once there is an account. */
  async firstLink(): Promise<string | null> {
    const isEmpty = (await this.needs.database.em().count(User)) === 0;
    return isEmpty ? linkPath(this.firstToken(Date.now() + 24 * HOUR_MS)) : null;
  }

  async purpose(input: unknown): Promise<Purpose> {
    const { token } = parseInput(withToken, input);
    const em = this.needs.database.em();
    if (token.startsWith(FIRST)) {
      await this.checkFirst(em, token);
      return { kind: 'first' };
    }
    const { kind, email, tenantId } = await findLink(em, token);
    if (kind === 'reset' || !tenantId) return { kind, email };
    const { name: tenantName } = await em.findOneOrFail(Tenant, tenantId);
    return {
      kind: (await isInUse(em, await em.findOne(User, { email }))) ? 'join' : kind,
      email,
      tenantName,
    };
  }

  async accept(input: unknown, address: string): Promise<Opened> {
    const { token } = parseInput(withToken, input);
    const { kind, email = '' } = await this.purpose(input);
    switch (kind) {
      case 'first':
        return this.makeOwner(token, input);
      case 'invitation':
        return this.joinAsNew(token, input);
      case 'join':
        return this.joinAsKnown(token, email, input, address);
      case 'reset':
        return this.reset(token, email, input, address);
    }
  }

  private async makeOwner(token: string, input: unknown): Promise<Opened> {
    const { password, ...person } = parseInput(newAccount.extend({ email: emailAddress }), input);
    const passwordHash = await hashPassword(password);
    return this.needs.database.transaction(async (em) => {
      const tenant = await em.findOneOrFail(
        Tenant,
        { slug: DEFAULT_TENANT },
        { lockMode: LockMode.PESSIMISTIC_WRITE },
      );
      await this.checkFirst(em, token);
      return this.admit(em, em.create(User, { ...person, passwordHash, ownsServer: true }), tenant, 'admin');
    });
  }

  /** An account that is in no team opens nothing, so an invitation may start it afresh. */
  private async joinAsNew(token: string, input: unknown): Promise<Opened> {
    const { name, password } = parseInput(newAccount, input);
    const passwordHash = await hashPassword(password);
    try {
      return await this.needs.database.transaction(async (em) => {
        const { email, tenant, role } = await useInvitation(em, token);
        const former = await em.findOne(User, { email }, { lockMode: LockMode.PESSIMISTIC_WRITE });
        if (await isInUse(em, former)) throw madeMeanwhile();
        if (former) await this.accounts.setPassword(em, em.assign(former, { name }), passwordHash);
        return this.admit(em, former ?? em.create(User, { email, name, passwordHash }), tenant, role);
      });
    } catch (error) {
      throw isUniqueViolation(error) ? madeMeanwhile() : error;
    }
  }

  /** The admin who invites holds the link too, so it alone must not open an account. */
  private async joinAsKnown(token: string, email: string, input: unknown, address: string): Promise<Opened> {
    const { password } = parseInput(z.object({ password: typedPassword }), input);
    const checked = await this.accounts.withPassword(email, password, address);
    if (!checked) throw invalidField('password', 'not_your_password', 'is not your password');
    return this.needs.database.transaction(async (em) => {
      const { tenant, role } = await useInvitation(em, token);
      return this.admit(em, await this.accounts.lockUnchanged(em, checked), tenant, role);
    });
  }

  private async reset(token: string, email: string, input: unknown, address: string): Promise<Opened> {
    const { database, authenticator, audit, attempts } = this.needs;
    const hash = await hashPassword(parseInput(z.object({ password: newPassword }), input).password);
    const cookie = await database.transaction(async (em) => {
      const user = await em.findOneOrFail(User, { email }, { lockMode: LockMode.PESSIMISTIC_WRITE });
      const { tenantId } = await findLink(em, token);
      // The account may have joined another tenant since an admin made the link.
      if (tenantId && !(await isOnlyIn(em, user, tenantId))) throw deadLink();
      await this.accounts.setPassword(em, user, hash);
      await audit.recordAbout(em, user, 'resetPassword');
      return authenticator.logins.open({ userId: user.id }, false, em);
    });
    await attempts.clear(passwordLimits(email, address).slice(1));
    return { cookie, remembered: false };
  }

  private async admit(em: EntityManager, user: User, tenant: Tenant, role: MemberRole): Promise<Opened> {
    await em.flush();
    const { id: userId, name } = user;
    em.create(Membership, { tenantId: tenant.id, userId, role });
    em.create(AuditEntry, {
      tenantId: tenant.id,
      author: name,
      userId,
      action: 'joinTeam',
      targetId: userId,
      subject: name,
      fields: [],
    });
    const cookie = await this.needs.authenticator.logins.open({ userId }, false, em);
    return { cookie, remembered: false, tenant: tenant.slug };
  }

  /** It is signed and not stored, so every process takes the one that any other printed. */
  private firstToken(expires: number): string {
    return `${FIRST}${expires}.${this.needs.cipher.derive(`first account ${expires}`)}`;
  }

  private async checkFirst(em: EntityManager, token: string): Promise<void> {
    const expires = Number(token.split('.')[1]);
    const isOurs = hashKey(token) === hashKey(this.firstToken(expires)) && expires > Date.now();
    if (!isOurs || (await em.count(User)) > 0) throw deadLink();
  }
}

function madeMeanwhile(): TurnoError {
  return refusal(
    'conflict',
    'account_made_meanwhile',
    'This email got an account just now. Open the link again.',
  );
}

async function isInUse(em: EntityManager, user: User | null): Promise<boolean> {
  return user !== null && (user.ownsServer || (await em.count(Membership, { userId: user.id })) > 0);
}

async function findLink(em: EntityManager, token: string): Promise<AccountLink> {
  const link = await em.findOne(AccountLink, { hash: hashKey(token), expiresAt: { $gt: new Date() } });
  if (!link) throw deadLink();
  return link;
}

async function useInvitation(
  em: EntityManager,
  token: string,
): Promise<{ email: string; tenant: Tenant; role: MemberRole }> {
  const { id, email, tenantId, role } = await findLink(em, token);
  if (!tenantId || !role) throw deadLink();
  const tenant = await lockTenant(em, tenantId);
  if ((await em.nativeDelete(AccountLink, { id })) === 0) throw deadLink();
  return { email, tenant, role };
}
