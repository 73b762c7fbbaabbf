import { LRUCache } from 'lru-cache';
import type { FeatureNeeds } from '../../core/feature.js';
import type { EmbeddingEndpoint } from '../../core/providers/model-source.js';
import { ModelError } from '../../engine/model.js';
import { TextsRefused } from '../../model/embeddings.js';
import { type Embedder, vectorSpaceOf } from './embedder.js';
import { IndexCache } from './index-cache.js';
import { MAX_RESULTS } from './limits.js';
import type { IndexedPassage, PassageStore, StoredPassage } from './passage-store.js';
import { fuseRankings, type Hit, rankByMeaning, rankByWords } from './ranking.js';
import { byCloseness, byKinship } from './second-look.js';
import { queryTerms, wordsOf } from './terms.js';

/** A customer is waiting, and words alone give a good answer. */
const QUERY_LIMIT_MS = 2000;
const PAUSE_MS = 30_000;
/** How many of the best passages have their text read for a second look. */
const REREAD = 10;

export interface FoundPassage extends StoredPassage {
  score: number;
}

/** The passages whose text one search has read, by id. */
type Known = Map<number, StoredPassage>;

/** The search that the API and the agents' tool share. */
export class PassageSearch {
  private readonly indexes: IndexCache;
  /** Both by tenant and space: whose provider has just failed, and whose job has just been started. */
  private readonly paused = new LRUCache<string, true>({ max: 1000, ttl: PAUSE_MS });
  private readonly started = new LRUCache<string, true>({ max: 1000, ttl: PAUSE_MS });

  constructor(
    private readonly needs: FeatureNeeds,
    private readonly store: PassageStore,
    private readonly embedder: Embedder,
  ) {
    this.indexes = new IndexCache(store, needs.database);
  }

  async find(
    tenantId: string,
    query: string,
    limit: number,
    signal = new AbortController().signal,
  ): Promise<FoundPassage[]> {
    for (let tries = 1; ; tries++) {
      const known: Known = new Map();
      const hits = await this.rank(tenantId, query, limit, signal, known);
      await this.load(tenantId, hits, known);
      const found = hits.flatMap(({ passage, score }) => {
        const row = known.get(passage.id);
        return row ? { ...row, score } : [];
      });
      // One that is gone was deleted or replaced during the search.
      if (found.length === hits.length || tries === 3) return found;
    }
  }

  private async rank(
    tenantId: string,
    query: string,
    limit: number,
    signal: AbortSignal,
    known: Known,
  ): Promise<Hit[]> {
    const passages = await this.indexes.current(tenantId);
    if (passages.length === 0) return [];
    const byWords = await this.byWords(tenantId, passages, query, known);
    const endpoint = await this.needs.models.embeddingEndpoint(tenantId);
    if (!endpoint) return byWords.slice(0, limit);

    const space = vectorSpaceOf(endpoint);
    const inSpace = passages.filter((passage) => passage.space === space);
    if (inSpace.length < passages.length) await this.startEmbedding(tenantId, space);
    const vector = inSpace.length > 0 ? await this.vectorOf(tenantId, endpoint, query, signal) : undefined;
    if (!vector) return byWords.slice(0, limit);

    const embedded = (passage: IndexedPassage): boolean =>
      passage.space === space && passage.vector?.length === vector.length;
    const comparable = inSpace.filter(embedded);
    if (comparable.length < inSpace.length) {
      // A local server can be given another model under the same name.
      await this.store.dropVectors(tenantId, space, vector.length);
      await this.embedder.runNow(tenantId);
    }
    return fuseRankings(byWords, await rankByMeaning(comparable, vector, MAX_RESULTS), embedded, limit);
  }

  private async byWords(
    tenantId: string,
    passages: IndexedPassage[],
    query: string,
    known: Known,
  ): Promise<Hit[]> {
    const terms = queryTerms(query);
    const { hits, rarity } = await rankByWords(passages, terms, MAX_RESULTS);
    const close = byCloseness(hits, terms, rarity);
    await this.load(tenantId, close.slice(0, REREAD), known);
    const texts = new Map([...known].map(([id, { content }]) => [id, content]));
    return byKinship(close, texts, wordsOf(query), rarity);
  }

  private async load(tenantId: string, hits: Hit[], known: Known): Promise<void> {
    const ids = hits.map(({ passage }) => passage.id).filter((id) => !known.has(id));
    if (ids.length > 0) for (const row of await this.store.byIds(tenantId, ids)) known.set(row.id, row);
  }

  private async startEmbedding(tenantId: string, space: string): Promise<void> {
    if (this.started.has(`${tenantId}:${space}`)) return;
    this.started.set(`${tenantId}:${space}`, true);
    await this.embedder.runNow(tenantId);
  }

  private async vectorOf(
    tenantId: string,
    endpoint: EmbeddingEndpoint,
    query: string,
    signal: AbortSignal,
  ): Promise<Int8Array | undefined> {
    const key = `${tenantId}:${vectorSpaceOf(endpoint)}`;
    if (this.paused.has(key)) return undefined;
    try {
      return (await this.embedder.vectors(tenantId, endpoint, [query], signal, QUERY_LIMIT_MS))[0];
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      // One customer's odd query says nothing of the provider, and the refusal may quote it.
      if (error instanceof TextsRefused) return undefined;
      this.paused.set(key, true);
      this.needs.log.warn(
        { tenantId, reason: error.message },
        'Knowledge is searched by words alone for now',
      );
      return undefined;
    }
  }
}
