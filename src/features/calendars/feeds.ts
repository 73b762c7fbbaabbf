import { randomBytes } from 'node:crypto';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { FeatureNeeds } from '../../core/feature.js';
import type { SealedColumn } from '../../platform/cipher.js';
import { notFound } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import { forTenant } from '../../platform/tenant-work.js';
import { matchesSecret } from '../../sdk/secret.js';
import { findResource, type Resource } from '../scheduling/index.js';
import { ENTRIES, type EntryRow, entryOf } from './entries.js';
import { icalendarOf } from './ical/write.js';

const ownerOf = ({ tenantId, id }: { tenantId: string; id: string }): string => `feed:${tenantId}:${id}`;

export const FEED_TOKENS: SealedColumn = {
  table: 'calendar_feeds',
  column: 'sealed_token',
  id: 'resource_id',
  name: 'resource_id',
  owner: ownerOf,
};

/** Each resource's bookings as an iCalendar file, at an address that is its own password. */
export class CalendarFeeds {
  constructor(private readonly needs: Pick<FeatureNeeds, 'database' | 'cipher' | 'baseUrl'>) {}

  /** A resource gets its address when that is first asked for. */
  async urlOf(caller: Caller, resource: Resource): Promise<string> {
    requireRole(caller, 'admin');
    const { database, cipher, baseUrl } = this.needs;
    const key = [caller.tenantId, resource.id];
    const [stored] = await database.query<{ sealed_token: string }>(
      'select sealed_token from calendar_feeds where tenant_id = $1 and resource_id = $2',
      key,
    );
    const token = stored && cipher.open(stored.sealed_token, ownerOf(resource));
    if (token) return `${baseUrl()}/calendars/${resource.id}/${token}.ics`;
    // One that was saved under another server key opens nothing, and is replaced.
    const made = await database.query(
      `insert into calendar_feeds as old (tenant_id, resource_id, sealed_token)
       select tenant_id, id, $3 from resources where tenant_id = $1 and id = $2
       on conflict (resource_id) do update
         set sealed_token = case when old.sealed_token = $4 then $3 else old.sealed_token end
       returning 1`,
      [...key, cipher.seal(randomBytes(24).toString('base64url'), ownerOf(resource)), stored?.sealed_token],
    );
    return made.length > 0 ? this.urlOf(caller, resource) : '';
  }

  /** The address stops working at once, and the resource gets another. */
  async revoke(caller: Caller, resourceName: string): Promise<Resource> {
    requireRole(caller, 'admin');
    const { database } = this.needs;
    const resource = await findResource(database.em(), caller.tenantId, resourceName);
    await database.query('delete from calendar_feeds where tenant_id = $1 and resource_id = $2', [
      caller.tenantId,
      resource.id,
    ]);
    return resource;
  }

  /** The file, for whoever has the token. */
  async read(resourceId: string, token: string): Promise<string> {
    const { database, cipher } = this.needs;
    const [feed] = await database.query<{ tenantId: string; id: string; name: string; sealed: string }>(
      `select resources.tenant_id as "tenantId", id, name, sealed_token as sealed
       from calendar_feeds join resources on id = resource_id where resource_id = $1`,
      [idOrNothing(resourceId)],
    );
    const secret = feed && cipher.open(feed.sealed, ownerOf(feed));
    if (!feed || !secret || !matchesSecret(token, secret)) throw notFound('calendar', resourceId);
    const { tenantId, id, name } = feed;
    const rows = await forTenant({ tenantId }, () =>
      database.query<EntryRow>(`select * from ${ENTRIES} entry order by "startsAt"`, [tenantId, id]),
    );
    return icalendarOf(
      rows.map((row) => entryOf(row, id)),
      name,
    );
  }
}
