import type { Purpose } from '../../core/providers/token-usage.js';
import type { ProviderModel } from '../../engine/model.js';
import { keyOf, type Price } from './prices.js';

/** The calls of one model for one purpose. */
export interface Calls extends ProviderModel {
  purpose: Purpose;
  inputTokens: number;
  outputTokens: number;
  /** How many of them the provider gave no count of tokens for. */
  uncounted: number;
}

export interface Spending extends Calls {
  currency: string | null;
  /** Null with no price, or with calls that were not counted and are not free. */
  cost: number | null;
  /** What the counted tokens cost. Null with no price. */
  knownCost: number | null;
}

const round = (amount: number): number => Number(amount.toFixed(6));

export function priced(calls: Calls, list: { currency: string; prices: Price[] } | undefined): Spending {
  const price = list?.prices.find((other) => keyOf(other) === keyOf(calls));
  if (!list || !price) return { ...calls, currency: null, cost: null, knownCost: null };
  const knownCost = round((calls.inputTokens * price.input + calls.outputTokens * price.output) / 1e6);
  const whole = calls.uncounted === 0 || price.input + price.output === 0;
  return { ...calls, currency: list.currency, cost: whole ? knownCost : null, knownCost };
}

function sum(amounts: (number | null)[]): number | null {
  return amounts.includes(null) ? null : round(amounts.reduce((total: number, one) => total + (one ?? 0), 0));
}

/** Test chats and checks are kept apart. A sum with an unknown part, or of two currencies, is unknown. */
export function costsOf(spending: Spending[]) {
  const isTest = ({ purpose }: Spending): boolean => purpose === 'test' || purpose === 'check';
  const [real, tests] = [spending.filter((row) => !isTest(row)), spending.filter(isTest)];
  const [currency = null, other] = new Set(spending.flatMap((row) => row.currency ?? []));
  const tokens = (rows: Spending[]): number =>
    rows.reduce((total, row) => total + row.inputTokens + row.outputTokens, 0);
  const known = real.flatMap(({ knownCost }) => knownCost ?? []);
  return {
    tokens: tokens(real),
    testTokens: tokens(tests),
    currency: other ? null : currency,
    cost: other ? null : sum(real.map(({ cost }) => cost)),
    knownCost: other || (known.length === 0 && real.length > 0) ? null : sum(known),
    testCost: other ? null : sum(tests.map(({ cost }) => cost)),
  };
}
