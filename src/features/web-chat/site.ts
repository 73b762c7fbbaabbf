import { validate as isUuid } from 'uuid';
import { DEFAULT_LANGUAGE } from '../../core/agents/agent-input.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { slug } from '../../platform/slug.js';
import { type WebSettings, webSettings } from './settings.js';

/** An enabled web channel, as a visitor's request finds it. */
export interface Site {
  tenantId: string;
  tenantSlug: string;
  agentId: string;
  agentName: string;
  agentLanguage: string;
  channelId: string;
  revision: number;
  settings: WebSettings;
  sealedSecret: string | null;
}

const FIND_SITE = `
  select t.id as "tenantId", t.slug as "tenantSlug", a.id as "agentId", a.name as "agentName",
    coalesce(v.config ->> 'language', '${DEFAULT_LANGUAGE}') as "agentLanguage", c.id as "channelId", c.revision, c.options as settings,
    (select sealed from web_signing_secrets where agent_id = a.id) as "sealedSecret"
  from tenant_registry.tenants t
    join agents a on a.tenant_id = t.id and (a.id = $2 or a.slug = $3)
    join agent_versions v on v.agent_id = a.id and v.version = a.published_version
    join channels c on c.agent_id = a.id and c.kind = 'web' and c.state <> 'disconnected'
  where t.slug = $1`;

/** Finds an agent's web chat. One that is off gets the same error as a tenant or agent that does not exist. */
export async function findSite(database: Database, tenant: string, agent: string): Promise<Site> {
  const values = [slug.safeParse(tenant).data, isUuid(agent) ? agent : null, slug.safeParse(agent).data];
  const [site] = await database.query<Site>(FIND_SITE, values);
  // Settings that an earlier release stored get the defaults of the newer ones.
  if (site) return { ...site, settings: webSettings.parse(site.settings) };
  throw refusal(
    'not_found',
    'no_web_chat',
    'There is no web chat at this address. Check the tenant and the agent, and turn it on with connectWeb.',
  );
}
