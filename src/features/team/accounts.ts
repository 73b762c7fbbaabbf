import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Role } from '../../core/access/caller.js';
import { AccountLink, Membership, Tenant, User } from '../../core/access/entities.js';
import { roleIn } from '../../core/access/logins.js';
import { DEFAULT_TENANT } from '../../core/access/tenants.js';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { filledText, parseInput } from '../../platform/input.js';
import type { JobRun } from '../../platform/jobs.js';
import type { Limit } from './attempts.js';
import { emailAddress, issueLink, mailLanguage } from './links.js';
import { resetMail } from './mails.js';
import type { TeamNeeds } from './needs.js';
import { hashPassword, isPassword, newPassword, typedPassword } from './passwords.js';

export const RESET_MAIL = 'reset_mail';

export const personName = filledText(100);
const remembered = z.boolean().default(false);
const passwordSignIn = z.strictObject({ email: emailAddress, password: typedPassword, remembered });
const tokenSignIn = z.strictObject({ token: filledText(1000), remembered });
const forgotten = z.strictObject({ email: emailAddress, language: mailLanguage });
const passwordChange = z.strictObject({ current: typedPassword, password: newPassword });

/** A new login. `tenant` is the slug of the one to open first. */
export interface Opened {
  cookie: string;
  remembered: boolean;
  tenant?: string;
}

/** What the console needs to know before it shows anything. */
export interface Standing {
  hasAccounts: boolean;
  sendsMail: boolean;
  login: {
    id: string;
    role: Role;
    tenant: string;
    tenants: { slug: string; name: string; role?: Role }[];
    user: { id: string; name: string; email: string } | null;
  } | null;
}

/** One address uses up only a part of an email's attempts, so a stranger there cannot lock its owner out. */
export function passwordLimits(email: string, address: string): Limit[] {
  return [
    { of: `passwords from ${address}`, most: 100, minutes: 15 },
    { of: `passwords of ${email} from ${address}`, most: 10, minutes: 15 },
    { of: `passwords of ${email}`, most: 50, minutes: 15 },
  ];
}

function wrongPassword(): TurnoError {
  return refusal('unauthorized', 'wrong_password', 'The email or the password is wrong.');
}

/** What a person does about their own account. `address` is where the request came from, and `input` is unchecked JSON. */
export class Accounts {
  constructor(private readonly needs: TeamNeeds) {}

  async standing(cookie: string | undefined, wantedSlug: string | undefined): Promise<Standing> {
    const { database, authenticator, sendMail } = this.needs;
    const em = database.em();
    const server = { hasAccounts: (await em.count(User)) > 0, sendsMail: sendMail !== null };
    const login = cookie ? await authenticator.logins.find(cookie) : undefined;
    if (!login) return { ...server, login: null };

    const own = await em.find(
      Tenant,
      { id: { $in: Object.keys(login.roles) } },
      { orderBy: { name: 'asc' } },
    );
    const open = login.isRoot
      ? await em.find(Tenant, { slug: { $in: [wantedSlug ?? '', DEFAULT_TENANT] } })
      : own;
    const tenant = open.find(({ slug }) => slug === wantedSlug) ?? open[0];
    const role = tenant && roleIn(login, tenant.id);
    if (!tenant || !role) return { ...server, login: null };
    const { id, userId, name, email } = login;
    const user = userId && email ? { id: userId, name, email } : null;
    return {
      ...server,
      login: {
        id,
        role,
        tenant: tenant.slug,
        tenants: own.map(({ id, slug, name }) => ({ slug, name, role: roleIn(login, id) })),
        user,
      },
    };
  }

  async signIn(input: unknown, address: string): Promise<Opened> {
    const { email, password, remembered } = parseInput(passwordSignIn, input);
    const checked = await this.withPassword(email, password, address);
    if (!checked) throw wrongPassword();
    return this.needs.database.transaction(async (em) => {
      const user = await this.lockUnchanged(em, checked);
      if (!user.ownsServer && (await em.count(Membership, { userId: user.id })) === 0)
        throw refusal('forbidden', 'no_team', 'This account is in no team. Ask an admin for an invitation.');
      return {
        cookie: await this.needs.authenticator.logins.open({ userId: user.id }, remembered, em),
        remembered,
      };
    });
  }

  /** Trades a key or the root token for a cookie, so that the browser need not keep it. */
  async signInWithToken(input: unknown): Promise<Opened> {
    const { token, remembered } = parseInput(tokenSignIn, input);
    const { authenticator } = this.needs;
    const caller = await authenticator.authenticate(`Bearer ${token}`, undefined);
    if (caller.role === 'run') throw refusal('forbidden', 'run_key', 'Use an admin or operator key.');
    return { cookie: await authenticator.logins.open(caller, remembered), remembered };
  }

  async signOut(cookie: string): Promise<void> {
    const { logins } = this.needs.authenticator;
    const login = await logins.find(cookie);
    if (login) await logins.end(login);
  }

  /** It answers alike whether or not the account exists. */
  async forgot(input: unknown, address: string): Promise<void> {
    const { email, language } = parseInput(forgotten, input);
    const { database, attempts, jobs, sendMail } = this.needs;
    if (!sendMail)
      throw refusal('conflict', 'no_reset_mail', 'This server sends no mail. Ask an admin for a reset link.');
    await attempts.count([
      { of: `resets from ${address}`, most: 20, minutes: 60 },
      { of: `resets of ${email}`, most: 3, minutes: 60 },
    ]);
    const em = database.em();
    const user = await em.findOne(User, { email });
    const home = await em.findOneOrFail(Tenant, { slug: DEFAULT_TENANT });
    if (user)
      await jobs.runAgain(em, { kind: RESET_MAIL, key: `${user.id} ${language ?? 'en'}`, tenantId: home.id });
  }

  /** The link is made here, so that the job holds no secret. */
  async mailReset({ key }: JobRun): Promise<void> {
    const { database, baseUrl, sendMail } = this.needs;
    const [id = '', language] = key.split(' ');
    const { email } = await database.em().findOneOrFail(User, id);
    const link = await database.transaction((em) =>
      issueLink(em, baseUrl(), { kind: 'reset', email, hours: 1 }),
    );
    await sendMail?.(resetMail(link, language));
  }

  async rename(cookie: string, input: unknown): Promise<void> {
    const { email } = await this.personOf(cookie);
    const { name } = parseInput(z.strictObject({ name: personName }), input);
    await this.needs.database.transaction(async (em) => {
      const user = await em.findOneOrFail(User, { email });
      if (user.name === name) return;
      const before = { name: user.name, userId: user.id };
      user.name = name;
      await this.needs.audit.recordAbout(em, user, 'renameAccount', before);
    });
  }

  /** Every login of the account ends, and this browser gets a new one. */
  async changePassword(cookie: string, input: unknown, address: string): Promise<Opened> {
    const { email, remembered } = await this.personOf(cookie);
    const { current, password } = parseInput(passwordChange, input);
    const checked = await this.withPassword(email, current, address);
    if (!checked) throw invalidField('current', 'not_your_password', 'is not your password');
    const hash = await hashPassword(password);
    return this.needs.database.transaction(async (em) => {
      const user = await this.lockUnchanged(em, checked);
      await this.setPassword(em, user, hash);
      await this.needs.audit.recordAbout(em, user, 'changePassword');
      return {
        cookie: await this.needs.authenticator.logins.open({ userId: user.id }, remembered, em),
        remembered,
      };
    });
  }

  /** The account, if this is its password. */
  async withPassword(email: string, password: string, address: string): Promise<User | null> {
    const { database, attempts } = this.needs;
    const limits = passwordLimits(email, address);
    await attempts.count(limits);
    const user = await database.em().findOne(User, { email });
    if (!(await isPassword(password, user?.passwordHash))) return null;
    await attempts.refund(limits);
    return user;
  }

  /** Checking a password takes a while, and a login must not come of one that was replaced meanwhile. */
  async lockUnchanged(em: EntityManager, { id, passwordHash }: User): Promise<User> {
    const user = await em.findOne(User, { id, passwordHash }, { lockMode: LockMode.PESSIMISTIC_WRITE });
    if (!user) throw wrongPassword();
    return user;
  }

  /** Ends the account's logins and its reset links. */
  async setPassword(em: EntityManager, user: User, hash: string): Promise<void> {
    user.passwordHash = hash;
    await em.flush();
    await this.needs.authenticator.logins.endAllOf(em, user.id);
    await em.nativeDelete(AccountLink, { kind: 'reset', email: user.email });
  }

  private async personOf(cookie: string): Promise<{ email: string; remembered: boolean }> {
    const { email, remembered } = await this.needs.authenticator.login(cookie);
    if (!email) throw refusal('forbidden', 'no_account', 'You signed in with a key, which has no account.');
    return { email, remembered };
  }
}
