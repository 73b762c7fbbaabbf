import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { fold } from '../../engine/text.js';
import { notFound, TurnoError } from '../../platform/errors.js';
import { Resource } from './entities.js';
import { hasHours } from './schedule.js';

const wordsOf = (text: string): string[] => fold(text).whole.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
const namesOf = (resources: Resource[]): string =>
  resources.map(({ name }) => JSON.stringify(name)).join(', ');

export function resourcesOf(em: EntityManager, tenantId: string): Promise<Resource[]> {
  return em.find(Resource, { tenantId }, { orderBy: { serial: 'asc' } });
}

/** By its id, or by its whole name in any case and with any accents. */
export function exactResource(resources: Resource[], wanted: string): Resource | undefined {
  const key = fold(wanted).whole;
  return resources.find(({ id }) => id === key) ?? resources.find(({ name }) => fold(name).whole === key);
}

/** For admins, whose changes must never land on a resource that merely has a similar name. */
export async function findResource(em: EntityManager, tenantId: string, wanted: string): Promise<Resource> {
  const resource = exactResource(await resourcesOf(em, tenantId), wanted);
  if (!resource) throw notFound('resource', wanted);
  return resource;
}

/**
 * Bookings of a resource and changes to it take this lock first, and so see each other. Racers that met only
 * in the constraint would wait for one another there, and deadlock.
 */
export async function lockResource(em: EntityManager, { id, tenantId, name }: Resource): Promise<Resource> {
  const lock = { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true } as const;
  const resource = await em.findOne(Resource, { tenantId, id }, lock);
  if (!resource) throw notFound('resource', name);
  return resource;
}

/** For a model or a customer, who may say "lópez" for "Dra. Ana López". The closest kind of match decides. */
export function matchResource(resources: Resource[], wanted: string): Resource {
  const exact = exactResource(resources, wanted);
  if (exact) return exact;
  const words = wordsOf(wanted);
  const matchers: ((own: string, word: string) => boolean)[] = [
    (own, word) => own === word,
    (own, word) => own.startsWith(word),
    // "Room 2" is not a part of "Room 12".
    (own, word) => !/\d/.test(word) && own.includes(word),
  ];
  for (const matches of words.length > 0 ? matchers : []) {
    const [found, ...others] = resources.filter(({ name }) => {
      const ownWords = wordsOf(name);
      return words.every((word) => ownWords.some((own) => matches(own, word)));
    });
    if (found && others.length === 0) return found;
    if (found) {
      throw new TurnoError(
        'invalid_input',
        `resource: more than one fits. Name one of ${namesOf([found, ...others])}.`,
      );
    }
  }
  throw new TurnoError(
    'not_found',
    `${notFound('resource', wanted).message} Name one of ${namesOf(resources)}.`,
  );
}

/** The named resource, or all that have hours. A business that is not set up is told apart from a full one. */
export function bookableResources(resources: Resource[], wanted: string | undefined): Resource[] {
  if (resources.length === 0) {
    throw new TurnoError(
      'not_found',
      'Nothing can be booked yet: no resource or opening hours are set. An admin must add a resource and its hours, with createResource.',
    );
  }
  const asked = wanted ? [matchResource(resources, wanted)] : resources;
  const open = asked.filter(hasHours);
  if (open.length === 0) {
    throw new TurnoError(
      'conflict',
      `No opening hours are set for ${namesOf(asked)}, so nothing can be booked yet. An admin must set the hours, with updateResource.`,
    );
  }
  return open;
}

export function resourceToBook(resources: Resource[], wanted: string | undefined): Resource {
  const open = bookableResources(resources, wanted);
  const [only] = open;
  if (only && open.length === 1) return only;
  throw new TurnoError('invalid_input', `resource: there are several. Name one of ${namesOf(open)}.`);
}
