import { batched } from '../../platform/batch.js';
import type { Database } from '../../platform/database.js';
import type { ChannelHost } from '../../sdk/channel.js';
import type { Origin } from './origin.js';

// With `=`, a plan that is made while the table is empty reads all of the tenant's aliases.
const LINKS = `
  select alias, sender from unnest($3::text[]) as wanted, lateral (
    select alias, sender from contact_aliases where tenant_id = $1 and external_type = $2 and alias >= wanted
    order by alias limit 1) nearest
  where alias = wanted`;

/** Links the several ids that one person has on a service. The links hold across the tenant's channels of that type. */
export function aliases(
  database: Database,
  { tenantId, externalType }: Origin,
): Pick<ChannelHost, 'identify' | 'aliasesOf'> {
  const SCOPE = 'tenant_id = $1 and external_type = $2';
  const senderOf = batched(async (ids: string[]) => {
    const links = await database.prepared<{ alias: string; sender: string }>(LINKS, [
      tenantId,
      externalType,
      ids,
    ]);
    const senders = new Map(links.map(({ alias, sender }) => [alias, sender]));
    return ids.map((id) => senders.get(id));
  });
  return {
    async identify(ids) {
      // Nearly every message is from someone whose ids are linked already.
      const [first, ...others] = await Promise.all(ids.map((id) => senderOf(id, tenantId)));
      if (first && others.every((sender) => sender === first)) return first;

      // A channel may have stored something about one of the ids before it was known whose that is.
      const [row] = await database.query<{ sender: string }>(
        `with known as (
           select sender, array_position($3::text[], alias) as rank from contact_aliases where ${SCOPE} and alias = any($3)
         ),
         chosen as (select coalesce((select sender from known order by rank limit 1), ($3::text[])[1]) as sender),
         linked as (
           insert into contact_aliases as old (tenant_id, external_type, alias, sender)
           select distinct $1::uuid, $2, alias, sender from unnest($3::text[]) as alias, chosen
           where alias not in (select alias from contact_aliases where ${SCOPE} and alias = any($3) and sender = chosen.sender)
           order by alias
           on conflict (tenant_id, external_type, alias) do update set sender = excluded.sender
         ),
         claimed as (
           update channel_store set about = chosen.sender from chosen where tenant_id = $1 and about = any($3) and about <> chosen.sender
         )
         select sender from chosen`,
        [tenantId, externalType, ids],
      );
      return row?.sender ?? ids[0];
    },
    async aliasesOf(id) {
      const rows = await database.query<{ alias: string }>(
        `select alias from contact_aliases
         where ${SCOPE} and sender = (select sender from contact_aliases where ${SCOPE} and alias = $3)`,
        [tenantId, externalType, id],
      );
      return [...new Set([id, ...rows.map(({ alias }) => alias)])];
    },
  };
}
