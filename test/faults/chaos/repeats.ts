import { type Evidence, groupBy, type Sent } from './evidence.js';

/** A holder believes in a lock for this long at most after Redis has lost it. */
const LEASE_MS = 6000;
/** A mark is timed a little before its commit, and a send is seen a little after it began. */
const SLACK_MS = 1000;

/**
 * Promise 4. Pairs each surplus copy of a message with the copy that Turno has on record, and demands a fault that fell
 * between that very send and its mark. Gives what was sent, with only the first copy of each message.
 */
export function withoutRepeats({ sent, marks, faults }: Evidence, breach): Sent[] {
  const marksOf = groupBy(marks, ({ chat }) => chat);
  const repeats = new Set<Sent>();

  for (const [chat, messages] of groupBy(sent, ({ chat }) => chat)) {
    const markOf = new Map((marksOf.get(chat) ?? []).flatMap((mark) => mark.ids.map((id) => [id, mark])));
    const copiesOf = groupBy(messages, (message) => recordOf(message, messages, markOf));
    for (const [record, copies] of copiesOf) {
      for (const [index, copy] of copies.slice(1).entries()) {
        repeats.add(copy);
        if (!wasCut(copies[index], copy, markOf.get(record.id).at, faults))
          breach(
            4,
            `Chat ${chat} was sent "${copy.text}" again, and no fault fell between its send and its mark`,
          );
      }
    }
  }
  return sent.filter((message) => !repeats.has(message));
}

/**
 * The first recorded copy of a message. One that was never marked is a copy of the next that says the same, or else of
 * the last. With neither it stands for itself: it was withdrawn after a crash had hidden that it left.
 */
function recordOf(message: Sent, messages: Sent[], markOf): Sent {
  const alike = messages.filter(({ id, text }) => text === message.text && markOf.has(id));
  const mark =
    markOf.get(message.id) ?? markOf.get((alike.find(({ at }) => at >= message.at) ?? alike.at(-1))?.id);
  return alike.find(({ id }) => markOf.get(id) === mark) ?? message;
}

/** Whether a fault made a second process send what the first had sent, or was sending, before either had marked it. */
function wasCut(first: Sent, second: Sent, markedAt: number, faults: Evidence['faults']) {
  if (first.pid === second.pid) return false;
  return faults.some(({ kind, from, to, pid }) => {
    if (from > markedAt + SLACK_MS) return false;
    if (kind === 'kill') return pid === first.pid && from <= second.at;
    if (kind === 'pause') return [first, second].some((copy) => copy.pid === pid && copy.at <= to + SLACK_MS);
    return kind.startsWith('redis') && first.at <= from + LEASE_MS;
  });
}
