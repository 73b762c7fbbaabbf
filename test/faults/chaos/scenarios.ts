import { FAULTS, type Scenario } from './plan.js';

const seed = Number(process.env.CHAOS_SEED ?? 1);
const messages = Number(process.env.CHAOS_MESSAGES ?? 50_000);
const faults = Number(process.env.CHAOS_FAULTS ?? 100);

/** Each kind of fault once. */
export const SHORT: Scenario = {
  seed,
  chats: 60,
  perChat: 25,
  seconds: 55,
  faults: FAULTS.length,
  kinds: FAULTS,
  bookingShare: 0.1,
  modelMs: 100,
  longestStallMs: 4000,
};

/** Some of its stalls outlast the 15 s that a statement is given. */
export const LONG: Scenario = {
  ...SHORT,
  chats: Math.ceil(messages / 50),
  perChat: 50,
  seconds: faults * 3.3,
  faults,
  bookingShare: 0.03,
  longestStallMs: 18_000,
};

/** Slow booking turns whose locks keep vanishing, which leaves the fence as the only guard. */
export const CONTESTED: Scenario = {
  ...SHORT,
  chats: 40,
  perChat: 8,
  seconds: 20,
  faults: 100,
  kinds: ['redis-flush'],
  bookingShare: 0.6,
  modelMs: 800,
};
