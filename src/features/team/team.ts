import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import {
  AccountLink,
  MEMBER_ROLES,
  type MemberRole,
  Membership,
  Tenant,
  User,
} from '../../core/access/entities.js';
import { findMembers, type Member } from '../../core/access/members.js';
import { DEFAULT_TENANT, lockTenant } from '../../core/access/tenants.js';
import { invalidField, messageOf, notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { idOrNothing } from '../../platform/slug.js';
import { emailAddress, isOnlyIn, issueLink, mailLanguage, type NewLink } from './links.js';
import { invitationMail } from './mails.js';
import type { TeamNeeds } from './needs.js';

/** Members and open invitations together. */
const MAX_PEOPLE = 200;

const invitationInput = z.strictObject({
  email: emailAddress,
  role: z.enum(MEMBER_ROLES),
  language: mailLanguage,
});

/** What an admin does about a tenant's people. */
export class Team {
  constructor(private readonly needs: TeamNeeds) {}

  async members(caller: Caller): Promise<Member[]> {
    requireRole(caller, 'operator');
    return findMembers(this.needs.database.em(), caller.tenantId);
  }

  async invitations(caller: Caller): Promise<AccountLink[]> {
    requireRole(caller, 'admin');
    return openInvitations(this.needs.database.em(), caller.tenantId);
  }

  /** It adds nobody: a person joins only by opening the link. */
  async invite(caller: Caller, input: Input<typeof invitationInput>): Promise<NewLink> {
    requireRole(caller, 'admin');
    const { email, role, language } = parseInput(invitationInput, input);
    const { database, attempts, baseUrl, sendMail, log } = this.needs;
    const { tenantId } = caller;
    await attempts.count([{ of: `invitations ${tenantId}`, most: 60, minutes: 60 }]);
    const { tenant, link } = await database.transaction(async (em) => {
      const tenant = await lockTenant(em, tenantId);
      const members = await findMembers(em, tenantId);
      if (members.some((member) => member.email === email))
        throw invalidField('email', 'already_member', 'is already in this team');
      const people = [...members, ...(await openInvitations(em, tenantId))];
      if (people.filter((person) => person.email !== email).length >= MAX_PEOPLE) {
        throw refusal(
          'conflict',
          'team_full',
          'A team has at most {maximum} people, invited ones included.',
          {
            maximum: MAX_PEOPLE,
          },
        );
      }
      const made = {
        kind: 'invitation',
        email,
        tenantId,
        role,
        makerId: makerOf(caller),
        hours: 7 * 24,
      } as const;
      return { tenant, link: await issueLink(em, baseUrl(), made) };
    });
    if (!sendMail) return link;
    try {
      await sendMail(invitationMail(link, caller.name, tenant.name, language));
      return { ...link, mailed: true };
    } catch (error) {
      log.warn({ cause: messageOf(error) }, 'An invitation could not be mailed');
      return link;
    }
  }

  async revokeInvitation(caller: Caller, id: string): Promise<AccountLink> {
    requireRole(caller, 'admin');
    const em = this.needs.database.em();
    const link = await em.findOne(AccountLink, {
      tenantId: caller.tenantId,
      kind: 'invitation',
      id: idOrNothing(id),
    });
    if (!link) throw notFound('invitation', id);
    await em.nativeDelete(AccountLink, { id: link.id });
    return link;
  }

  async setRole(caller: Caller, who: string, role: MemberRole): Promise<Member> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) => {
      const member = await lockMember(em, caller, who);
      if (role !== 'admin') await dropAdminRights(em, caller, member);
      await em.nativeUpdate(Membership, { tenantId: caller.tenantId, userId: member.id }, { role });
      return { ...member, role };
    });
  }

  async remove(caller: Caller, who: string): Promise<Member> {
    requireRole(caller, 'admin');
    const { database, authenticator } = this.needs;
    const { tenantId } = caller;
    return database.transaction(async (em) => {
      const member = await lockMember(em, caller, who);
      await dropAdminRights(em, caller, member);
      await em.nativeDelete(Membership, { tenantId, userId: member.id });
      await em.nativeDelete(AccountLink, { tenantId, email: member.email });
      await authenticator.logins.endAllOf(em, member.id);
      return member;
    });
  }

  /** Root gets one for any account, in whichever tenant. */
  async resetLink(caller: Caller, who: string): Promise<NewLink> {
    requireRole(caller, 'admin');
    const { database, audit, baseUrl } = this.needs;
    const isRoot = caller.role === 'root';
    return database.transaction(async (em) => {
      const id = isRoot ? idOrNothing(who) : (await lockMember(em, caller, who)).id;
      const named = isRoot && who.includes('@') ? { email: who.trim().toLowerCase() } : { id };
      const user = await em.findOne(User, named, { lockMode: LockMode.PESSIMISTIC_WRITE });
      if (!user) throw notFound('member', who);
      if (!isRoot && !(await isOnlyIn(em, user, caller.tenantId))) {
        throw refusal(
          'forbidden',
          'account_shared',
          'This account also opens another tenant, so only its owner, by mail, or whoever runs the server can reset it.',
        );
      }
      await audit.recordAbout(em, user, 'createResetLink', caller);
      const tenantId = isRoot ? null : caller.tenantId;
      return issueLink(em, baseUrl(), {
        kind: 'reset',
        email: user.email,
        tenantId,
        makerId: makerOf(caller),
        hours: 24,
      });
    });
  }
}

function makerOf({ userId, keyId }: Caller): string | undefined {
  return userId ?? keyId;
}

function openInvitations(em: EntityManager, tenantId: string): Promise<AccountLink[]> {
  return em.find(
    AccountLink,
    { tenantId, kind: 'invitation', expiresAt: { $gt: new Date() } },
    { orderBy: { email: 'asc' } },
  );
}

/** Finds a member by id or email, under the lock that every change to the team takes. */
async function lockMember(em: EntityManager, { tenantId }: Caller, who: string): Promise<Member> {
  await lockTenant(em, tenantId);
  const wanted = who.trim().toLowerCase();
  const member = (await findMembers(em, tenantId)).find(({ id, email }) => id === wanted || email === wanted);
  if (!member) throw notFound('member', who);
  return member;
}

/** The links that they made go, or they could come back by one that they kept. */
async function dropAdminRights(em: EntityManager, caller: Caller, member: Member): Promise<void> {
  const { tenantId } = caller;
  const user = await em.findOneOrFail(User, member.id);
  // The owner opens every tenant without being in it, so the change would only seem to shut them out.
  if (user.ownsServer && (caller.role !== 'root' || caller.userId))
    throw refusal(
      'forbidden',
      'owns_server',
      'This account owns the server. Only the root token can take its access away.',
    );
  if (user.ownsServer && (await em.findOneOrFail(Tenant, tenantId)).slug === DEFAULT_TENANT) {
    user.ownsServer = false;
    await em.nativeDelete(AccountLink, { makerId: user.id });
  }
  const locksOut = member.role === 'admin' && caller.userId && caller.role !== 'root';
  if (locksOut && (await em.count(Membership, { tenantId, role: 'admin' })) === 1)
    throw refusal('conflict', 'last_admin', 'This is the only admin. Make someone else an admin first.');
  await em.nativeDelete(AccountLink, { tenantId, makerId: member.id });
}
