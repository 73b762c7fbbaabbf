import { timingSafeEqual } from 'node:crypto';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { byIdOrSlug } from '../../platform/slug.js';
import { hashKey } from './api-keys.js';
import type { Caller } from './caller.js';
import { ApiKey, Tenant } from './entities.js';
import { KeyWatch } from './key-watch.js';
import { DEFAULT_TENANT } from './tenants.js';

/** Turns a request's bearer token into its caller. */
export class Authenticator {
  readonly keyWatch: KeyWatch;
  private readonly rootHash: Buffer;

  constructor(
    private readonly database: Database,
    rootToken: string,
  ) {
    this.keyWatch = new KeyWatch(database);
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
}
