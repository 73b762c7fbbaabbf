import type { Model } from '../../engine/model.js';
import { Outage } from '../../model/failure.js';
import type { NamedModel } from '../../model/fallback-chain.js';

/** How long a provider counts as unavailable after it has failed. */
const REST_MS = 30_000;
/** A call that is given up sooner than this was not kept waiting by its provider. */
const HUNG_MS = 2000;

/** Which of one tenant's models have just failed, as this process has seen. */
export class Outages {
  private readonly latest = new Map<string, { until: number; cause: string }>();

  /** Why the model counts as unavailable, if it does. */
  causeOf(key: string): string | undefined {
    const outage = this.latest.get(key);
    return outage && outage.until > Date.now() ? outage.cause : undefined;
  }

  /** The same model, whose failures and answers are noted under `key`. */
  watch(key: string, { name, model }: NamedModel): NamedModel {
    const complete: Model['complete'] = async (request) => {
      const started = performance.now();
      try {
        const reply = await model.complete(request);
        this.latest.delete(key);
        return reply;
      } catch (error) {
        const hung = request.signal.aborted && performance.now() - started >= HUNG_MS;
        const cause = error instanceof Outage ? error.message : hung && 'it gave no answer in time';
        if (cause)
          this.latest.set(key, { until: Date.now() + REST_MS, cause: `${name} has just failed: ${cause}` });
        throw error;
      }
    };
    return { name, model: { complete } };
  }
}
