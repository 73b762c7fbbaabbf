import { type EntityManager, LockMode } from '@mikro-orm/postgresql';
import { fold } from '../../engine/text.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';
import { Resource } from './entities.js';
import { hasHours } from './schedule.js';

const wordsOf = (text: string): string[] => fold(text).whole.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

const quotedNames = (resources: Resource[]): string[] => resources.map(({ name }) => JSON.stringify(name));

export function resourcesOf(em: EntityManager, tenantId: string): Promise<Resource[]> {
  return em.find(Resource, { tenantId }, { orderBy: { serial: 'asc' } });
}

/** Picks a resource by its id, or by its whole name in any case and with any accents. */
export function exactResource(resources: Resource[], wanted: string): Resource | undefined {
  const key = fold(wanted).whole;
  return resources.find(({ id }) => id === key) ?? resources.find(({ name }) => fold(name).whole === key);
}

/** Loads a resource by its id or whole name. An admin's change must never land on one that merely has a similar name. */
export async function findResource(em: EntityManager, tenantId: string, wanted: string): Promise<Resource> {
  const resource = exactResource(await resourcesOf(em, tenantId), wanted);
  if (!resource) throw notFound('resource', wanted);
  return resource;
}

/**
 * Locks a resource and reads it anew. Bookings of it and changes to it take this lock first, and so see each other.
 * Two transactions that met only in the overlap constraint would deadlock there.
 */
export async function lockResource(em: EntityManager, { id, tenantId, name }: Resource): Promise<Resource> {
  const lock = { lockMode: LockMode.PESSIMISTIC_WRITE, refresh: true } as const;
  const resource = await em.findOne(Resource, { tenantId, id }, lock);
  if (!resource) throw notFound('resource', name);
  return resource;
}

/** Picks a resource by part of its name, as a customer says "lópez" for "Dra. Ana López". Throws unless one fits best. */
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
      const text = 'resource: more than one fits. Name one of {names}.';
      throw refusal('invalid_input', 'ambiguous_resource', text, { names: quotedNames([found, ...others]) });
    }
  }
  const { problem, message } = notFound('resource', wanted);
  const names = quotedNames(resources).join(', ');
  throw new TurnoError('not_found', { ...problem, message: `${message} Name one of ${names}.` });
}

/** The named resource, or all that have hours. Throws if there are none, so that "not set up" is not taken for "full". */
export function bookableResources(resources: Resource[], wanted: string | undefined): Resource[] {
  if (resources.length === 0) {
    throw refusal(
      'not_found',
      'no_resources',
      'Nothing can be booked yet: no resource or opening hours are set. An admin must add a resource and its hours, with createResource.',
    );
  }
  const asked = wanted ? [matchResource(resources, wanted)] : resources;
  const open = asked.filter(hasHours);
  if (open.length === 0) {
    const text =
      'No opening hours are set for {names}, so nothing can be booked yet. An admin must set the hours, with updateResource.';
    throw refusal('conflict', 'no_hours', text, { names: quotedNames(asked) });
  }
  return open;
}

/** The named resource, or the only one that has hours. */
export function resourceToBook(resources: Resource[], wanted: string | undefined): Resource {
  const open = bookableResources(resources, wanted);
  const [only] = open;
  if (only && open.length === 1) return only;
  throw refusal('invalid_input', 'ambiguous_resource', 'resource: there are several. Name one of {names}.', {
    names: quotedNames(open),
  });
}
