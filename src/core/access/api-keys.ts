import { createHash, randomBytes } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Database } from '../../platform/database.js';
import { notFound } from '../../platform/errors.js';
import { filledText, type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import { type Caller, requireRole } from './caller.js';
import { AccountLink, ApiKey, KEY_ROLES } from './entities.js';

const keyInput = z.strictObject({ name: filledText(100), role: z.enum(KEY_ROLES) });

export interface NewApiKey {
  key: ApiKey;
  /** Shown this once. */
  secret: string;
}

/** What is stored of a key. A key is 256 random bits, so a fast hash is as safe as a slow one. */
export function hashKey(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** Makes a key in the caller's transaction, and stores only its hash. */
export function issueKey(em: EntityManager, tenantId: string, input: z.infer<typeof keyInput>): NewApiKey {
  const secret = `turno_${randomBytes(32).toString('base64url')}`;
  return {
    secret,
    key: em.create(ApiKey, { ...input, tenantId, hash: hashKey(secret), hint: secret.slice(-4) }),
  };
}

export class ApiKeys {
  constructor(private readonly database: Database) {}

  async create(caller: Caller, input: Input<typeof keyInput>): Promise<NewApiKey> {
    requireRole(caller, 'admin');
    const checked = parseInput(keyInput, input);
    return this.database.transaction(async (em) => issueKey(em, caller.tenantId, checked));
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<ApiKey>> {
    requireRole(caller, 'admin');
    return findPage(this.database.em(), ApiKey, { tenantId: caller.tenantId }, page);
  }

  async revoke(caller: Caller, id: string): Promise<ApiKey> {
    requireRole(caller, 'admin');
    return this.database.transaction(async (em) => {
      const key = await em.findOne(ApiKey, { tenantId: caller.tenantId, id: idOrNothing(id) });
      if (!key) throw notFound('API key', id);
      key.revokedAt ??= new Date();
      await em.nativeDelete(AccountLink, { makerId: key.id });
      return key;
    });
  }
}
