import { LRUCache } from 'lru-cache';
import { type Model, ModelError } from '../engine/model.js';
import type { ModelAccess } from '../engine/turn-types.js';
import { fallbackChain } from '../model/fallback-chain.js';
import { ProviderClient } from '../model/provider-client.js';
import type { Cipher } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import type { GuardedFetch } from '../platform/outbound.js';
import { Tenant } from '../tenants/entities.js';
import { Provider, providerKeyOwner } from './entities.js';
import { tokensSpent } from './token-usage.js';

/** The provider of tenants that have none of their own. */
export interface ServerProvider {
  baseUrl: string;
  apiKey: string | null;
  model: string | null;
  extraBody: Record<string, unknown>;
}

export interface Asker {
  tenantId: string;
  /** The tenant's revision, as the turn read it. */
  revision: number;
  contactId: string | null;
}

interface Choice {
  provider: string | null;
  model: string | null;
}

interface Candidate {
  slug: string;
  model: string | null;
  client: { withModel(name: string): Model };
}

interface TenantModels {
  tenant: Tenant;
  candidates: Candidate[];
}

/** Says which model a turn may use, or why it has none. */
export class ModelSource {
  private readonly server: Candidate[];
  private readonly cache: LRUCache<string, TenantModels, string>;

  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly outbound: GuardedFetch,
    server: ServerProvider | null,
  ) {
    this.server = server
      ? [
          {
            slug: 'server',
            model: server.model,
            client: new ProviderClient({ ...server, id: 'server', model: server.model ?? '' }),
          },
        ]
      : [];
    this.cache = new LRUCache({
      max: 1000,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context: tenantId }) => this.load(tenantId),
    });
  }

  async access({ tenantId, revision, contactId }: Asker, choice: Choice): Promise<ModelAccess> {
    const { tenant, candidates } = await this.cache.forceFetch(`${tenantId}:${revision}`, {
      context: tenantId,
    });
    const ordered = candidates.toSorted(
      (a, b) => Number(b.slug === choice.provider) - Number(a.slug === choice.provider),
    );
    const chain = ordered.flatMap(({ slug, model, client }, index) => {
      // An agent's model name means something only to the provider that it was chosen for.
      const name = index === 0 && [null, slug].includes(choice.provider) ? (choice.model ?? model) : model;
      return name ? [{ name: slug, model: client.withModel(name) }] : [];
    });
    if (chain.length === 0) {
      const message =
        candidates.length > 0
          ? 'No model is named for the provider. Set TURNO_MODEL.'
          : 'No model provider is set up. Set OPENAI_API_KEY and TURNO_MODEL, or add one with createProvider.';
      return { model: null, reason: { code: 'no_provider', message } };
    }
    const overBudget = await this.exceededBudget(tenant, contactId);
    return overBudget
      ? { model: null, reason: { code: 'over_budget', message: overBudget } }
      : { model: fallbackChain(chain) };
  }

  /** A tenant's provider gets only its own key, and is reached only through the address guard. */
  clientFor(provider: Provider): Candidate['client'] {
    const apiKey = provider.sealedKey
      ? this.cipher.open(provider.sealedKey, providerKeyOwner(provider))
      : null;
    if (provider.sealedKey && apiKey === null) {
      const problem = `The key of "${provider.slug}" was saved under another TURNO_SECRET_KEY. Enter it again with updateProvider.`;
      return { withModel: () => ({ complete: () => Promise.reject(new ModelError(problem)) }) };
    }
    const { id, baseUrl, chatModel: model, extraBody } = provider;
    return new ProviderClient({ id, baseUrl, apiKey, model, extraBody, fetch: this.outbound.fetch });
  }

  private async load(tenantId: string): Promise<TenantModels> {
    const em = this.database.em();
    const tenant = await em.findOneOrFail(Tenant, tenantId);
    const providers = await em.find(Provider, { tenantId }, { orderBy: { position: 'asc' } });
    const own = providers.map((provider) => ({
      slug: provider.slug,
      model: provider.chatModel,
      client: this.clientFor(provider),
    }));
    return { tenant, candidates: own.length > 0 ? own : this.server };
  }

  private async exceededBudget(tenant: Tenant, contactId: string | null): Promise<string | null> {
    const monthly = tenant.monthlyTokenBudget ?? Number.POSITIVE_INFINITY;
    const daily = tenant.contactDailyTokenBudget ?? Number.POSITIVE_INFINITY;
    if (!Number.isFinite(Math.min(monthly, daily))) return null;
    const spent = await tokensSpent(this.database.em(), [tenant.id], contactId);
    const thisMonth = spent.get(tenant.id) ?? 0;
    const contactToday = spent.get(contactId ?? '') ?? 0;
    if (thisMonth >= monthly)
      return `The tenant has used ${thisMonth} tokens this month, and its budget is ${monthly}.`;
    if (contactToday >= daily)
      return `The contact has used ${contactToday} tokens today, and its budget is ${daily}.`;
    return null;
  }
}
