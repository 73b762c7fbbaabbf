import { LRUCache } from 'lru-cache';
import type { Database } from '../../platform/database.js';
import type { IndexedPassage, PassageStore, Revisions } from './passage-store.js';

/** For all tenants together. */
const MAX_BYTES = 256 * 2 ** 20;
const IDLE_MS = 60 * 60_000;
/** What the runtime spends around each typed array. */
const ARRAY_OVERHEAD = 250;

interface TenantIndex {
  revision: number;
  /** The list is replaced and never changed, so a search can go on with the one that it has. */
  passages: IndexedPassage[];
  updating: Promise<void>;
}

/** Keeps the terms and vectors, but not the text, of the tenants that searched last. */
export class IndexCache {
  private readonly cache = new LRUCache<string, TenantIndex>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ passages }) =>
      Math.min(
        MAX_BYTES,
        passages.reduce((sum, one) => sum + bytesOf(one), 1000),
      ),
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(
    private readonly store: PassageStore,
    private readonly database: Database,
  ) {}

  /** With every change that any process had committed when this was called. */
  async current(tenantId: string): Promise<IndexedPassage[]> {
    const wanted = await this.store.revisions(tenantId);
    if (!wanted) return [];
    if (this.database.isTogether) {
      const passages: IndexedPassage[] = [];
      for await (const page of this.store.changedSince(tenantId, 0)) passages.push(...page);
      return passages;
    }
    const index = this.cache.get(tenantId) ?? this.create(tenantId);
    if (index.revision < wanted.revision) {
      const update = (): Promise<void> => this.update(tenantId, index, wanted);
      index.updating = index.updating.then(update, update);
      await index.updating;
    }
    return index.passages;
  }

  private create(tenantId: string): TenantIndex {
    const index = { revision: 0, passages: [], updating: Promise.resolve() };
    this.cache.set(tenantId, index);
    return index;
  }

  private async update(tenantId: string, index: TenantIndex, wanted: Revisions): Promise<void> {
    if (index.revision >= wanted.revision) return;
    // Removals first: in the other order, a document that is replaced in between would be missed altogether.
    const live =
      index.revision > 0 && wanted.removalRevision > index.revision ? await this.store.ids(tenantId) : null;
    const changed = new Map<number, IndexedPassage>();
    for await (const page of this.store.changedSince(tenantId, index.revision)) {
      for (const passage of page) changed.set(passage.id, passage);
    }
    const kept = index.passages.filter(({ id }) => !changed.has(id) && (live?.has(id) ?? true));
    index.passages = kept.concat([...changed.values()]);
    index.revision = wanted.revision;
    // The cache weighs a value only when it is new to it.
    this.cache.delete(tenantId);
    this.cache.set(tenantId, index);
  }
}

function bytesOf({ terms, vector }: IndexedPassage): number {
  const vectorAndSketch = vector ? 2 * ARRAY_OVERHEAD + Math.ceil((vector.byteLength * 9) / 8) : 0;
  return ARRAY_OVERHEAD + terms.byteLength + vectorAndSketch;
}
