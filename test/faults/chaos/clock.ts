import type { Evidence, Sent } from './evidence.js';
import { BLOCKED_CHAT, HUNG_CHAT, OPENING_MS } from './plan.js';

const TICK_MS = 50;
/** Several seconds of the long run's traffic, so that an outage still builds a backlog. */
const MOST_UNANSWERED = 3000;
/** With no progress for this long, what still waits is stranded, and the checker says so. */
export const STRANDED_MS = 90_000;

/**
 * The plan's time, and `until`, which waits for it. It stands still until the opening is answered, and while replies
 * are far behind. So on a slow machine too, the faults are spread over all of the messages.
 */
export function startClock({ chats, sent }: Evidence, sentTo: Map<number, Sent[]>, wait) {
  const messages = chats.flat().sort((one, other) => one.at - other.at);
  const opening = messages.filter(({ chat, at }) => chat > BLOCKED_CHAT && at < OPENING_MS);
  // If the hung chat is answered first, the opening has failed, which is the checker's to report.
  const isOpened = () =>
    sentTo.has(HUNG_CHAT) || opening.every(({ chat, number }) => sentTo.get(chat)?.length >= number);

  let [now, due, last, movedAt] = [0, 0, Date.now(), Date.now()];
  const ticks = setInterval(() => {
    const elapsed = Date.now() - last;
    last += elapsed;
    while (messages[due]?.at <= now) due++;
    const limit = now <= OPENING_MS && !isOpened() ? OPENING_MS : Number.POSITIVE_INFINITY;
    const isHeld = now === limit || due - sent.length > MOST_UNANSWERED;
    if (!isHeld) [now, movedAt] = [Math.min(now + elapsed, limit), last];
    else if (last - movedAt > STRANDED_MS) now += elapsed;
  }, TICK_MS);

  return {
    stop: () => clearInterval(ticks),
    async until(at: number) {
      while (now < at) await wait(Math.max(at - now, TICK_MS));
    },
  };
}
