import { demo, SAMPLE_DOCTORS, SAMPLE_DOCUMENT, SAMPLE_SERVICES } from '../../../presets/demo.js';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Agents } from '../../core/agents/agents.js';
import type { Database } from '../../platform/database.js';
import type { Documents } from '../knowledge/index.js';
import type { Records } from '../records/index.js';
import type { Bookings, Resources, Services } from '../scheduling/index.js';
import { inLanguage } from './in-language.js';

export interface Sample {
  kind: 'agent' | 'booking' | 'resource' | 'service' | 'document' | 'record';
  id: string;
  name: string;
}

/** The use cases that own what the demo installed. */
interface Owners {
  agents: Agents;
  bookings: Bookings;
  resources: Resources;
  services: Services;
  documents: Documents;
  records: Records;
}

// The samples carry no mark, so they are known by being as they were installed. Bookings come before their resources.
const FIND = `
  select kind, id, name from (
    select 1 as step, 'booking' as kind, bookings.id, '' as name
    from bookings join resources on resources.id = resource_id
    where bookings.tenant_id = $1 and resources.name = any($2) and status = 'confirmed'
    union all
    select 2, 'resource', id, name from resources where tenant_id = $1 and name = any($2)
    union all
    select 3, 'service', id, name from services
    where tenant_id = $1 and deleted_at is null
      and jsonb_build_object('name', name, 'minutes', minutes, 'price', price, 'aliases', aliases)
        in (select jsonb_array_elements($3::text::jsonb))
    union all
    select 4, 'document', id, title from documents where tenant_id = $1 and title = $4
    union all
    select 5, 'record', records.id, data ->> 'name' from records join entities on entities.id = entity_id
    where records.tenant_id = $1 and entities.name = 'doctors' and data ->> 'name' = any($2)
    union all
    select 6, 'agent', id, name from agents where tenant_id = $1 and name = $5 and status = 'active'
  ) samples
  order by step, name`;

/** What is left of the demo in a tenant. Its resources, services and document would be offered beside the real ones. */
export class Samples {
  constructor(private readonly database: Database) {}

  async list(caller: Caller): Promise<Sample[]> {
    requireRole(caller, 'admin');
    return this.database.query<Sample>(FIND, [
      caller.tenantId,
      SAMPLE_DOCTORS.map(({ name }) => name),
      JSON.stringify(SAMPLE_SERVICES),
      SAMPLE_DOCUMENT.title,
      inLanguage(demo.agentName, 'es'),
    ]);
  }

  /** Removes them one by one, so after a failure it can be called again for the rest. The agent is only paused. */
  async remove(caller: Caller, use: Owners): Promise<Sample[]> {
    const samples = await this.list(caller);
    const removals: Record<Sample['kind'], (id: string) => Promise<unknown>> = {
      booking: (id) => use.bookings.cancel(caller, id, {}),
      resource: (id) => use.resources.delete(caller, id, { withHistory: true }),
      service: (id) => use.services.delete(caller, id),
      document: (id) => use.documents.delete(caller, id),
      record: (id) => use.records.delete(caller, 'doctors', id),
      agent: (id) => use.agents.update(caller, id, { status: 'paused' }),
    };
    for (const { kind, id } of samples) await removals[kind](id);
    return samples;
  }
}
