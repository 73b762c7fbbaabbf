import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { AuditEntry, Membership, type User } from '../../core/access/entities.js';
import type { Database } from '../../platform/database.js';
import { parseInput } from '../../platform/input.js';
import type { Log } from '../../platform/log.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';

/** Trials change nothing, and a message names its author in its conversation. A reset link is recorded where it is made. */
const NOT_RECORDED = /(^|\.)(run|try|test|preview|send|reply|read|mark\w*(read|seen)|createResetLink)/i;
/** Things that the staff name. Any other name may be a customer's. */
const NAMED_BY_STAFF =
  /agent|apikey|broadcast|entity|http_?tool|integration|invit|member|preset|provider|resource|business_?rule|service|template/i;
const FIELD_NAME = /^[a-z]\w{0,40}$/i;
const MAX_FIELDS = 30;

const search = z.object({ search: z.string().trim().max(100).nullish() });
const isId = (value: unknown): value is string => z.uuid().safeParse(value).success;
const partsOf = (value: unknown): Record<string, unknown> => Object(value);

/** Who changed what. An entry has the names of the fields that were sent and never their values, so it holds no secret. */
export class Audit {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  /** Every surface calls it after an operation that writes has succeeded. The change stands even if this fails. */
  async record(caller: Caller, action: string, args: unknown, result: unknown): Promise<void> {
    if (NOT_RECORDED.test(action)) return;
    const { input, contact: _, ...given } = partsOf(args);
    const made = { ...partsOf(partsOf(result).key), ...partsOf(result) };
    const targetId = /erase/i.test(action) ? undefined : [made.id, ...Object.values(given)].find(isId);
    const name = NAMED_BY_STAFF.test(action) ? (made.name ?? made.email) : undefined;
    const fields = Object.keys({ ...given, ...partsOf(input) }).filter((field) => FIELD_NAME.test(field));
    const { tenantId, userId, keyId } = caller;
    try {
      const em = this.database.em();
      // What was deleted has no name any more, but its earlier entries do.
      const subject =
        typeof name === 'string'
          ? name
          : targetId &&
            (
              await em.findOne(
                AuditEntry,
                { tenantId, targetId, subject: { $ne: null } },
                { orderBy: { createdAt: 'desc' } },
              )
            )?.subject;
      em.create(AuditEntry, {
        tenantId,
        author: caller.name,
        userId,
        keyId,
        action,
        targetId,
        subject,
        fields: fields.slice(0, MAX_FIELDS),
      });
      await em.flush();
    } catch (error) {
      this.log.error({ err: error, action, tenantId }, 'A change is missing from the audit list');
    }
  }

  /** Records a change to an account in each of its tenants, in the caller's transaction. Without `by`, its owner made it. */
  async recordAbout(
    em: EntityManager,
    user: User,
    action: string,
    by?: Pick<Caller, 'name' | 'userId' | 'keyId'>,
  ): Promise<void> {
    const { name: author, userId, keyId } = by ?? { name: user.name, userId: user.id, keyId: undefined };
    for (const { tenantId } of await em.find(Membership, { userId: user.id }))
      em.create(AuditEntry, {
        tenantId,
        author,
        userId,
        keyId,
        action,
        targetId: user.id,
        subject: user.name,
        fields: [],
      });
  }

  async list(caller: Caller, request: PageRequest & { search?: string | null }): Promise<Page<AuditEntry>> {
    requireRole(caller, 'admin');
    const words = parseInput(search, request).search;
    const like = { $ilike: `%${words?.replace(/[\\%_]/g, '\\$&')}%` };
    const matching = words ? { $or: [{ author: like }, { action: like }, { subject: like }] } : {};
    return findPage(this.database.em(), AuditEntry, { tenantId: caller.tenantId, ...matching }, request);
  }

  /** Points the entries about a contact at another, or at none. */
  async retarget(em: EntityManager, tenantId: string, from: string, to: string | null): Promise<void> {
    await em.nativeUpdate(AuditEntry, { tenantId, targetId: from }, { targetId: to });
  }

  async sweep(): Promise<void> {
    await this.database.query("delete from audit_entries where created_at < now() - interval '1 year'");
  }
}
