import { checkEvents, checkPatients } from './clinic-checker.js';
import { APOLOGY, answerTo, type Evidence, groupBy, numberIn, OFFER, SECRET } from './evidence.js';
import { BLOCKED_CHAT, HUNG_CHAT, OPENING_MS, type PlannedMessage } from './plan.js';
import { withoutRepeats } from './repeats.js';

/** A request may be refused for this long after a fault of a process or of PostgreSQL has ended. */
const NEAR_MS = 4000;

export interface Verdict {
  /** For each promise that was broken, by its number or as `consent`, the ways in which it was. */
  broken: Record<string, string[]>;
  counts: Record<string, number>;
}

const nameOf = ({ chat, number }) => `${chat}/${number}`;
const written = (patients) => patients.reduce((sum, { messages }) => sum + messages, 0);

/** Verifies the twelve promises of docs/reliability.md. */
export function check(evidence: Evidence): Verdict {
  const { chats, patients, faults, deliveries, sent, events, admin } = evidence;
  const broken = {};
  const breach = (promise, how) => {
    broken[promise] ??= [];
    broken[promise].push(how);
  };
  const byMessage = (items) => groupBy(items, ({ chat, text }) => nameOf({ chat, number: numberIn(text) }));
  const once = withoutRepeats(evidence, breach);
  const sentTo = groupBy(once, ({ chat }) => chat);
  const failedRuns = byMessage(admin.failedRuns);
  const replies = new Map(
    chats.flatMap((messages) =>
      matchReplies(messages, sentTo.get(messages[0].chat) ?? [], failedRuns, breach),
    ),
  );
  const faultNear = (kinds, from, to) =>
    faults.some((fault) => kinds.test(fault.kind) && fault.from <= to && fault.to >= from);
  const scene = {
    ...evidence,
    messages: chats.flat(),
    replies,
    failedRuns,
    failedDeliveries: byMessage(admin.failedDeliveries),
    faultNear,
    breach,
  };

  checkAnswered(scene);
  checkPrompts(scene);
  checkWrites(scene);
  checkOpening(scene);
  checkPatients(evidence, sentTo, breach);
  checkEvents(evidence, breach);
  const outages = checkOutages(scene);

  const history = admin.bookings.flatMap((booking) => booking.history);
  const inHistories = (action) => history.filter((line) => line.action === action).length;
  const sentWith = (words) => once.filter(({ text }) => text.includes(words)).length;
  const counts = {
    messages: scene.messages.length + written(patients),
    webhookRequests: deliveries.length,
    faults: faults.length,
    answered: [...replies.keys()].filter((name) => !failedRuns.has(name)).length,
    apologised: [...replies.keys()].filter((name) => failedRuns.has(name)).length,
    setAside: admin.failedRuns.filter(({ reasonCode }) => reasonCode === 'SET_ASIDE').length,
    failedDeliveries: admin.failedDeliveries.length,
    bookings: admin.bookings.length,
    repeatedReplies: sent.length - once.length,
    patients: patients.length,
    patientsWhoGaveUp: patients.filter(({ stoppedAt }) => stoppedAt).length,
    moves: inHistories('moved'),
    cancellations: inHistories('cancelled'),
    reminders: inHistories('reminded'),
    waitingListOffers: sentWith('waiting for is free'),
    broadcastMessages: sentWith(OFFER),
    files: once.filter(({ file }) => file).length + patients.flatMap(({ files }) => files).length,
    leftWaiting: admin.inbox.filter(({ waiting }) => waiting).length,
    events: new Set(events.map(({ id }) => id)).size,
    eventsRefused: events.filter(({ taken }) => !taken).length,
    floodAnswers: evidence.floodAnswers,
    ...outages,
  };
  return { broken, counts };
}

/**
 * Promises 2, 3 and 8. Gives each answered message's name with its reply. An apology names no message, so it goes to
 * the next one in line, which the admin must see fail with it.
 */
function matchReplies(messages: PlannedMessage[], sent, failedRuns, breach) {
  const replies = new Map();
  const words = (text) => text?.replace(/\W/g, '');
  const failedWith = (message, text) =>
    message && words(failedRuns.get(nameOf(message))?.[0].reply) === words(text);
  let next = 0;

  for (const reply of sent) {
    const { chat, text } = reply;
    const message = APOLOGY.test(text)
      ? failedWith(messages[next], text) && messages[next]
      : messages.find((one) => answerTo(one) === text);
    if (!message) {
      const promise = text.includes(SECRET) ? 8 : APOLOGY.test(text) ? 2 : /^answer \d+\//.test(text) ? 7 : 8;
      breach(promise, `Chat ${chat} was sent, out of place: ${text}`);
    } else if (replies.has(nameOf(message))) {
      breach(3, `${nameOf(message)} has two replies on record`);
    } else {
      if (message.number <= next) breach(2, `${nameOf(message)} was answered after message ${next}`);
      next = Math.max(next, message.number);
      replies.set(nameOf(message), reply);
    }
  }
  return [...replies];
}

/** Promise 1. A failure must also have a cause, or apologising for everything would pass. */
function checkAnswered({
  messages,
  deliveries,
  replies,
  failedRuns,
  failedDeliveries,
  prompts,
  faultNear,
  breach,
}) {
  const firstPosted = (message) => deliveries.find((delivery) => nameOf(delivery) === nameOf(message)).from;
  const sabotaged = new Set(
    prompts
      .filter((prompt) => prompt.sabotaged)
      .map(({ chat, numbers }) => nameOf({ chat, number: numbers.at(-1) })),
  );
  for (const message of messages) {
    const name = nameOf(message);
    if (!(message.chat === BLOCKED_CHAT ? failedDeliveries : replies).has(name))
      breach(1, `${name} was lost`);

    const [run] = failedRuns.get(name) ?? [];
    if (!run) continue;
    const hasCause = {
      INTERNAL: message.kind === 'poison',
      PROVIDER_ERROR: sabotaged.has(name),
      // It was in flight, or next in line, when a process was killed or frozen.
      SET_ASIDE: run.reasonCode === 'SET_ASIDE' && faultNear(/^(kill|pause)/, firstPosted(message), run.from),
      TIMEOUT: sabotaged.has(name) || faultNear(/^(pause|postgres)/, run.from, run.to),
    };
    if (!hasCause[run.reasonCode]) breach(1, `${name} failed as ${run.reasonCode} for no reason`);
  }
}

/** Promises 2 and 7: a turn begins after the one before it has ended, and the model sees that customer alone. */
function checkPrompts({ prompts, breach }) {
  for (const { chat, numbers, chats } of prompts) {
    const name = nameOf({ chat, number: numbers.at(-1) });
    const history = numbers.slice(0, -1);
    const inOrder = history.every((number, index) => number === history[0] + index);
    // A holder that was overtaken can see later turns too. Its own is then refused.
    if (!inOrder || (history.at(-1) ?? 0) < numbers.at(-1) - 1) breach(2, `${name} ran after [${history}]`);
    if (chats.some((other) => other !== chat)) breach(7, `The prompt of ${name} names the chats ${chats}`);
  }
}

/** Promises 3 and 7. */
function checkWrites({ messages, patients, replies, failedRuns, admin, breach }) {
  const expected = { messages: messages.length + written(patients), runs: messages.length };
  for (const [list, count] of Object.entries(expected))
    if (admin[list] !== count)
      breach(admin[list] > count ? 3 : 1, `${count} messages left ${admin[list]} ${list}`);
  const bookings = groupBy(admin.bookings, ({ notes }) => notes);
  for (const message of messages.filter(({ kind }) => kind === 'book')) {
    const name = nameOf(message);
    const made = bookings.get(name) ?? [];
    const told = !failedRuns.has(name) || replies.get(name)?.text.includes('is confirmed');
    if (made.length > 1) breach(3, `${name} made ${made.length} bookings`);
    else if (replies.has(name) && made.length !== Number(told)) {
      breach(3, `${name} made ${made.length} bookings, and its customer was told otherwise`);
    }
    if (made.some(({ chat, status }) => chat !== message.chat || status !== 'CONFIRMED')) {
      breach(7, `The booking of ${name} was reached by another customer`);
    }
  }
}

/** Promise 5: the others are answered while one chat still hangs, one is poisoned and one cannot be written to. */
function checkOpening({ messages, replies, breach }) {
  const answeredAt = (message) => replies.get(nameOf(message))?.at;
  const hungUntil = answeredAt({ chat: HUNG_CHAT, number: 1 });
  for (const message of messages.filter(({ chat, at }) => chat > BLOCKED_CHAT && at < OPENING_MS)) {
    if (answeredAt(message) >= hungUntil) breach(5, `${nameOf(message)} waited for the chat that hung`);
  }
}

/** Promise 6, and 5 beside a flood. That what was accepted without Redis is answered later is checked with promise 1. */
function checkOutages({ faults, deliveries, faultNear, breach }) {
  const within = (kinds) =>
    faults
      .filter(({ kind }) => kinds.test(kind))
      .map((fault) => fault.held ?? fault)
      .flatMap((fault) => deliveries.filter(({ from, to }) => from > fault.from && to < fault.to));
  const withoutPostgres = within(/^postgres/);
  const withoutRedis = within(/^redis-(kill|demote)/);
  const besideFlood = within(/^flood/);

  for (const delivery of withoutPostgres) {
    if (delivery.status === 200) breach(6, `${nameOf(delivery)} was acknowledged without PostgreSQL`);
  }
  const refusedInVain = ({ status, from, to }) =>
    status !== 200 && !faultNear(/^(kill|pause|postgres)/, from - NEAR_MS, to);
  for (const delivery of withoutRedis.filter(refusedInVain))
    breach(6, `${nameOf(delivery)} got ${delivery.status} while only Redis was down`);
  for (const delivery of besideFlood.filter(refusedInVain))
    breach(5, `${nameOf(delivery)} got ${delivery.status} while another tenant flooded`);
  return {
    acceptedWithoutRedis: withoutRedis.filter(({ status }) => status === 200).length,
    acceptedBesideFlood: besideFlood.filter(({ status }) => status === 200).length,
    refusedWithoutPostgres: withoutPostgres.length,
  };
}
