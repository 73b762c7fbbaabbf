import { expect, test } from 'vitest';
import { check } from './checker.js';
import { OFFER, SECRET } from './evidence.js';
import { HUNG_CHAT } from './plan.js';

const TOO_SLOW = 'Sorry, this is taking longer than it should. Please try again in a moment.';
const RECEIPT = 'Your booking for Friday, January 1 at 9:30 AM (Lopez) is confirmed.';
const TIME = 'Jan 1 9:30 AM';

/** One chat hangs, while another asks and then books. A patient books, asks for a person and gets a broadcast. */
function soundRun() {
  const sent = [
    { chat: 7, text: 'answer 1', at: 100 },
    { chat: HUNG_CHAT, text: TOO_SLOW, at: 20_000 },
    { chat: 9, text: RECEIPT, at: 30_000 },
    { chat: 9, text: `${OFFER}, Ana Quibu.`, at: 40_000 },
    { chat: 7, text: 'answer 7/2', at: 72_500 },
  ].map((message, id) => ({ ...message, id: String(id), pid: 1 }));
  const event = (type, subject) => ({ id: subject, tenant: 0, type, subject, taken: true });
  const created = [{ action: 'created', time: TIME, at: 29_900 }];
  return {
    chats: [
      [{ chat: HUNG_CHAT, number: 1, kind: 'hang', at: 0 }],
      [
        { chat: 7, number: 1, kind: 'rule', at: 0 },
        { chat: 7, number: 2, kind: 'book', at: 5000 },
      ],
    ],
    patients: [
      {
        ...{ name: 'Ana Quibu', tenant: 0, chats: [9], times: [TIME], messages: 1, files: ['A note'] },
        ...{ yeses: [{ to: `created ${TIME}`, at: 29_000 }], waits: true, subscribed: true },
      },
    ],
    faults: [
      { kind: 'postgres-cut', from: 50_000, to: 52_000 },
      { kind: 'redis-kill', from: 60_000, to: 62_000 },
      { kind: 'flood', from: 90_000, to: 95_000 },
    ],
    deliveries: [
      { chat: 7, number: 2, from: 50_100, to: 50_200, status: 503 },
      { chat: 7, number: 2, from: 60_100, to: 60_200, status: 200 },
    ],
    sent,
    marks: sent.map(({ chat, id, at }) => ({ chat, ids: [id], at: at + 10 })),
    prompts: [
      { chat: HUNG_CHAT, numbers: [1], chats: [HUNG_CHAT], sabotaged: true },
      { chat: 7, numbers: [1, 2], chats: [7], sabotaged: false },
    ],
    events: [event('booking.created', 'b9'), event('handoff.requested', 'c9')],
    admin: {
      messages: 4,
      runs: 3,
      failedRuns: [
        { chat: HUNG_CHAT, text: 'hang 1/1', reply: TOO_SLOW, reasonCode: 'TIMEOUT', from: 0, to: 20_000 },
      ],
      failedDeliveries: [],
      bookings: [
        { chat: 7, notes: '7/2', status: 'CONFIRMED', history: [] },
        { id: 'b9', tenant: 0, chat: 9, status: 'CONFIRMED', history: created },
      ],
      inbox: [
        { id: 'c9', chat: 9, waiting: true, entries: [{ text: RECEIPT, status: 'SENT', files: ['A note'] }] },
      ],
      undelivered: [],
    },
  };
}

/** Adds a message that was sent and marked. */
function alsoSend({ sent, marks }, chat, text) {
  sent.push({ chat, text, id: 'more', at: 80_000, pid: 1 });
  marks.push({ chat, ids: ['more'], at: 80_010 });
}

test('the checker passes a sound run', () => {
  const { broken, counts } = check(soundRun());
  expect(broken).toEqual({});
  expect(counts).toMatchObject({ answered: 2, apologised: 1, repeatedReplies: 0, broadcastMessages: 1 });
});

// Process 1 sends at 72.5 s. Process 2 sends the same at 80 s, and that is when it is first marked, unless a row says so.
test.for([
  ['its sender was killed before the mark', { kind: 'kill', pid: 1, from: 72_505 }, []],
  ['its sender was paused before the mark', { kind: 'pause', pid: 1, from: 72_505 }, []],
  ['its lock was lost before the mark', { kind: 'redis-flush', from: 72_000 }, []],
  ['another process was killed', { kind: 'kill', pid: 3, from: 72_505 }, ['4']],
  ['its sender was killed after the mark', { kind: 'kill', pid: 1, from: 75_000, markedAt: 72_510 }, ['4']],
  ['its sender had been paused long before', { kind: 'pause', pid: 1, from: 55_000 }, ['4']],
  ['only PostgreSQL was away', { kind: 'postgres-stall', from: 72_505 }, ['4']],
])('a repeat is judged by its own send, when %s', ([, { markedAt = 80_010, ...fault }, promises]) => {
  const run = soundRun();
  run.faults.push({ ...fault, to: fault.from + 3000 });
  run.sent.push({ ...run.sent.at(-1), id: 'again', at: 80_000, pid: 2 });
  Object.assign(run.marks.at(-1), { ids: ['again'], at: markedAt });
  const { broken, counts } = check(run);
  expect(Object.keys(broken)).toEqual(promises);
  expect(counts.repeatedReplies).toBe(1);
});

test.for([
  [1, 'a reply is missing', ({ sent }) => sent.pop()],
  [1, 'a turn fails with no cause', ({ prompts }) => prompts.shift()],
  [1, 'a patient waits in vain', ({ patients }) => Object.assign(patients[0], { stoppedAt: '/Reminder/' })],
  [2, 'replies change places', ({ sent }) => sent.reverse()],
  [2, 'a turn begins before the last has ended', ({ prompts }) => prompts[1].numbers.shift()],
  [3, 'a booking is doubled', ({ admin }) => admin.bookings.push(admin.bookings[0])],
  [3, 'a confirmed booking does not exist', ({ admin }) => admin.bookings.shift()],
  [3, 'a reply is stored twice', (run) => alsoSend(run, 7, 'answer 7/2')],
  [3, 'a broadcast is stored twice', (run) => alsoSend(run, 9, `${OFFER}, Ana Quibu.`)],
  [4, 'a reply repeats in calm', ({ sent }) => sent.push({ ...sent[0], id: 'again', at: 200 })],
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
  [7, "a patient gets another's reminder", (run) => alsoSend(run, 9, 'Reminder: January 1 at 9:35 AM')],
  [7, "a patient gets another's name", (run) => alsoSend(run, 9, 'Hello, Ana Quidu')],
  [7, "staff see another's file", ({ admin }) => admin.inbox[0].entries[0].files.fill('Another note')],
  [8, "a provider's words reach a customer", (run) => alsoSend(run, 7, SECRET)],
  [9, 'a booking has no yes', ({ patients }) => patients[0].yeses.pop()],
  [9, 'the yes came afterwards', ({ patients }) => Object.assign(patients[0].yeses[0], { at: 31_000 })],
  [
    9,
    'a receipt is untrue',
    (run) => alsoSend(run, 9, RECEIPT.replace('is confirmed', 'has been cancelled')),
  ],
  [10, 'a patient leaves the queue', ({ admin }) => Object.assign(admin.inbox[0], { waiting: false })],
  [
    11,
    'a message that did not leave looks sent',
    ({ admin }) => admin.inbox[0].entries.push({ text: 'Hello', status: 'SENT', files: [] }),
  ],
  [12, 'an event is refused and forgotten', ({ events }) => Object.assign(events[0], { taken: false })],
  [12, 'an event goes to another tenant', ({ events }) => Object.assign(events[0], { tenant: 1 })],
  [12, 'an event is raised twice', ({ events }) => events.push({ ...events[0], id: 'another' })],
  ['consent', 'an offer follows an opt-out', ({ patients }) => Object.assign(patients[0], { optedOutAt: 1 })],
])('the checker finds promise %s broken when %s', ([promise, , spoil]) => {
  const run = soundRun();
  spoil(run);
  expect(Object.keys(check(run).broken)).toEqual([String(promise)]);
});
