import { type Account, type Evidence, groupBy, OFFER, SECRET, type Sent, timesIn } from './evidence.js';

const RECEIPTS = { created: /is confirmed/, moved: /has been moved/, cancelled: /has been cancelled/ };

/** Checks each patient's story against what they were sent and what the admin sees: promises 9 to 11, and 1, 3, 7 and 8. */
export function checkPatients({ patients, sent, admin }: Evidence, sentTo: Map<number, Sent[]>, breach) {
  const bookingsOf = groupBy(admin.bookings, ({ chat }) => chat);
  const everyCopyTo = groupBy(sent, ({ chat }) => chat);
  const inboxOf = groupBy(admin.inbox, ({ chat }) => chat);
  const failedRunsOf = groupBy(admin.failedRuns, ({ chat }) => chat);
  for (const patient of patients) {
    const own = (groups) => patient.chats.flatMap((chat) => groups.get(chat) ?? []);
    const scene = {
      patient,
      received: own(sentTo),
      copies: own(everyCopyTo),
      history: own(bookingsOf).flatMap(({ history }) => history),
      inbox: own(inboxOf),
      breach: (promise, how) => breach(promise, `${patient.name}, who ${patient.story}, ${how}`),
    };
    if (patient.stoppedAt && patient.stoppedAt !== 'apology')
      scene.breach(1, `never heard ${patient.stoppedAt}`);
    for (const { reasonCode } of own(failedRunsOf))
      if (reasonCode !== 'TIMEOUT') scene.breach(1, `had a turn fail as ${reasonCode}`);
    checkDiary(scene);
    checkPrivacy(scene);
    checkInbox(scene);
    checkOffers(scene);
  }
}

/** Promise 9: each change follows a yes of its own, and has one receipt. No reminder is doubled either. */
function checkDiary({ patient, received, history, breach }) {
  const changes = history.filter(({ action }) => action in RECEIPTS);
  const unused = new Set<Account['yeses'][number]>(patient.yeses);
  for (const { action, time, at } of changes) {
    const yes = [...unused].find((yes) => yes.to === `${action} ${time}` && yes.at <= at);
    if (!unused.delete(yes)) breach(9, `had a booking ${action} for ${time} with no yes`);
  }

  const told = received.flatMap(({ text }) =>
    Object.keys(RECEIPTS).flatMap((action) =>
      RECEIPTS[action].test(text) ? `${action} ${timesIn(text)[0]}` : [],
    ),
  );
  const made = changes.map(({ action, time }) => `${action} ${time}`);
  if (String(told.sort()) !== String(made.sort()))
    breach(9, `was told [${told}], and the diary has [${made}]`);

  const notices = received.filter(({ text }) => /^Reminder|waiting for is free/.test(text));
  for (const [text, copies] of groupBy(notices, ({ text }) => text))
    if (copies.length > 1) breach(3, `got ${copies.length} of "${text}"`);
}

/** Promises 7 and 8: no name, time or file of another's, either way. */
function checkPrivacy({ patient, received, inbox, breach }) {
  for (const { text, file = '' } of received) {
    if (text.includes(SECRET)) breach(8, `was sent "${text}"`);
    const names = `${text} ${file}`.match(/Ana Qui\w+/g) ?? [];
    // A list of free times belongs to nobody.
    const times = /times/.test(text) ? [] : timesIn(text);
    if (names.some((name) => name !== patient.name) || times.some((time) => !patient.times.includes(time)))
      breach(7, `was sent another's: ${text} ${file}`);
  }
  const kept = inbox.flatMap(({ entries }) => entries.flatMap(({ files }) => files));
  if (String(kept) !== String(patient.files))
    breach(7, `sent the files [${patient.files}], and staff see [${kept}]`);
}

/** Promises 10 and 11. */
function checkInbox({ patient, copies, inbox, breach }) {
  if (patient.waits && !inbox.some(({ waiting }) => waiting))
    breach(10, 'left the queue, and nobody dealt with them');
  for (const { chat, entries } of inbox) {
    for (const { text, status, serviceId } of entries.filter(({ status }) => status)) {
      const left = copies.some((sent) => sent.chat === chat && (sent.id === serviceId || sent.text === text));
      if (status === 'QUEUED') breach(1, `was never sent "${text}"`);
      else if (left === (status === 'FAILED')) breach(11, `has "${text}" shown as ${status}`);
    }
  }
}

/** A broadcast reaches each who agreed once, and nobody after their opt-out was confirmed. */
function checkOffers({ patient, received, breach }) {
  const offers = received.filter(({ text }) => text.includes(OFFER));
  if (offers.length > 1) breach(3, `got the broadcast ${offers.length} times`);
  if (offers.some(({ at }) => !patient.subscribed || at > patient.optedOutAt))
    breach('consent', 'got the broadcast without their consent');
}

/** Promise 12: each thing that happened is one event at its own tenant's webhook, or the log shows that it is not. */
export function checkEvents({ events, patients, admin }: Evidence, breach) {
  const nameOf = ({ tenant, type, subject }) => `${type} of ${subject} in tenant ${tenant}`;
  const conversationOf = new Map(admin.inbox.map(({ chat, id }) => [chat, id]));
  const happened = groupBy(
    [
      ...admin.bookings.flatMap(({ id, tenant, history }) =>
        history
          .filter(({ action }) => action in RECEIPTS)
          .map(({ action }) => ({ tenant, type: `booking.${action}`, subject: id })),
      ),
      ...admin.failedDeliveries.map(({ id, tenant }) => ({ tenant, type: 'message.failed', subject: id })),
      ...patients
        .filter(({ files }) => files.length > 0)
        .flatMap(({ tenant, chats }) =>
          chats
            .filter((chat) => conversationOf.has(chat))
            .map((chat) => ({ tenant, type: 'handoff.requested', subject: conversationOf.get(chat) })),
        ),
    ],
    nameOf,
  );
  // One that is still being tried counts only if the receiver has refused it.
  const tried = new Set(events.map(({ id }) => id));
  const shown = admin.undelivered.filter(({ id, failed }) => failed || tried.has(id));
  const known = groupBy([...events.filter(({ taken }) => taken), ...shown], nameOf);

  for (const name of new Set([...happened.keys(), ...known.keys()])) {
    const [times, ids] = [
      happened.get(name)?.length ?? 0,
      new Set(known.get(name)?.map(({ id }) => id)).size,
    ];
    // A file that comes after a handoff has run out makes another.
    const isRenewed = name.startsWith('handoff') && times > 0 && ids > times;
    if (times !== ids && !isRenewed)
      breach(12, `${name} happened ${times} times, and was reported ${ids} times`);
  }
}
