import { type EntityManager, LockMode, raw } from '@mikro-orm/postgresql';
import { Tenant } from '../../core/access/entities.js';
import { notFound, refusal } from '../../platform/errors.js';
import { type Booking, DiarySettings, Resource, Service } from './entities.js';
import { named, quotedNames } from './names.js';
import { hasHours, type Schedule } from './schedule.js';

/** The defaults of the table's columns. */
export const UNSET = {
  closures: [],
  cutoffMinutes: 0,
  quietHours: null,
  offerMinutes: 15,
  currency: null,
  wordings: [],
};

export function resourcesOf(em: EntityManager, tenantId: string): Promise<Resource[]> {
  return em.find(Resource, { tenantId }, { orderBy: { serial: 'asc' } });
}

export async function findResource(em: EntityManager, tenantId: string, wanted: string): Promise<Resource> {
  return named('resource', await resourcesOf(em, tenantId), wanted);
}

export async function settingsOf(em: EntityManager, tenantId: string): Promise<DiarySettings> {
  return (await em.findOne(DiarySettings, { tenantId }, { refresh: true })) ?? { tenantId, ...UNSET };
}

/** Every change to a tenant's resources, services or settings takes this lock first, and so sees the others. */
export async function lockSettings(em: EntityManager, tenantId: string): Promise<DiarySettings> {
  await em.execute('insert into diary_settings (tenant_id) values (?) on conflict do nothing', [tenantId]);
  return em.findOneOrFail(
    DiarySettings,
    { tenantId },
    { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true },
  );
}

/** Has every process read the tenant's tools anew, since its services and settings decide which a model is shown. */
export async function renewTools(em: EntityManager, tenantId: string): Promise<void> {
  await em.nativeUpdate(Tenant, tenantId, { revision: raw('revision + 1') });
}

/**
 * Locks a resource and reads it anew. Whatever takes its time or changes its hours takes this lock first, and so sees
 * the others. Two transactions that met only in the overlap constraint would deadlock there.
 */
export async function lockResource(em: EntityManager, { id, tenantId, name }: Resource): Promise<Resource> {
  const lock = { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true } as const;
  const resource = await em.findOne(Resource, { tenantId, id }, lock);
  if (!resource) throw notFound('resource', name);
  return resource;
}

/** A resource's own hours, with the closures that hold for it. */
export function scheduleOf(resource: Resource, settings: Pick<DiarySettings, 'closures'>): Schedule {
  const { id, timezone, slotMinutes, hours, exceptions } = resource;
  const closures = settings.closures.filter((closure) => includes(closure, id));
  return { timezone, slotMinutes, hours, exceptions, closures };
}

/** Whether a service or a closure is for this resource. */
export function includes({ resourceIds }: { resourceIds: string[] }, resourceId: string): boolean {
  return resourceIds.length === 0 || resourceIds.includes(resourceId);
}

interface DiaryRows {
  settings: object | null;
  resources: object[] | null;
  services: object[] | null;
}

// Every tool call of a booking reads this, and the ORM takes longer to write three queries than PostgreSQL to run them.
const DIARY = `
  select (select to_json(s) from diary_settings s where tenant_id = tenant) as settings,
    (select json_agg(r order by serial) from resources r where tenant_id = tenant) as resources,
    (select json_agg(s order by id) from services s where tenant_id = tenant) as services
  from (select ?::uuid as tenant) given`;

/** What a tenant has set up: its resources, services and settings, as read in one request or transaction. */
export class Diary {
  /** Those that can be booked. */
  readonly services: Service[];

  private constructor(
    public settings: DiarySettings,
    readonly resources: Resource[],
    private readonly everyService: Service[],
  ) {
    this.services = everyService.filter(({ deletedAt }) => !deletedAt);
  }

  static async read(em: EntityManager, tenantId: string): Promise<Diary> {
    const [rows] = await em.execute<DiaryRows[]>(DIARY, [tenantId]);
    return new Diary(
      rows?.settings ? em.map(DiarySettings, rows.settings) : { tenantId, ...UNSET },
      rows?.resources?.map((row) => em.map(Resource, row)) ?? [],
      rows?.services?.map((row) => em.map(Service, row)) ?? [],
    );
  }

  /** Reads it under the lock that a change to it needs. */
  static async readLocked(em: EntityManager, tenantId: string): Promise<Diary> {
    await lockSettings(em, tenantId);
    return Diary.read(em, tenantId);
  }

  get tenantId(): string {
    return this.settings.tenantId;
  }

  /** Locks a resource, and reads anew what decides its hours. */
  async lock(em: EntityManager, resource: Resource): Promise<void> {
    await lockResource(em, resource);
    this.settings = await settingsOf(em, this.tenantId);
  }

  resourceOf({ resourceId }: Pick<Booking, 'resourceId'>): Resource {
    const resource = this.resources.find(({ id }) => id === resourceId);
    if (!resource) throw notFound('resource', resourceId);
    return resource;
  }

  serviceOf({ serviceId }: Pick<Booking, 'serviceId'>): Service | undefined {
    return this.everyService.find(({ id }) => id === serviceId);
  }

  /** The ids of the resources that staff named. */
  idsOf(names: string[] | null | undefined): string[] {
    return [...new Set(names?.map((name) => named('resource', this.resources, name).id))];
  }

  service(wanted: string | null | undefined): Service | undefined {
    return wanted ? named('service', this.services, wanted) : undefined;
  }

  /** The named resource, or all that give the service. Throws if none has hours, so that "not set up" is not taken for "full". */
  bookable(wanted: string | null | undefined, service: Service | undefined): Resource[] {
    if (this.resources.length === 0) {
      throw refusal(
        'not_found',
        'no_resources',
        'Nothing can be booked yet: no resource or opening hours are set. An admin must add a resource and its hours, with createResource.',
      );
    }
    const givers = this.resources.filter(({ id }) => !service || includes(service, id));
    if (service && givers.length === 0) {
      const text = 'Nobody gives {service}: its resources were deleted. An admin must choose who gives it.';
      throw refusal('conflict', 'service_without_resources', text, { service: service.name });
    }
    const asked = wanted ? [named('resource', this.resources, wanted)] : givers;
    if (service && !asked.some((resource) => givers.includes(resource))) {
      const text = '{service} cannot be booked with that resource. It is given by: {names}.';
      throw refusal('conflict', 'service_not_given', text, {
        service: service.name,
        names: quotedNames(givers),
      });
    }
    const open = asked.filter(hasHours);
    if (open.length === 0) {
      const text =
        'No opening hours are set for {names}, so nothing can be booked yet. An admin must set the hours, with updateResource.';
      throw refusal('conflict', 'no_hours', text, { names: quotedNames(asked) });
    }
    return open;
  }

  /** The named resource, or the only one that could be meant. */
  toBook(wanted: string | null | undefined, service: Service | undefined): Resource {
    const open = this.bookable(wanted, service);
    const [only] = open;
    if (only && open.length === 1) return only;
    throw refusal(
      'invalid_input',
      'ambiguous_resource',
      'resource: there are several. Name one of {names}.',
      {
        names: quotedNames(open),
      },
    );
  }
}
