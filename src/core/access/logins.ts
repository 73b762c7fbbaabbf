import { randomBytes } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { hashKey } from './api-keys.js';
import type { Caller, Role } from './caller.js';

export const LONGEST_LOGIN_DAYS = 90;
const IDLE_HOURS = { remembered: 30 * 24, other: 12 };

/** A browser that is signed in, as a person, with a key or with the root token. */
export interface Login {
  id: string;
  name: string;
  userId: string | null;
  email: string | null;
  keyId: string | null;
  isRoot: boolean;
  remembered: boolean;
  /** By tenant id. */
  roles: Record<string, Role>;
}

const UNEXPIRED = `l.used_at > now() - make_interval(hours => l.idle_hours)
  and l.created_at > now() - interval '${LONGEST_LOGIN_DAYS} days'`;

/** $1 stands for today's root token, so that changing the token ends its logins. */
const LIVE = `
  select l.id, coalesce(u.name, k.name, 'root') as name, u.id as "userId", u.email, k.id as "keyId",
    coalesce(u.owns_server, l.root_print is not null) as "isRoot",
    l.idle_hours = ${IDLE_HOURS.remembered} as remembered,
    l.used_at < now() - interval '10 minutes' as "wasIdle",
    (select coalesce(jsonb_object_agg(tenant_id, role), '{}') from (
      select tenant_id, role from members where user_id = u.id
      union all select k.tenant_id, k.role where k.id is not null) held) as roles
  from logins l left join users u on u.id = l.user_id left join tenant_registry.api_keys k on k.id = l.key_id
  where ${UNEXPIRED} and k.revoked_at is null and coalesce(l.root_print = $1, true)`;

export function roleIn(login: Login | undefined, tenantId: string): Role | undefined {
  return login?.isRoot ? 'root' : login?.roles[tenantId];
}

/** The console's logins. Only a cookie's hash is stored, and it is read for each call, so an end is felt everywhere at once. */
export class Logins {
  constructor(
    private readonly database: Database,
    private readonly rootPrint: string,
  ) {}

  /** Gives the cookie's value. With neither id, the login is the root token's. */
  async open(
    { userId, keyId }: Pick<Caller, 'userId' | 'keyId'>,
    remembered: boolean,
    em?: EntityManager,
  ): Promise<string> {
    const cookie = randomBytes(32).toString('base64url');
    await this.database.query(
      'insert into logins (hash, user_id, key_id, root_print, idle_hours) values ($1, $2, $3, $4, $5)',
      [
        hashKey(cookie),
        userId,
        keyId,
        userId || keyId ? null : this.rootPrint,
        IDLE_HOURS[remembered ? 'remembered' : 'other'],
      ],
      em,
    );
    return cookie;
  }

  async find(cookie: string): Promise<Login | undefined> {
    const [login] = await this.database.query<Login & { wasIdle: boolean }>(`${LIVE} and l.hash = $2`, [
      this.rootPrint,
      hashKey(cookie),
    ]);
    if (login?.wasIdle)
      await this.database.query('update logins set used_at = now() where id = $1', [login.id]);
    return login;
  }

  withIds(ids: string[]): Promise<Login[]> {
    return this.database.query<Login>(`${LIVE} and l.id = any($2)`, [this.rootPrint, ids]);
  }

  /** Ends a login, and all others of the same account. */
  async end({ id, userId }: Login): Promise<void> {
    await this.database.query('delete from logins where id = $1 or user_id = $2', [id, userId]);
  }

  async endAllOf(em: EntityManager, userId: string): Promise<void> {
    await this.database.query('delete from logins where user_id = $1', [userId], em);
  }

  async sweep(): Promise<void> {
    await this.database.query(`delete from logins l where not (${UNEXPIRED})`);
  }
}
