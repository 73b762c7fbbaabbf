import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { Database } from '../../platform/database.js';
import { notFound, refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { Diary, renewTools } from './diary.js';
import { Service } from './entities.js';
import { exactlyNamed, named, refuseTakenName } from './names.js';
import { aliases, MAX_BUFFER_MINUTES, MAX_SLOT_MINUTES, resourceNames, shortName } from './resource-input.js';
import type { WaitingList } from './waiting-list.js';

const MAX_SERVICES = 200;

export const serviceInput = z.strictObject({
  name: shortName,
  minutes: z.int().min(5).max(MAX_SLOT_MINUTES),
  buffer_minutes: z.int().min(0).max(MAX_BUFFER_MINUTES).nullish().describe('Kept free after each booking.'),
  price: z.number().min(0).max(1e12).nullish(),
  aliases: aliases.nullish(),
  resources: resourceNames.nullish(),
});
export const servicePatch = serviceInput.partial();

/** Checks snake_case input and creates the service, in the caller's transaction. A taken name is a `conflict`. */
export async function createService(
  em: EntityManager,
  tenantId: string,
  input: Input<typeof serviceInput>,
): Promise<Service> {
  const checked = parseInput(serviceInput, input);
  const diary = await Diary.readLocked(em, tenantId);
  if (diary.services.length >= MAX_SERVICES) {
    const text = 'A tenant can have {maximum} services. Delete one first.';
    throw refusal('too_large', 'too_many_services', text, { maximum: MAX_SERVICES });
  }
  refuseTakenName('service', diary.services, checked.name);
  const service = em.create(Service, {
    tenantId,
    name: checked.name,
    minutes: checked.minutes,
    bufferMinutes: checked.buffer_minutes ?? 0,
    price: checked.price ?? null,
    aliases: checked.aliases ?? [],
    resourceIds: diary.idsOf(checked.resources),
  });
  await em.flush();
  await renewTools(em, tenantId);
  return service;
}

/** The use cases for services: what customers come for. */
export class Services {
  constructor(
    private readonly database: Database,
    private readonly waitingList: WaitingList,
  ) {}

  async list(caller: Caller, page: PageRequest): Promise<Page<Service>> {
    requireRole(caller, 'operator');
    return findPage(this.database.em(), Service, { tenantId: caller.tenantId, deletedAt: null }, page);
  }

  /** Deleted ones too, for the bookings that have them. */
  async byIds(caller: Caller, ids: readonly string[]): Promise<Service[]> {
    requireRole(caller, 'operator');
    return this.database.em().find(Service, { tenantId: caller.tenantId, id: { $in: [...ids] } });
  }

  async create(caller: Caller, input: Input<typeof serviceInput>): Promise<Service> {
    requireRole(caller, 'admin');
    return this.database.transaction((em) => createService(em, caller.tenantId, input));
  }

  /** Bookings keep the length and the buffer that they have. */
  async update(caller: Caller, name: string, input: Input<typeof servicePatch>): Promise<Service> {
    requireRole(caller, 'admin');
    const patch = parseInput(servicePatch, input);
    return this.database.transaction(async (em) => {
      const diary = await Diary.readLocked(em, caller.tenantId);
      const service = named('service', diary.services, name);
      const others = diary.services.filter((other) => other !== service);
      if (patch.name) refuseTakenName('service', others, patch.name);
      const changes = {
        name: patch.name,
        minutes: patch.minutes,
        bufferMinutes: patch.buffer_minutes === null ? 0 : patch.buffer_minutes,
        price: patch.price,
        aliases: patch.aliases === null ? [] : patch.aliases,
        resourceIds: patch.resources === undefined ? undefined : diary.idsOf(patch.resources),
      };
      return em.assign(service, changes, { ignoreUndefined: true });
    });
  }

  /** Its bookings stay. Those who wait for it are taken off the list. */
  async delete(caller: Caller, name: string): Promise<Service> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    return this.database.transaction(async (em) => {
      const service = exactlyNamed((await Diary.readLocked(em, tenantId)).services, name);
      if (!service) throw notFound('service', name);
      service.deletedAt = new Date();
      await this.waitingList.close(em, tenantId, { serviceId: service.id });
      await renewTools(em, tenantId);
      return service;
    });
  }
}
