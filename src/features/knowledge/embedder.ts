import { createHash } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import type { FeatureNeeds } from '../../core/feature.js';
import type { EmbeddingEndpoint } from '../../core/providers/model-source.js';
import { callOfOneCount, spendTokens } from '../../core/providers/token-usage.js';
import { ModelError, WastedAnswer } from '../../engine/model.js';
import { embed, MAX_TEXTS_A_CALL, TextsRefused } from '../../model/embeddings.js';
import type { JobRun } from '../../platform/jobs.js';
import type { PassageStore } from './passage-store.js';
import { searchedText } from './prepare.js';
import { packVector } from './vectors.js';

export const EMBED_JOB = 'embed-passages';
const CALL_LIMIT_MS = 60_000;
/** How often a tenant with documents is looked at, in case it has a new model or a new month's budget. */
const LOOK_AGAIN_MS = 10 * 60_000;
const SHORTEST_TEXT = 200;

/** A short id for an embedding model at its provider. Two vectors can be compared only if they have the same. */
export function vectorSpaceOf({ baseUrl, model }: EmbeddingEndpoint): string {
  return createHash('sha256').update(`${baseUrl} ${model}`).digest('hex').slice(0, 12);
}

/** Gives passages their vectors. A tenant has one job, which does one batch a run, so that tenants take turns. */
export class Embedder {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly store: PassageStore,
  ) {}

  runNow(tenantId: string, em?: EntityManager): Promise<void> {
    return this.needs.jobs.runNow({ kind: EMBED_JOB, key: tenantId, tenantId }, em);
  }

  /** One call, counted against the tenant's budget. */
  async vectors(
    tenantId: string,
    endpoint: EmbeddingEndpoint,
    texts: string[],
    signal: AbortSignal,
    ms: number,
  ): Promise<Int8Array[]> {
    const spend = (tokens: number, answered: boolean): Promise<void> =>
      spendTokens(
        this.needs.database,
        { tenantId, purpose: 'background' },
        callOfOneCount(endpoint, tokens, answered),
      );
    const { vectors, tokens } = await embed(endpoint, texts, signal, ms).catch(async (error: unknown) => {
      if (error instanceof WastedAnswer) await spend(error.tokens, false);
      throw error;
    });
    await spend(tokens, true);
    return vectors.map(packVector);
  }

  async run(job: JobRun): Promise<void> {
    const { database, jobs, models, log } = this.needs;
    const { tenantId } = job;
    const endpoint = await models.embeddingEndpoint(tenantId);
    const error = endpoint && (await this.embedBatch(job, endpoint));

    await database.transaction(async (em) => {
      // This takes the lock that a new document holds while it starts the job, so that none slips in unseen.
      const [base = { failures: 0, passages: 0 }] = await database.query<{
        failures: number;
        passages: number;
      }>(
        `update knowledge_bases set embedding_error = $2,
           embedding_failures = case when $2::text is null then 0 else embedding_failures + 1 end
         where tenant_id = $1 returning embedding_failures as failures, passage_count as passages`,
        [tenantId, error],
        em,
      );
      if (base.failures === 1) log.warn({ tenantId, reason: error }, 'Passages cannot be embedded for now');
      if (base.passages === 0) return jobs.cancel(em, job);
      const more =
        endpoint && (await this.store.idsToEmbed(tenantId, vectorSpaceOf(endpoint), 1, em)).length > 0;
      const waitMs = error ? Math.min(LOOK_AGAIN_MS, 1000 * 2 ** base.failures) : LOOK_AGAIN_MS;
      await jobs.schedule(em, job, more && !error ? undefined : new Date(Date.now() + waitMs));
    });
  }

  /** Gives the reason when the provider fails. */
  private async embedBatch(job: JobRun, endpoint: EmbeddingEndpoint): Promise<string | null> {
    const { tenantId } = job;
    const space = vectorSpaceOf(endpoint);
    const passages = await this.store.byIds(
      tenantId,
      await this.store.idsToEmbed(tenantId, space, MAX_TEXTS_A_CALL),
    );
    try {
      if (passages.length > 0)
        await this.embedAndSave(
          job,
          endpoint,
          passages.map(({ id }) => id),
          passages.map(searchedText),
        );
      return null;
    } catch (error) {
      if (error instanceof ModelError) return error.message;
      throw error;
    }
  }

  /** Providers differ in how many texts they take and how long, so what one refuses is tried again in halves. */
  private async embedAndSave(
    job: JobRun,
    endpoint: EmbeddingEndpoint,
    ids: number[],
    texts: string[],
  ): Promise<void> {
    try {
      const vectors = await this.vectors(job.tenantId, endpoint, texts, job.signal, CALL_LIMIT_MS);
      const save = (): Promise<void> =>
        this.store.saveVectors(job.tenantId, vectorSpaceOf(endpoint), ids, vectors);
      await this.needs.database.retry(save, { stop: job.signal });
    } catch (error) {
      if (!(error instanceof TextsRefused)) throw error;
      const [text = ''] = texts;
      const half = Math.floor(ids.length / 2);
      if (half > 0) {
        await this.embedAndSave(job, endpoint, ids.slice(0, half), texts.slice(0, half));
        await this.embedAndSave(job, endpoint, ids.slice(half), texts.slice(half));
      } else if (text.length > SHORTEST_TEXT) {
        await this.embedAndSave(job, endpoint, ids, [text.slice(0, text.length / 2).toWellFormed()]);
      } else {
        throw error;
      }
    }
  }
}
