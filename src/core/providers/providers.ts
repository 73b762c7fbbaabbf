import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { invalidField, notFound, refusal } from '../../platform/errors.js';
import { filledText, httpUrl, type Input, parseInput, says } from '../../platform/input.js';
import { checkUrlField, type GuardedFetch } from '../../platform/outbound.js';
import { byIdOrSlug, freeSlug, slugFor } from '../../platform/slug.js';
import { type Caller, requireRole } from '../access/caller.js';
import { lockTenant } from '../access/tenants.js';
import { Provider, providerKeyOwner } from './entities.js';
import type { ModelSource } from './model-source.js';
import { type ProviderTest, roundTrip } from './round-trip.js';
import { spendTokens } from './token-usage.js';

export const MAX_PROVIDERS = 10;
const MAX_EXTRA_BODY = 10_000;
const OWN_FIELDS = ['model', 'messages', 'tools', 'stream'];

export const providerInput = z.strictObject({
  name: filledText(100),
  base_url: httpUrl,
  api_key: filledText(4000)
    .regex(/^[!-~]*$/, says('not_ascii', 'must be ASCII with no spaces'))
    .nullish(),
  chat_model: filledText(200),
  embedding_model: filledText(200).nullish(),
  transcription_model: filledText(200).nullish(),
  extra_body: z
    .record(z.string(), z.unknown())
    .refine(
      (body) => !OWN_FIELDS.some((field) => field in body),
      says('reserved_fields', 'cannot set {fields}', { fields: OWN_FIELDS }),
    )
    .refine(
      (body) => JSON.stringify(body).length <= MAX_EXTRA_BODY,
      says('json_too_long', 'must be at most {maximum} characters as JSON', { maximum: MAX_EXTRA_BODY }),
    )
    .optional(),
});
const providerPatch = providerInput.partial();

export class Providers {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly outbound: GuardedFetch,
    private readonly models: ModelSource,
    /** Throws while something still needs the provider. */
    private readonly beforeDelete: (em: EntityManager, provider: Provider) => Promise<void>,
  ) {}

  /** In the order in which they are asked. */
  async list(caller: Caller): Promise<Provider[]> {
    requireRole(caller, 'admin');
    return providersOf(this.database.em(), caller);
  }

  async create(caller: Caller, input: Input<typeof providerInput>): Promise<Provider> {
    requireRole(caller, 'admin');
    const checked = parseInput(providerInput, input);
    await checkUrlField(this.outbound, 'base_url', checked.base_url);
    return this.change(caller, async (em) => {
      const others = await providersOf(em, caller);
      if (others.length >= MAX_PROVIDERS) {
        throw refusal(
          'too_large',
          'too_many_providers',
          'A tenant can have {maximum} providers. Delete one first.',
          { maximum: MAX_PROVIDERS },
        );
      }
      const provider = em.create(Provider, {
        id: crypto.randomUUID(),
        tenantId: caller.tenantId,
        slug: freeSlug(slugFor(checked.name, 'provider'), new Set(others.map(({ slug }) => slug))),
        name: checked.name,
        baseUrl: checked.base_url,
        chatModel: checked.chat_model,
        extraBody: {},
        position: (others.at(-1)?.position ?? 0) + 1,
      });
      return this.apply(provider, checked);
    });
  }

  async update(caller: Caller, name: string, input: Input<typeof providerPatch>): Promise<Provider> {
    requireRole(caller, 'admin');
    const patch = parseInput(providerPatch, input);
    if (patch.base_url) await checkUrlField(this.outbound, 'base_url', patch.base_url);
    return this.change(caller, async (em) => {
      const provider = await findProvider(em, caller, name);
      // Otherwise whoever may change the URL could have the stored key sent to them.
      if (
        provider.sealedKey &&
        patch.api_key === undefined &&
        (patch.base_url ?? provider.baseUrl) !== provider.baseUrl
      ) {
        throw invalidField(
          'api_key',
          'secret_needed_again',
          'must be given again with a new base_url, or be null',
        );
      }
      return this.apply(provider, patch);
    });
  }

  /** Those named come first, in that order. The rest follow as they were. */
  async reorder(caller: Caller, names: string[]): Promise<Provider[]> {
    requireRole(caller, 'admin');
    const checked = parseInput(z.object({ providers: z.array(z.string()).max(MAX_PROVIDERS) }), {
      providers: names,
    });
    return this.change(caller, async (em) => {
      const named: Provider[] = [];
      for (const name of checked.providers) named.push(await findProvider(em, caller, name));
      const ordered = [...new Set([...named, ...(await providersOf(em, caller))])];
      for (const [index, provider] of ordered.entries()) provider.position = index + 1;
      return ordered;
    });
  }

  async delete(caller: Caller, name: string): Promise<Provider> {
    requireRole(caller, 'admin');
    return this.change(caller, async (em) => {
      const provider = await findProvider(em, caller, name);
      await this.beforeDelete(em, provider);
      em.remove(provider);
      return provider;
    });
  }

  /** Makes a round trip with a tool to this provider alone. Its tokens count against the tenant's month. */
  async test(caller: Caller, name: string): Promise<ProviderTest> {
    requireRole(caller, 'admin');
    const provider = await findProvider(this.database.em(), caller, name);
    const model = this.models.clientFor(provider).withModel(provider.chatModel);
    const { tokens, ...result } = await roundTrip(model, provider.extraBody);
    const asked = { provider: provider.slug, model: provider.chatModel };
    await spendTokens(
      this.database,
      { tenantId: caller.tenantId, purpose: 'check' },
      tokens.input + tokens.output > 0 ? [{ asked, tokens }] : [],
    );
    return result;
  }

  /** The tenant's new revision makes every process read its providers again for the next turn. */
  private change<Result>(caller: Caller, work: (em: EntityManager) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (em) => {
      (await lockTenant(em, caller.tenantId)).revision += 1;
      return work(em);
    });
  }

  private apply(provider: Provider, patch: z.output<typeof providerPatch>): Provider {
    provider.name = patch.name ?? provider.name;
    provider.baseUrl = patch.base_url ?? provider.baseUrl;
    provider.chatModel = patch.chat_model ?? provider.chatModel;
    provider.extraBody = patch.extra_body ?? provider.extraBody;
    if (patch.embedding_model !== undefined) provider.embeddingModel = patch.embedding_model;
    if (patch.transcription_model !== undefined) provider.transcriptionModel = patch.transcription_model;
    if (patch.api_key !== undefined) {
      provider.sealedKey = patch.api_key && this.cipher.seal(patch.api_key, providerKeyOwner(provider));
      provider.keySavedAt = patch.api_key ? new Date() : null;
    }
    return provider;
  }
}

function providersOf(em: EntityManager, { tenantId }: Caller): Promise<Provider[]> {
  return em.find(Provider, { tenantId }, { orderBy: { position: 'asc' } });
}

async function findProvider(em: EntityManager, { tenantId }: Caller, name: string): Promise<Provider> {
  const provider = await em.findOne(Provider, { tenantId, ...byIdOrSlug(name) });
  if (!provider) throw notFound('provider', name);
  return provider;
}
