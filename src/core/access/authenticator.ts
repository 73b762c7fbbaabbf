import { timingSafeEqual } from 'node:crypto';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { byIdOrSlug } from '../../platform/slug.js';
import { hashKey } from './api-keys.js';
import type { Caller } from './caller.js';
import { CallerWatch } from './caller-watch.js';
import { ApiKey, Tenant } from './entities.js';
import { type Login, Logins, roleIn } from './logins.js';
import { DEFAULT_TENANT } from './tenants.js';

/** Turns a request's bearer token, or its cookie, into its caller. */
export class Authenticator {
  readonly logins: Logins;
  readonly watch: CallerWatch;
  private readonly rootHash: Buffer;

  constructor(
    private readonly database: Database,
    cipher: Cipher,
    rootToken: string,
  ) {
    this.logins = new Logins(database, cipher.derive(`root token ${rootToken}`));
    this.watch = new CallerWatch(database, this.logins);
    this.rootHash = Buffer.from(hashKey(rootToken));
  }

  /** Keys are read for each call, so a revoked one stops in every process at once. */
  async authenticate(authorization: string | undefined, tenantName: string | undefined): Promise<Caller> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (!token) {
      throw refusal(
        'unauthorized',
        'no_token',
        'Send the header "Authorization: Bearer <token>", with the admin token or an API key.',
      );
    }
    const hash = hashKey(token);
    const em = this.database.em();

    if (timingSafeEqual(Buffer.from(hash), this.rootHash)) {
      const name = tenantName ?? DEFAULT_TENANT;
      const tenant = await em.findOne(Tenant, byIdOrSlug(name));
      if (!tenant) throw notFound('tenant', name);
      return { tenantId: tenant.id, role: 'root', name: 'root' };
    }

    const key = await em.findOne(ApiKey, { hash, revokedAt: null });
    if (!key) throw refusal('unauthorized', 'wrong_token', 'The token is wrong, or the key was revoked.');
    if (tenantName !== undefined && (await em.findOne(Tenant, byIdOrSlug(tenantName)))?.id !== key.tenantId) {
      throw notFound('tenant', tenantName);
    }
    return { tenantId: key.tenantId, role: key.role, name: key.name, keyId: key.id };
  }

  async login(cookie: string): Promise<Login> {
    const login = await this.logins.find(cookie);
    if (!login) throw refusal('unauthorized', 'signed_out', 'You are signed out. Sign in again.');
    return login;
  }

  async authenticateCookie(cookie: string, tenantName: string | undefined): Promise<Caller> {
    const login = await this.login(cookie);
    const name = tenantName ?? Object.keys(login.roles)[0] ?? DEFAULT_TENANT;
    const tenant = await this.database.em().findOne(Tenant, byIdOrSlug(name));
    const role = tenant && roleIn(login, tenant.id);
    if (!tenant || !role) throw notFound('tenant', name);
    const { id: loginId, userId, keyId } = login;
    return {
      tenantId: tenant.id,
      role,
      name: login.name,
      loginId,
      userId: userId ?? undefined,
      keyId: keyId ?? undefined,
    };
  }
}
