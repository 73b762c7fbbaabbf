import type { EntityManager } from '@mikro-orm/postgresql';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import type { PassageText } from './cut.js';
import type { Document } from './entities.js';
import { MAX_TENANT_PASSAGES } from './limits.js';
import type { NewPassage } from './prepare.js';
import type { Language } from './terms.js';
import type { Sketch } from './vectors.js';

/** What a search reads of a passage. */
export interface IndexedPassage {
  id: number;
  language: Language;
  terms: Int32Array;
  /** Names the model that made the vector. Empty when there is none. */
  space: string;
  vector: Int8Array | null;
  /** Only in memory. */
  sketch?: Sketch;
}

export interface StoredPassage extends PassageText {
  id: number;
  documentId: string;
  title: string;
}

/** Counters by which a process tells whether its cached index of a tenant's passages is current. */
export interface Revisions {
  /** Raised by each change to the tenant's passages, which are marked with it. */
  revision: number;
  /** The last one that took passages away. */
  removalRevision: number;
}

/** How many passages a tenant has, how many of them are embedded, and why embedding last failed. */
export interface Totals {
  passages: number;
  embeddedPassages: number;
  embeddingError: string | null;
}

const NEW_REVISION = '(select revision from knowledge_bases where tenant_id = $1)';
/** For rows that are asked for by id. "is true" keeps a planner with old statistics off the tenant's indexes. */
const OWN = '(p.tenant_id = $1) is true';

const bufferOf = (array: Int32Array | Int8Array): Buffer =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** All the SQL that reads and writes passages. */
export class PassageStore {
  constructor(private readonly database: Database) {}

  /** Every change starts here. The row stays locked, so revisions are committed in their order. */
  async beginChange(em: EntityManager, tenantId: string): Promise<void> {
    await this.database.query(
      `insert into knowledge_bases as base (tenant_id) values ($1)
       on conflict (tenant_id) do update set revision = base.revision + 1`,
      [tenantId],
      em,
    );
  }

  /** Puts these in place of the document's passages. One that is as it was keeps its vector. */
  async replace(em: EntityManager, { id, tenantId }: Document, passages: NewPassage[]): Promise<void> {
    const [base] = await this.database.query<{ count: number }>(
      `with old as (
         delete from passages p where document_id = $2 and ${OWN} returning digest, vector_space, vector
       ), base as (
         update knowledge_bases set
           passage_count = passage_count + cardinality($3::text[]) - (select count(*) from old),
           removal_revision = case when exists (select from old) then revision else removal_revision end
         where tenant_id = $1 returning revision, passage_count
       ), added as (
         insert into passages (tenant_id, document_id, revision, heading, content, digest, language, terms, vector_space, vector)
         select $1::uuid, $2::uuid, (select revision from base), heading, content, digest, language, terms, coalesce(vector_space, ''), vector
         from unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::bytea[])
           with ordinality as new (heading, content, digest, language, terms, position)
         -- A full join cannot be planned as a nested loop, whatever the planner believes of the old rows' number.
         full join (select distinct on (digest) * from old) kept using (digest)
         where coalesce(position, 0) > 0 order by position
       )
       select passage_count as count from base`,
      [
        tenantId,
        id,
        passages.map(({ heading }) => heading),
        passages.map(({ content }) => content),
        passages.map(({ digest }) => digest),
        passages.map(({ language }) => language),
        passages.map(({ terms }) => bufferOf(terms)),
      ],
      em,
    );
    if (base && base.count > MAX_TENANT_PASSAGES) {
      const text =
        'A tenant can have {maximum} passages, and this document would make {count}. Delete some documents first.';
      throw refusal('too_large', 'knowledge_full', text, { maximum: MAX_TENANT_PASSAGES, count: base.count });
    }
  }

  async saveVectors(tenantId: string, space: string, ids: number[], vectors: Int8Array[]): Promise<void> {
    await this.database.transaction(async (em) => {
      await this.beginChange(em, tenantId);
      await this.database.query(
        `update passages p set vector_space = $2, vector = ($4::bytea[])[array_position($3::bigint[], id)],
           revision = ${NEW_REVISION}
         where id = any($3::bigint[]) and ${OWN}`,
        [tenantId, space, ids, vectors.map(bufferOf)],
        em,
      );
    });
  }

  /** Drops the space's vectors that are not of this length. */
  async dropVectors(tenantId: string, space: string, length: number): Promise<void> {
    await this.database.transaction(async (em) => {
      await this.beginChange(em, tenantId);
      await this.database.query(
        `update passages set vector_space = '', vector = null, revision = ${NEW_REVISION}
         where tenant_id = $1 and vector_space = $2 and octet_length(vector) <> $3`,
        [tenantId, space, length],
        em,
      );
    });
  }

  async revisions(tenantId: string): Promise<Revisions | undefined> {
    const [row] = await this.database.query<Revisions>(
      `select revision::float8, removal_revision::float8 as "removalRevision" from knowledge_bases where tenant_id = $1`,
      [tenantId],
    );
    return row;
  }

  async ids(tenantId: string): Promise<Set<number>> {
    const [row] = await this.database.query<{ ids: number[] | null }>(
      'select json_agg(id) as ids from passages where tenant_id = $1',
      [tenantId],
    );
    return new Set(row?.ids);
  }

  /** In pages, so that neither the event loop nor the embedded database's one connection is held for long. */
  async *changedSince(tenantId: string, revision: number): AsyncGenerator<IndexedPassage[]> {
    type Row = Omit<IndexedPassage, 'terms' | 'vector'> & {
      revision: number;
      terms: string;
      vector: string | null;
    };
    const size = 500;
    let after = [revision + 1, 0];
    for (;;) {
      const rows = await this.database.query<Row>(
        `select id::float8, revision::float8, language, vector_space as space,
           encode(terms, 'base64') as terms, encode(vector, 'base64') as vector
         from (select * from passages where tenant_id = $1 and (revision, id) > ($2, $3)
           order by revision, id limit ${size}) page`,
        [tenantId, ...after],
      );
      yield rows.map(({ id, language, space, terms, vector }) => ({
        id,
        language,
        space,
        terms: new Int32Array(ownBytes(terms)),
        vector: vector === null ? null : new Int8Array(ownBytes(vector)),
      }));
      const last = rows[size - 1];
      if (!last) return;
      after = [last.revision, last.id];
    }
  }

  byIds(tenantId: string, ids: number[]): Promise<StoredPassage[]> {
    return this.database.query(
      `select id::float8, document_id as "documentId", heading, content,
         (select title from documents where id = p.document_id)
       from passages p where p.id = any($2::bigint[]) and ${OWN}`,
      [tenantId, ids],
    );
  }

  async totals(tenantId: string, space: string | null): Promise<Totals> {
    const [totals] = await this.database.query<Totals>(
      `select passage_count as passages, embedding_error as "embeddingError",
         (select count(*)::int from passages where tenant_id = $1 and vector_space = $2) as "embeddedPassages"
       from knowledge_bases where tenant_id = $1`,
      [tenantId, space],
    );
    return totals ?? { passages: 0, embeddedPassages: 0, embeddingError: null };
  }

  /** Some passages that have no vector in this space. Two ranges, since an index cannot find "not equal". */
  async idsToEmbed(tenantId: string, space: string, limit: number, em?: EntityManager): Promise<number[]> {
    const rows = await this.database.query<{ id: number }>(
      `(select id::float8 from passages where tenant_id = $1 and vector_space < $2 order by vector_space limit $3)
       union all
       (select id::float8 from passages where tenant_id = $1 and vector_space > $2 order by vector_space limit $3)
       limit $3`,
      [tenantId, space, limit],
      em,
    );
    return rows.map(({ id }) => id);
  }
}

/** A copy, since a small Buffer is a slice of a shared pool, which it would keep alive. */
function ownBytes(base64: string): ArrayBuffer {
  return new Uint8Array(Buffer.from(base64, 'base64')).buffer;
}
