import { LRUCache } from 'lru-cache';
import {
  addTokens,
  FailedTries,
  type Model,
  ModelError,
  type ProviderModel,
  type Tokens,
  WastedAnswer,
} from '../../engine/model.js';
import type { ModelAccess, Reason } from '../../engine/turn-types.js';
import type { ModelAddress } from '../../model/endpoint.js';
import { fallbackChain } from '../../model/fallback-chain.js';
import { ProviderClient } from '../../model/provider-client.js';
import { type AudioFormat, transcribe } from '../../model/transcription.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import type { GuardedFetch } from '../../platform/outbound.js';
import { Tenant } from '../access/entities.js';
import type { EventLog } from '../events/event-log.js';
import { Provider, providerKeyOwner } from './entities.js';
import { Outages } from './outages.js';
import { callOfOneCount, exceededBudget, type ModelCall, spendTokens } from './token-usage.js';

/** The provider of tenants that have none of their own. */
export interface ServerProvider {
  baseUrl: string;
  apiKey: string | null;
  model: string | null;
  embeddingModel: string | null;
  transcriptionModel: string | null;
  extraBody: Record<string, unknown>;
}

/** Where a tenant's texts are embedded. Vectors are comparable only when `baseUrl` and `model` are the same. */
export interface EmbeddingEndpoint extends ModelAddress {
  provider: string;
}

/** Whose providers and budgets a model call uses. */
export interface ModelUser {
  tenantId: string;
  /** The tenant's revision, as the turn read it. */
  revision: number;
  contactId: string | null;
}

type Transcriber = (audio: AudioFormat & { bytes: Uint8Array }, signal: AbortSignal) => Promise<string>;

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
  outages: Outages;
}

function unreadableKey({ slug }: Provider): ModelError {
  return new ModelError(
    `The key of "${slug}" was saved under another TURNO_SECRET_KEY. Enter it again with updateProvider.`,
  );
}

/** The same model, whose replies say who was asked. */
function signed(model: Model, asked: ProviderModel): Model {
  return { complete: async (request) => Object.assign(await model.complete(request), { asked }) };
}

const SIDE_JOBS = {
  embeddingModel: { noun: 'embedding', setting: 'TURNO_EMBEDDING_MODEL' },
  transcriptionModel: { noun: 'transcription', setting: 'TURNO_TRANSCRIPTION_MODEL' },
};

/** Says which model a turn may use, or why it has none. */
export class ModelSource {
  private readonly server: Candidate[];
  private readonly cache: LRUCache<string, TenantModels, string>;

  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly outbound: GuardedFetch,
    private readonly eventLog: EventLog,
    private readonly serverProvider: ServerProvider | null,
  ) {
    const server = serverProvider;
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

  async access({ tenantId, revision, contactId }: ModelUser, choice: Choice): Promise<ModelAccess> {
    const { tenant, candidates, outages } = await (this.database.isTogether
      ? this.load(tenantId)
      : this.cache.forceFetch(`${tenantId}:${revision}`, { context: tenantId }));
    const ordered = candidates.toSorted(
      (a, b) => Number(b.slug === choice.provider) - Number(a.slug === choice.provider),
    );
    const chain = ordered.flatMap(({ slug, model, client }, index) => {
      // An agent's model name means something only to the provider that it was chosen for.
      const name = index === 0 && [null, slug].includes(choice.provider) ? (choice.model ?? model) : model;
      if (!name) return [];
      const key = `${slug} ${name}`;
      return [
        {
          outage: outages.causeOf(key),
          ...outages.watch(key, {
            name: slug,
            model: signed(client.withModel(name), { provider: slug, model: name }),
          }),
        },
      ];
    });
    if (chain.length === 0) {
      const message =
        candidates.length > 0
          ? 'No model is named for the provider. Set TURNO_MODEL.'
          : 'No model provider is set up. Set OPENAI_API_KEY and TURNO_MODEL, or add one with createProvider.';
      return { model: null, reason: { code: 'no_provider', message } };
    }
    chain.sort((a, b) => Number(Boolean(a.outage)) - Number(Boolean(b.outage)));
    const overBudget = await exceededBudget(this.database, this.eventLog, tenant, contactId);
    return overBudget
      ? { model: null, reason: { code: 'over_budget', message: overBudget } }
      : { model: fallbackChain(chain), failing: chain[0]?.outage };
  }

  /** One call outside a turn, within the budgets and counted against them. A failure is a `ModelError`. */
  async ask(
    { tenantId, contactId }: Omit<ModelUser, 'revision'>,
    question: { system: string; text: string; signal: AbortSignal },
    choice: Choice = { provider: null, model: null },
  ): Promise<{ text: string; tokens: Tokens } | { unavailable: Reason }> {
    const { revision } = await this.database.em().findOneOrFail(Tenant, tenantId);
    const access = await this.access({ tenantId, revision, contactId }, choice);
    if (!access.model) return { unavailable: access.reason };
    const { system, signal } = question;
    const failed = new FailedTries();
    const spend = (call: ModelCall) =>
      spendTokens(this.database, { tenantId, contactId, purpose: 'background' }, [call]);
    const reply = await access.model
      .complete({
        system,
        messages: [{ role: 'user', text: question.text }],
        tools: [],
        signal,
        onFailedTry: failed.add,
      })
      .catch(async (error: unknown) => {
        await spend({ tokens: failed.tokens });
        throw error;
      });
    const tokens = addTokens(reply.tokens, failed.tokens);
    await spend({ asked: reply.asked, tokens });
    if (!reply.text.trim()) throw new ModelError(reply.warning ?? 'The model answered with no text.');
    return { text: reply.text, tokens };
  }

  /** The first of the tenant's providers that has an embedding model. Null with none, or past the monthly budget. */
  async embeddingEndpoint(tenantId: string): Promise<EmbeddingEndpoint | null> {
    const tenant = await this.database.em().findOneOrFail(Tenant, tenantId);
    if (await exceededBudget(this.database, this.eventLog, tenant, null)) return null;
    const found = await this.endpointFor(tenantId, 'embeddingModel');
    return 'lack' in found ? null : found;
  }

  /** Turns speech into text, within the budgets. It and what it gives reject with a `ModelError` for the admin. */
  async transcriber({ tenantId, contactId }: Omit<ModelUser, 'revision'>): Promise<Transcriber> {
    const settings = await this.endpointFor(tenantId, 'transcriptionModel');
    if ('lack' in settings) throw settings.lack;
    const tenant = await this.database.em().findOneOrFail(Tenant, tenantId);
    const overBudget = await exceededBudget(this.database, this.eventLog, tenant, contactId);
    if (overBudget) throw new ModelError(overBudget);

    const spender = { tenantId, contactId, purpose: 'background' } as const;
    return async (audio, signal) => {
      const { text, tokens } = await transcribe(settings, audio, signal).catch(async (error: unknown) => {
        if (error instanceof WastedAnswer)
          await spendTokens(this.database, spender, callOfOneCount(settings, error.tokens, false));
        throw error instanceof ModelError
          ? new ModelError(`${settings.model} failed: ${error.message}`)
          : error;
      });
      await spendTokens(this.database, spender, callOfOneCount(settings, tokens));
      return text;
    };
  }

  /** The models that the tenant's providers name, or else the server's. */
  async setUp(tenantId: string): Promise<ProviderModel[]> {
    const own = await this.database.em().find(Provider, { tenantId }, { orderBy: { position: 'asc' } });
    const server = this.serverProvider && {
      ...this.serverProvider,
      slug: 'server',
      chatModel: this.serverProvider.model,
    };
    return (own.length === 0 && server ? [server] : own).flatMap(
      ({ slug, chatModel, embeddingModel, transcriptionModel }) =>
        [chatModel, embeddingModel, transcriptionModel].flatMap((model) =>
          model ? [{ provider: slug, model }] : [],
        ),
    );
  }

  /** A tenant's provider gets only its own key, and is reached only through the address guard. */
  clientFor(provider: Provider): Candidate['client'] {
    const apiKey = this.keyOf(provider);
    if (provider.sealedKey && apiKey === null) {
      return { withModel: () => ({ complete: () => Promise.reject(unreadableKey(provider)) }) };
    }
    const { id, baseUrl, chatModel: model, extraBody } = provider;
    return new ProviderClient({ id, baseUrl, apiKey, model, extraBody, fetch: this.outbound.leanFetch });
  }

  /** A tenant that chose its own providers never has its documents or its customers' voices sent to the server's. */
  private async endpointFor(
    tenantId: string,
    job: keyof typeof SIDE_JOBS,
  ): Promise<EmbeddingEndpoint | { lack: ModelError }> {
    const providers = await this.database.em().find(Provider, { tenantId }, { orderBy: { position: 'asc' } });
    const server = this.serverProvider;
    if (providers.length === 0 && server?.[job])
      return { provider: 'server', baseUrl: server.baseUrl, apiKey: server.apiKey, model: server[job] };

    const provider = providers.find((candidate) => candidate[job]);
    if (!provider?.[job]) {
      const { noun, setting } = SIDE_JOBS[job];
      const remedy = providers.length > 0 ? `Give a provider a ${job}.` : `Set ${setting}.`;
      return { lack: new ModelError(`No ${noun} model is set up. ${remedy}`) };
    }
    const apiKey = this.keyOf(provider);
    if (provider.sealedKey && apiKey === null) return { lack: unreadableKey(provider) };
    return {
      provider: provider.slug,
      baseUrl: provider.baseUrl,
      apiKey,
      model: provider[job],
      fetch: this.outbound.leanFetch,
    };
  }

  private keyOf(provider: Provider): string | null {
    return provider.sealedKey ? this.cipher.open(provider.sealedKey, providerKeyOwner(provider)) : null;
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
    return { tenant, candidates: own.length > 0 ? own : this.server, outages: new Outages() };
  }
}
