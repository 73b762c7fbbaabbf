import type { Entity } from '../entities.js';
import type { Value } from '../entity-input.js';
import type { SqlParameters } from '../sql.js';

// The index on `records.terms`, which the SQL function `record_terms` fills, has three kinds of term. For the name
// "Tazas XL-2" they are its stems (`name:taz`, `name:xl`, `name:2`), its whole value (`name=tazasxl2`), and every
// three letters in a row (`taz`, `aza`, … `xl2`). A value that is no text has only the second kind.

/** A record must have a term of each list. With no list, the index rules no record out. */
export type Wanted = string[][];

const BETWEEN_WORDS = /[^a-z0-9\u00c0-\u1fff\u2c00-\u{10ffff}]+/u;
/** More would rule out few more records, and each is a list for the index to read. */
const MOST_LISTS = 24;

/** The words of a folded text, as the index splits it. */
export function wordsOf(text: string): string[] {
  return text.replaceAll("'", '').split(BETWEEN_WORDS).filter(Boolean);
}

/** The term of a field that has this word, in any gender or number. */
export function stemTerm(key: string, word: string): string {
  return `${key}:${word.replace(/(?<=...)[aeos]+$/u, '')}`;
}

/** The term of a text field that is this folded text, however it is spaced or punctuated. */
export function textTerm(key: string, text: string): string {
  return `${key}=${wordsOf(text).join('')}`;
}

/** The term of a field that holds no text. A moment has that of its day in UTC. */
export function valueTerm(key: string, value: Value): string {
  return `${key}=${value}`;
}

/** What a record has if one of its texts holds this folded fragment. Three runs are enough to tell a word. */
export function holding(fragment: string): Wanted {
  const letters = [
    ...wordsOf(
      fragment
        .slice(0, 100)
        .toWellFormed()
        .replace(/\ufffd$/, ''),
    ).join(''),
  ];
  const runs = letters.slice(2).map((_, at) => letters.slice(at, at + 3).join(''));
  const some = /\d/.test(fragment) ? runs.slice(-8) : [runs[0], runs[runs.length >> 1], runs.at(-1)];
  return [...new Set(some)].flatMap((run) => (run ? [[run]] : []));
}

/** What a record has if it has any one of these. */
export function either(choices: Wanted[]): Wanted {
  if (choices.some(({ length }) => length === 0)) return [];
  const length = Math.max(0, ...choices.map((choice) => choice.length));
  return Array.from({ length }, (_, at) => choices.flatMap((choice) => choice[at % choice.length] ?? []));
}

/**
 * The condition that the index answers. The subqueries keep the terms from the planner, which would read the whole
 * table for common ones in the hope of early matches.
 */
export function wantedSql({ id }: Pick<Entity, 'id'>, wanted: Wanted, parameters: SqlParameters): string {
  const own = parameters.add(id, 'text');
  return wanted
    .slice(0, MOST_LISTS)
    .map(
      (terms) =>
        `terms && array(select hashtext(${own} || term) from unnest(${parameters.add(terms, 'text[]')}) as term)`,
    )
    .join(' and ');
}

/**
 * A subquery of the records that have the terms. It must be read whole, as for a sort or a count, or the planner may
 * pass the index over. Terms are hashes, so the caller still checks the entity and what it looks for.
 */
export function indexedSql(entity: Entity, wanted: Wanted, parameters: SqlParameters): string {
  if (wanted.length === 0) return 'records';
  return `(select * from records where ${wantedSql(entity, wanted, parameters)} offset 0)`;
}
