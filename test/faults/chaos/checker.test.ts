import { expect, test } from 'vitest';
import { check } from './checker.js';
import { SECRET } from './evidence.js';
import { HUNG_CHAT } from './plan.js';

const TOO_SLOW = 'Sorry, this is taking longer than it should. Please try again in a moment.';

/** One chat hangs, while another asks and then books. */
function soundRun() {
  return {
    chats: [
      [{ chat: HUNG_CHAT, number: 1, kind: 'hang', at: 0 }],
      [
        { chat: 7, number: 1, kind: 'rule', at: 0 },
        { chat: 7, number: 2, kind: 'book', at: 5000 },
      ],
    ],
    faults: [
      { kind: 'postgres-cut', from: 50_000, to: 52_000 },
      { kind: 'redis-kill', from: 70_000, to: 72_000 },
      { kind: 'flood', from: 90_000, to: 95_000 },
    ],
    deliveries: [
      { chat: 7, number: 2, from: 50_100, to: 50_200, status: 503 },
      { chat: 7, number: 2, from: 70_100, to: 70_200, status: 200 },
    ],
    sent: [
      { chat: 7, text: 'answer 1', at: 100 },
      { chat: HUNG_CHAT, text: TOO_SLOW, at: 20_000 },
      { chat: 7, text: 'answer 7/2', at: 72_500 },
    ],
    prompts: [
      { chat: HUNG_CHAT, numbers: [1], chats: [HUNG_CHAT], sabotaged: true },
      { chat: 7, numbers: [1, 2], chats: [7], sabotaged: false },
    ],
    admin: {
      messages: 3,
      runs: 3,
      failedRuns: [
        { chat: HUNG_CHAT, text: 'hang 1/1', reply: TOO_SLOW, reasonCode: 'TIMEOUT', from: 0, to: 20_000 },
      ],
      failedDeliveries: [],
      bookings: [{ chat: 7, notes: '7/2', status: 'CONFIRMED' }],
    },
  };
}

test('the checker passes a sound run, and counts a repeat that a fault explains', () => {
  const run = soundRun();
  run.sent.push({ chat: 7, text: 'answer 7/2', at: 80_000 });
  expect(check(run)).toMatchObject({ counts: { answered: 2, apologised: 1, repeatedReplies: 1 } });
  expect(check(run).broken).toEqual({});
});

test.for([
  [1, 'a reply is missing', ({ sent }) => sent.pop()],
  [1, 'a turn fails with no cause', ({ prompts }) => prompts.shift()],
  [2, 'replies change places', ({ sent }) => sent.reverse()],
  [2, 'a turn begins before the last has ended', ({ prompts }) => prompts[1].numbers.shift()],
  [3, 'a booking is doubled', ({ admin }) => admin.bookings.push(admin.bookings[0])],
  [3, 'a confirmed booking does not exist', ({ admin }) => admin.bookings.pop()],
  [4, 'a reply repeats in calm', ({ sent }) => sent.push(sent[0])],
  [5, 'a chat waits for one that hangs', ({ sent }) => Object.assign(sent[0], { at: 20_001 })],
  [
    5,
    'a message is refused beside a flood',
    ({ deliveries }) => deliveries.push({ chat: 7, number: 2, from: 91_000, to: 92_000, status: 503 }),
  ],
  [
    6,
    'a message is acknowledged without PostgreSQL',
    ({ deliveries }) => Object.assign(deliveries[0], { status: 200 }),
  ],
  [
    6,
    'a message is refused without Redis',
    ({ deliveries }) => Object.assign(deliveries[1], { status: 503 }),
  ],
  [7, "a prompt holds another chat's text", ({ prompts }) => prompts[1].chats.push(8)],
  [
    7,
    'another customer cancels a booking',
    ({ admin }) => Object.assign(admin.bookings[0], { status: 'CANCELLED' }),
  ],
  [8, "a provider's words reach a customer", ({ sent }) => sent.push({ chat: 7, text: SECRET, at: 90_000 })],
])('the checker finds promise %i broken when %s', ([promise, , spoil]) => {
  const run = soundRun();
  spoil(run);
  expect(Object.keys(check(run).broken)).toEqual([String(promise)]);
});
