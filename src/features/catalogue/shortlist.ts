import type { EntityManager } from '@mikro-orm/postgresql';
import { codesIn, type Fit, fitOf, WEIGHTS } from '../../engine/lookup/rank.js';
import {
  isNumber,
  likeness,
  NEARLY_SAME,
  subjectOf,
  synonymsOf,
  tokensOf,
} from '../../engine/lookup/words.js';
import { eachPaced } from '../../engine/pace.js';
import type { Database } from '../../platform/database.js';
import {
  type Entity,
  holding,
  SqlParameters,
  stemTerm,
  textTerm,
  type Wanted,
  wantedSql,
} from '../records/index.js';
import { itemOf, textFields } from './item.js';

/** An entity of up to this many records is compared whole, word by word. Of a larger one, the index picks so many. */
const SHORTLIST = 200;
/** How many records are read of each list in the index. One that has fewer is read whole. */
const SAMPLE = 100;
const MOST_COMBINATIONS = 32;
const MOST_MISTYPED = 4;
const MOST_NAME_WORDS = 10;

type Row = { id: string; data: Record<string, unknown> };

/** The records that have one of a message's words in one place, and what that adds to their score. */
interface Source {
  word: string;
  terms: string[];
  weight: number;
}

const weightOf = (sources: Source[]): number => sources.reduce((sum, { weight }) => sum + weight, 0);

/** The sources of a word, if records have it as one of these spellings. */
function sourcesOf(entity: Entity, word: string, spellings: string[], alike: number): Source[] {
  const fields = textFields(entity.fields);
  const places = isNumber(word) ? (['name'] as const) : (['name', 'kind', 'about'] as const);
  return places
    .map((place) => ({
      word,
      terms: fields[place].flatMap(({ key }) => spellings.map((spelling) => stemTerm(key, spelling))),
      weight: alike * WEIGHTS[isNumber(word) ? 'number' : place],
    }))
    .filter(({ terms }) => terms.length > 0);
}

/** The best ways to take at most one source for each word, best first. */
function combinations(sources: Source[]): Source[][] {
  let best: Source[][] = [[]];
  for (const word of new Set(sources.map((source) => source.word))) {
    const own = sources.filter((source) => source.word === word);
    best = best
      .flatMap((taken) => [...own.map((source) => [...taken, source]), taken])
      .sort((a, b) => weightOf(b) - weightOf(a))
      .slice(0, MOST_COMBINATIONS);
  }
  return best.filter(({ length }) => length > 1);
}

/** A typo leaves a word's start, its middle or its end whole. */
function piecesOf(word: string): string[] {
  const size = word.length > 6 ? 4 : 3;
  const last = word.length - size;
  return [...new Set([0, last >> 1, last].map((at) => word.slice(at, at + size)))];
}

/**
 * Picks from a large entity without reading all the records that have a common word. The best record either has a
 * rare word, whose records are all read, or only common ones, whose combinations are asked for from the best down.
 */
class Picker {
  private readonly words: string[];

  constructor(
    private readonly database: Database,
    private readonly em: EntityManager,
    private readonly entity: Entity,
    private readonly text: string,
  ) {
    this.words = subjectOf(text);
  }

  async pick(): Promise<Row[]> {
    const { entity, words } = this;
    const sources = words.flatMap((word) => [
      ...sourcesOf(entity, word, [word], 1),
      ...sourcesOf(
        entity,
        word,
        synonymsOf(word).filter((other) => likeness(word, other) < 1),
        NEARLY_SAME,
      ),
    ]);
    const [named = [], ...samples] = await this.sample([
      this.whole(),
      ...sources.map(({ terms }) => [terms]),
    ]);
    const known = new Set(sources.filter((_, at) => samples[at]?.length).map(({ word }) => word));
    const guesses = await this.respell(words.filter((word) => !known.has(word)));
    sources.push(...guesses);
    samples.push(...(await this.sample(guesses.map(({ terms }) => [terms]))));

    const found = sources.filter((_, at) => samples[at]?.length);
    const sampled = await this.best(samples.flat(), found, named);
    const common = sources.filter((_, at) => samples[at]?.length === SAMPLE);
    const combined: string[] = [];
    let needed = Math.max(0, ...sampled.map(({ score }) => score));
    for (const taken of combinations(common)) {
      if (weightOf(taken) < needed - WEIGHTS.tie || combined.length >= SAMPLE) break;
      const [ids = []] = await this.sample([taken.map(({ terms }) => terms)]);
      if (ids.length > 0) needed = Math.max(needed, weightOf(taken));
      combined.push(...ids);
    }
    if (combined.length === 0) return sampled;
    return this.best([...combined, ...sampled.map(({ id }) => id)], found, named);
  }

  /** The records whose code, or whose whole name, the text holds. */
  private whole(): Wanted {
    const { name, code } = textFields(this.entity.fields);
    const runs = codesIn(this.text, MOST_NAME_WORDS);
    return [[...name, ...code].flatMap(({ key }) => runs.map((run) => textTerm(key, run)))];
  }

  /** Sources for words that no record has, from the like words of the records that share a piece with them. */
  private async respell(unknown: string[]): Promise<Source[]> {
    const words = unknown.filter((word) => /^\D{4,}$/.test(word)).slice(0, MOST_MISTYPED);
    const ids = (await this.sample(words.flatMap(piecesOf).map(holding))).flat();
    const seen = new Set<string>();
    await eachPaced(await this.read(ids, '0', new SqlParameters(), ids.length), ({ id, data }) => {
      const { name, kind, about } = itemOf(this.entity, id, data);
      for (const token of tokensOf([name, kind, about].join(' '))) seen.add(token);
    });
    return words.flatMap((word) => {
      const spellings = [...seen].filter((token) => likeness(word, token) > 0);
      const alike = Math.max(0, ...spellings.map((token) => likeness(word, token)));
      return sourcesOf(this.entity, word, spellings, alike);
    });
  }

  /** The ids of some records for each of these. Materializing keeps the limit from the planner, so it takes the index. */
  private async sample(lists: Wanted[]): Promise<string[][]> {
    const parameters = new SqlParameters();
    const arrays = lists.map(
      (wanted) => `array(with found as materialized (
        select id from records where ${wanted.length > 0 ? wantedSql(this.entity, wanted, parameters) : 'false'})
        select id from found limit ${SAMPLE})`,
    );
    if (arrays.length === 0) return [];
    const text = `select json_agg(ids order by at) as lists from (values ${arrays.map((array, at) => `(${at}, ${array})`).join()}) as sample(at, ids)`;
    const [row] = await this.database.query<{ lists: string[][] }>(text, parameters.values, this.em);
    return row?.lists ?? [];
  }

  /** The best of these records by their terms, and the `named` ones whatever their score. */
  private async best(
    ids: string[],
    sources: Source[],
    named: string[],
  ): Promise<(Row & { score: number })[]> {
    const parameters = new SqlParameters();
    const scores = this.words.map((word) => {
      const cases = sources
        .filter((source) => source.word === word)
        .sort((a, b) => b.weight - a.weight)
        .map(({ terms, weight }) => `when ${wantedSql(this.entity, [terms], parameters)} then ${weight}`);
      return cases.length > 0 ? `case ${cases.join(' ')} else 0 end` : '0';
    });
    return this.read([...named, ...ids], ['0', ...scores].join(' + '), parameters, SHORTLIST, named);
  }

  private async read(
    ids: string[],
    score: string,
    parameters: SqlParameters,
    limit: number,
    first: string[] = [],
  ): Promise<(Row & { score: number })[]> {
    if (ids.length === 0) return [];
    const { id, tenantId } = this.entity;
    return this.database.query(
      `select id, data, (${score})::float8 as score from unnest(${parameters.add([...new Set(ids)], 'uuid[]')}) as picked(id),
         lateral (select data, terms from records where tenant_id = ${parameters.add(tenantId, 'uuid')}
           and (entity_id, id) = (${parameters.add(id, 'uuid')}, picked.id) offset 0) as record
       order by id = any(${parameters.add(first, 'uuid[]')}) desc, score desc, cardinality(terms), id limit ${limit}`,
      parameters.values,
      this.em,
    );
  }
}

/** The records of these entities that may fit a text best, with how well each does. With no text, some of each. */
export async function shortlist(
  database: Database,
  em: EntityManager,
  entities: Entity[],
  text: string,
): Promise<Fit[]> {
  const [tenantId] = entities.map((entity) => entity.tenantId);
  const firsts = await database.query<Row & { entity: string; held: number }>(
    `select entity, id, case when held <= ${SHORTLIST} or $3 then data end as data, held::int
     from unnest($2::uuid[]) as entity, lateral (
       select *, count(*) over () as held from (
         select id, data, length(left(folded::text, 4000)) as size from records where tenant_id = $1 and entity_id = entity
         order by created_at, id limit ${SHORTLIST + 1}) as oldest) as counted
     order by size, id`,
    [tenantId, entities.map(({ id }) => id), !text],
    em,
  );
  const large = new Set(firsts.filter(({ held }) => text && held > SHORTLIST).map(({ entity }) => entity));
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const rows: (Row & { entity: string })[] = firsts.filter(({ entity }) => !large.has(entity));
  for (const entity of entities.filter(({ id }) => large.has(id))) {
    const picked = await new Picker(database, em, entity, text).pick();
    rows.push(...picked.map((row) => ({ ...row, entity: entity.id })));
  }

  const words = subjectOf(text);
  const fits: Fit[] = [];
  await eachPaced(rows, ({ id, entity: entityId, data }) => {
    const entity = byId.get(entityId);
    const item = entity && itemOf(entity, id, data);
    if (item?.name) fits.push(fitOf(item, words));
  });
  return fits;
}
