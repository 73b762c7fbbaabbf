import { type EntityManager, type FilterQuery, raw } from '@mikro-orm/postgresql';
import type { Contact } from './entities.js';

/** What to look for in the index of contacts. All of it must be there. */
export interface Wanted {
  words?: string;
  email?: string;
  tag?: string;
  /** A word or an email may go on, as while it is being typed. */
  prefix?: boolean;
}

/** The text-search query for it, folded by the function that fills the index. Null if it holds no letter or digit. */
export async function termsQuery(em: EntityManager, wanted: Wanted): Promise<string | null> {
  const { words = null, email = null, tag, prefix } = wanted;
  const [row] = await em.execute<{ query: string | null }[]>(
    `select string_agg(array_to_tsvector(array[term])::text || ?, ' & ') as query
     from unnest(contact_terms(?, ?, null, ?::jsonb)) as term where starts_with(term, ?)`,
    [prefix ? ':*' : '', words, email, JSON.stringify(tag ? [tag] : []), tag ? '#' : email ? '@' : ''],
  );
  return row?.query ?? null;
}

/**
 * A filter for the contacts that match a `termsQuery` or have one of the `ids`, good for one statement. The array makes the planner ask the
 * index, where for a page it would walk every contact, newest first, in the hope of early matches.
 */
export function withTerms(tenantId: string, query: string | null, ids: string[] = []): FilterQuery<Contact> {
  const matching = 'select id from contacts where terms @@ ?::tsquery and tenant_id is not distinct from ?';
  return {
    [raw((alias) => `${alias}.id = any(array(${matching}) || ?::uuid[])`, [query, tenantId, `{${ids}}`])]: [],
  };
}
