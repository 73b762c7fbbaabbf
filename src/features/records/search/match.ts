import { phoneDigits, phoneKey } from '../../../engine/phone.js';
import { fold } from '../../../engine/text.js';
import type { Entity } from '../entities.js';
import type { Field, FieldType, Value } from '../entity-input.js';
import { columnSql, valueSql } from '../filters.js';
import { nameFields } from '../names.js';
import type { SqlParameters } from '../sql.js';
import { isFolded } from '../values.js';
import { numbersIn, type Part, partsOf, type Span } from './readings.js';
import { either, holding, indexedSql, stemTerm, textTerm, valueTerm, type Wanted, wordsOf } from './terms.js';

/** Up to this many fields, naming each is several times quicker than unpacking the record. */
const FIELDS_NAMED = 12;
/** The fewest digits of a phone number without its country code. */
const LOCAL_DIGITS = 7;
const SPACING = /[ ()+./_-]/g;
const TRUTHS = new Map([
  ['yes', true],
  ['si', true],
  ['no', false],
]);

/** A test of a record's own values, and what the index has of each record that passes it. */
interface Test {
  sql: string;
  wanted: Wanted;
}

function anyOf(tests: Test[]): Test {
  return {
    sql: `(${tests.map(({ sql }) => sql).join(' or ') || 'false'})`,
    wanted: either(tests.map(({ wanted }) => wanted)),
  };
}

function allOf(tests: Test[]): Test {
  return {
    sql: `(${tests.map(({ sql }) => sql).join(' and ')})`,
    wanted: tests.flatMap(({ wanted }) => wanted),
  };
}

/** The text that a word is looked for by. With `unspaced`, "sku15" is in "SKU-15". A `pattern` must match too. */
interface Fragment {
  text: string;
  unspaced?: boolean;
  pattern?: string;
}

function fragmentOf(word: string): Fragment {
  const bare = word.replace(SPACING, '');
  if (/\d/.test(bare) && (/\p{L}/u.test(bare) || bare.length >= LOCAL_DIGITS))
    return { text: bare, unspaced: true };
  const [, singular] = /^([a-z]{3,}?)e?s$/.exec(word) ?? [];
  // The singular must be a whole word, or "andres" would find Sandra.
  return singular ? { text: singular, pattern: `${word}|(^|[^a-z])${singular}e?($|[^a-z])` } : { text: word };
}

/** Gives what writes the condition that a text holds the fragment. */
function finder(
  { text, unspaced, pattern }: Fragment,
  parameters: SqlParameters,
): (column: string) => string {
  const given = parameters.add(text, 'text');
  const shape = pattern && parameters.add(pattern, 'text');
  return (column) => {
    const holds = `strpos(${unspaced ? `translate(${column}, ' ()+./_-', '')` : column}, ${given}) > 0`;
    return shape ? `(${holds} and ${column} ~ ${shape})` : holds;
  };
}

/** What a search needs beside its text. */
export interface SearchScope {
  entity: Entity;
  /** The entities that its relations point to. */
  targets: Entity[];
  /** Of a customer, who finds nothing by another's record. Null for staff. */
  contactId: string | null;
  timezone: string;
}

/**
 * A search as SQL. Each word must be in a text, be a number or a date, or be in the name of a related record or of
 * the contact. A phone number is one thing to look for, however it is spaced.
 */
export class Search {
  readonly sql: string;
  /** What the index has of a record that matches by its own values. */
  readonly wanted: Wanted;
  /** Queries of the ids of the records that may match by something that they point to. */
  readonly linked: string[] = [];

  constructor(
    text: string,
    private readonly scope: SearchScope,
    private readonly parameters: SqlParameters,
  ) {
    const words = fold(text).whole.split(' ');
    const parts = partsOf(words, scope.timezone).map((part) => this.part(part));
    ({ sql: this.sql, wanted: this.wanted } = anyOf([allOf(parts), ...this.phone(text)]));
  }

  private fields(type: FieldType): Field[] {
    return this.scope.entity.fields.filter((field) => field.type === type);
  }

  private part({ words, spans }: Part): Test {
    return anyOf([allOf(words.map((word) => this.word(word))), ...spans.flatMap((span) => this.span(span))]);
  }

  private word(word: string): Test {
    const fragment = fragmentOf(word);
    const truth = TRUTHS.get(word);
    const own = anyOf([
      this.inText(fragment),
      ...numbersIn(word).flatMap((number) => this.equal('number', number)),
      ...(truth === undefined ? [] : this.equal('boolean', truth)),
    ]);
    return {
      ...own,
      sql: `(${[own.sql, ...this.inRelated(fragment), ...this.inContact(word)].join(' or ')})`,
    };
  }

  private inText(fragment: Fragment): Test {
    const { parameters, scope } = this;
    const has = finder(fragment, parameters);
    const texts = scope.entity.fields.filter(isFolded);
    const sql =
      scope.entity.source !== 'records' || texts.length === 0 || texts.length > FIELDS_NAMED
        ? `exists (select from jsonb_each_text(folded) where ${has('value')})`
        : `(${texts.map((field) => has(columnSql(field, parameters))).join(' or ')})`;
    return { sql, wanted: holding(fragment.text) };
  }

  private equal(type: FieldType, value: Value): Test[] {
    return this.fields(type).map((field) => ({
      sql: `${columnSql(field, this.parameters)} = ${valueSql(field, value, this.parameters)}`,
      // PostgreSQL writes a tiny number without the exponent that its term would have here.
      wanted: String(value).includes('e-') ? [] : [[valueTerm(field.key, value)]],
    }));
  }

  private span({ day, from, to }: Span): Test[] {
    const moments = this.fields('datetime').map((field): Test => {
      const ends = [from, to].map((end) => valueSql(field, end, this.parameters));
      return {
        sql: `${columnSql(field, this.parameters)} between ${ends.join(' and ')}`,
        wanted: [[from, to].map((end) => valueTerm(field.key, end.slice(0, 10)))],
      };
    });
    return [...moments, ...(day ? this.equal('date', day) : [])];
  }

  /** The stored number may lack the country code that the search has. */
  private phone(text: string): Test[] {
    const key = phoneDigits(text) && phoneKey(text);
    if (!key) return [];
    const end = key.slice(-LOCAL_DIGITS);
    const tests = this.fields('phone').map((field): Test => {
      const [column, given] = [columnSql(field, this.parameters), this.parameters.add(key, 'text')];
      return {
        sql: `strpos(${column}, ${given}) > 0 or (length(${column}) >= ${LOCAL_DIGITS} and ${given} like '%' || ${column})`,
        wanted: holding(end),
      };
    });
    if (key.length < LOCAL_DIGITS) return tests;
    const own = anyOf([...tests, this.inText({ text: key, unspaced: true })]);
    return [{ ...own, sql: [own.sql, ...this.inContact(end)].join(' or ') }];
  }

  private inRelated(fragment: Fragment): string[] {
    const { parameters, scope } = this;
    return this.fields('relation').flatMap((field) => {
      const target = scope.targets.find(({ slug }) => slug === field.entity);
      const names = target ? nameFields(target) : [];
      if (!target || names.length === 0) return [];
      const inTexts = names.every(isFolded);
      const name = names.map(
        ({ key }) => `${inTexts ? 'folded' : 'data'} ->> ${parameters.add(key, 'text')}`,
      );
      const [key, targetId] = [parameters.add(field.key, 'text'), parameters.add(target.id, 'uuid')];
      const isOwn = scope.contactId && target.access === 'customer';
      const named = `from ${indexedSql(target, inTexts && !isOwn ? holding(fragment.text) : [], parameters)} as target
        where entity_id = ${targetId} ${isOwn ? `and contact_id = ${parameters.add(scope.contactId, 'uuid')}` : ''}
          and ${finder(fragment, parameters)(`coalesce(${name.join(', ')})`)}`;
      this.linked.push(
        `select record_id from record_links where target_id = any(array(select id ${named})) and field = ${key}`,
      );
      return `(data ->> ${key}) in (select id::text ${named})`;
    });
  }

  private inContact(word: string): string[] {
    const { parameters, scope } = this;
    if (scope.contactId || scope.entity.access !== 'customer') return [];
    const named = `select id from contacts where tenant_id = ${parameters.add(scope.entity.tenantId, 'uuid')}
      and terms @@ (select string_agg(array_to_tsvector(array[term])::text || ':*', ' & ')::tsquery
        from unnest(contact_terms(${parameters.add(word, 'text')}, null, null, '[]')) as term)`;
    this.linked.push(`select id from records where contact_id = any(array(${named}))`);
    return [`contact_id in (${named})`];
  }
}

/** What the better matches of a search have, best first: it is their whole name or code, or its words are in their name. */
export function ranksOf(entity: Entity, text: string): Wanted[] {
  const { whole } = fold(text);
  const words = wordsOf(whole);
  const [name] = nameFields(entity).filter(isFolded);
  if (!name || words.length === 0 || entity.source !== 'records') return [];
  const keys = entity.fields.filter((field) => field === name || field.unique || isCodeField(field));
  return [[keys.map(({ key }) => textTerm(key, whole))], words.map((word) => [stemTerm(name.key, word)])];
}

export function isCodeField({ key }: Field): boolean {
  return /^(sku|code|codigo)$/.test(key);
}
