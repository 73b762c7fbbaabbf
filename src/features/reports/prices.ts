import { defineEntity } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ModelSource } from '../../core/providers/model-source.js';
import type { ProviderModel } from '../../engine/model.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput, says } from '../../platform/input.js';

const MAX_PRICES = 200;
const perMillion = z.number().min(0).max(1e9);

const price = z.strictObject({
  provider: z.string().max(200).describe("A provider's slug, or server."),
  model: z.string().max(500),
  input: perMillion.describe('For a million tokens read.'),
  output: perMillion.describe('For a million tokens written.'),
});
export type Price = z.infer<typeof price>;

export const keyOf = ({ provider, model }: ProviderModel): string => `${provider} ${model}`;

export const priceListInput = z.strictObject({
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, says('bad_price_currency', 'must be the three letters of a currency, such as USD'))
    .describe('Such as USD.'),
  prices: z
    .array(price)
    .max(MAX_PRICES)
    .refine(
      (prices) => new Set(prices.map(keyOf)).size === prices.length,
      says('repeated_price', 'must name each model of a provider once'),
    ),
});

/** What a tenant pays for each model of each provider, as its admin gave it. */
export const PriceList = defineEntity({
  name: 'PriceList',
  tableName: 'price_lists',
  properties: (p) => ({ tenantId: p.uuid().primary(), currency: p.text(), prices: p.json<Price[]>() }),
});

/** Every model that a tenant has set up, used or priced. One with no price has nulls. */
export interface ModelPrices {
  currency: string | null;
  prices: (ProviderModel & { input: number | null; output: number | null })[];
}

/** The use cases that read and set a tenant's prices. */
export class Prices {
  constructor(
    private readonly database: Database,
    private readonly models: ModelSource,
  ) {}

  async get(caller: Caller): Promise<ModelPrices> {
    requireRole(caller, 'admin');
    const { tenantId } = caller;
    const list = await this.database.em().findOne(PriceList, { tenantId }, { refresh: true });
    const used = await this.database.query<ProviderModel>(
      `select distinct provider, model from model_calls where tenant_id = $1 order by 1, 2 limit ${MAX_PRICES}`,
      [tenantId],
    );
    const known = [...(await this.models.setUp(tenantId)), ...used];
    const rows = [
      ...known.map((model) => ({ ...model, input: null, output: null })),
      ...(list?.prices ?? []),
    ];
    return {
      currency: list?.currency ?? null,
      prices: [...new Map(rows.map((row) => [keyOf(row), row])).values()],
    };
  }

  /** Replaces the whole list. Reports of earlier dates use it too. */
  async set(caller: Caller, input: Input<typeof priceListInput>): Promise<ModelPrices> {
    requireRole(caller, 'admin');
    const { currency, prices } = parseInput(priceListInput, input);
    await this.database.query(
      `insert into price_lists (tenant_id, currency, prices) values ($1, $2, $3)
       on conflict (tenant_id) do update set currency = excluded.currency, prices = excluded.prices`,
      [caller.tenantId, currency, JSON.stringify(prices)],
    );
    return this.get(caller);
  }
}
