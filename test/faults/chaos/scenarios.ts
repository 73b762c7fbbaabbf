import { FAULTS, type Scenario, STORIES } from './plan.js';

const seed = Number(process.env.CHAOS_SEED ?? 1);
const messages = Number(process.env.CHAOS_MESSAGES ?? 50_000);
const faults = Number(process.env.CHAOS_FAULTS ?? 100);

/** Each kind of fault once. */
export const SHORT: Scenario = {
  seed,
  tenants: 2,
  patients: 4 * STORIES.length,
  chats: 60,
  perChat: 25,
  seconds: 55,
  faults: FAULTS.length,
  kinds: FAULTS,
  bookingShare: 0.1,
  modelShare: 0.3,
  modelMs: 100,
  longestStallMs: 4000,
};

/** The long run goes in parts, each on a database and a seed of its own, so that its evidence fits in memory. */
const parts = Math.ceil(messages / 100_000);

/** Some of its stalls outlast the 15 s that a statement is given. */
export const LONG: Scenario[] = Array.from({ length: parts }, (_, part) => ({
  ...SHORT,
  seed: seed + 10 * part,
  tenants: 3,
  patients: Math.ceil(messages / parts / 500),
  chats: Math.ceil(messages / parts / 50),
  perChat: 50,
  seconds: (faults / parts) * 1.5,
  faults: Math.ceil(faults / parts),
  bookingShare: 0.002,
  modelShare: 0.04,
  longestStallMs: 18_000,
}));

/** Every story on both services, with no fault but a webhook's receiver that fails. */
export const STORIES_ALONE: Scenario = {
  ...SHORT,
  tenants: 1,
  patients: 2 * STORIES.length,
  chats: 8,
  perChat: 8,
  seconds: 8,
  faults: 2,
  kinds: ['receiver-500'],
};

/** Slow booking turns whose locks keep vanishing, which leaves the fence as the only guard. */
export const CONTESTED: Scenario = {
  ...SHORT,
  tenants: 1,
  patients: 0,
  chats: 40,
  perChat: 8,
  seconds: 20,
  faults: 100,
  kinds: ['redis-flush'],
  bookingShare: 0.6,
  modelMs: 800,
};
