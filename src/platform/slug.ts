import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import { says } from './input.js';

const MAX_LENGTH = 60;
/** Latin letters that Unicode does not take apart into a base and an accent. */
const SPELLED_OUT: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ł: 'l',
  ı: 'i',
  þ: 'th',
  ð: 'd',
};

/** A name for URLs and references, such as `clinica-sur`. */
export const slug = z
  .string()
  .max(MAX_LENGTH)
  .regex(
    /^[a-z0-9]+([-_][a-z0-9]+)*$/,
    says('bad_slug', 'must be lower-case letters and digits, joined by - or _'),
  )
  .refine((text) => !isUuid(text), says('slug_like_id', 'must not look like an id'));

/** The slug for a name: `blank` stands in for the letters of a name that has no Latin one. */
export function slugFor(name: string, blank: string): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replace(/[^a-z0-9]/g, (letter) => SPELLED_OUT[letter] ?? ' ')
    .trim()
    .replace(/ +/g, '-');
  const spelled = /[a-z]/.test(words) ? words : `${blank}-${words}`;
  const short = spelled.slice(0, MAX_LENGTH - 8).replace(/-$/, '');
  return isUuid(short) ? `${blank}-${short}` : short;
}

/** The first of `base`, `base-2`, `base-3`… that is not taken. */
export function freeSlug(base: string, taken: ReadonlySet<string>): string {
  let candidate = base;
  for (let number = 2; taken.has(candidate); number++) candidate = `${base}-${number}`;
  return candidate;
}

/** A filter for the row that has this id or this slug. */
export function byIdOrSlug(name: string): { id: string } | { slug: string } {
  // Anything that is no slug finds nothing, and never reaches the database as it is.
  return isUuid(name) ? { id: name } : { slug: slug.safeParse(name).data ?? '' };
}

/** An id as a filter value. Anything that is no id finds nothing. */
export function idOrNothing(id: string): string {
  return isUuid(id) ? id : '00000000-0000-0000-0000-000000000000';
}
