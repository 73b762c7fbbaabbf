import { setTimeout as sleep } from 'node:timers/promises';
import { dialogue, hang, lastUserText } from '../../fakes/openai.js';
import { event } from '../../fakes/openai-stream.js';
import { startReceiver } from '../../fakes/receiver.js';
import { FLOOD_TEXT } from '../../support/flood.mjs';
import { answerTo, type Evidence, numberIn, SECRET, subjectOf } from './evidence.js';
import { type FaultKind, type Scenario, seededRandom } from './plan.js';

export const ROOMS = ['North', 'South', 'East', 'West'];
export const SLOT_MINUTES = 5;
const DAY_MS = 86_400_000;

const HALF_A_STREAM = {
  raw: event({ choices: [{ index: 0, delta: { content: `half of ${SECRET}` }, finish_reason: null }] }),
  headers: { 'content-type': 'text/event-stream' },
};

/** Makes the fake model answer, book and misbehave, and notes what it is shown. */
export function scriptModel(provider, scenario: Scenario, active: Set<FaultKind>, evidence: Evidence) {
  const random = seededRandom(scenario.seed + 2);
  const firstSlot = (Math.floor(Date.now() / DAY_MS) + 3) * DAY_MS;
  const latestBookings = new Map();
  let slotsOffered = 0;

  const sabotage = (kind) => {
    if (kind === 'hang') return hang;
    if (active.has('model-hang')) return random() < 0.5 ? hang : () => ({ fault: 'stall' });
    if (active.has('model-429'))
      return () => ({ status: 429, error: SECRET, headers: { 'retry-after': '1' } });
    if (active.has('model-500')) return () => ({ status: 500, error: SECRET });
    if (active.has('model-break')) return () => (random() < 0.5 ? HALF_A_STREAM : { fault: 'reset' });
    return undefined;
  };

  // A new slot each time that it is asked, so the diary's own refusal of an overlap hides no doubled write.
  const book = (notes) => {
    const slot = slotsOffered++;
    const starts_at = new Date(firstSlot + slot * SLOT_MINUTES * 60_000).toISOString();
    return [
      { name: 'create_booking', arguments: { resource: ROOMS[slot % ROOMS.length], starts_at, notes } },
    ];
  };

  /** Lists the bookings, and tries to cancel another customer's. */
  const pry = (chat, { booking_id: own }) => {
    const [, theirs] = [...latestBookings].find(([owner]) => owner !== chat) ?? [];
    if (own) latestBookings.set(chat, own);
    const cancel = theirs ? [{ name: 'cancel_booking', arguments: { booking_id: theirs } }] : [];
    return [{ name: 'query_bookings' }, ...cancel];
  };

  provider.answer(async (body) => {
    // The fake's own record of whole requests would outgrow a long run's memory.
    provider.requests.length = 0;
    if (lastUserText(body) === FLOOD_TEXT) return sleep(scenario.modelMs, 'More');
    const [, kind, tag] = /^(\w+) (\d+\/\d+)$/.exec(lastUserText(body)) ?? [];
    // A patient's message that the reader could not read.
    if (!tag) return { text: '{}' };
    const [chat, number] = tag.split('/').map(Number);
    const said = dialogue(body);
    const misbehave = sabotage(kind);
    evidence.prompts.push({
      chat,
      numbers: said.filter(({ role }) => role === 'user').map(({ content }) => numberIn(content)),
      chats: [...new Set(JSON.stringify(said).match(/\d+(?=\/\d)/g))].map(Number),
      sabotaged: Boolean(misbehave),
    });
    if (misbehave) return misbehave();

    await sleep(random() * scenario.modelMs);
    const results = said
      .slice(said.findLastIndex(({ role }) => role === 'user'))
      .filter(({ role }) => role === 'tool');
    if (kind === 'book' && results.length === 0) return { calls: book(tag) };
    if (kind === 'book' && results.length === 1) return { calls: pry(chat, JSON.parse(results[0].content)) };
    return { text: `<think>${SECRET}</think>${answerTo({ kind, chat, number })}`, reasoning: SECRET };
  });
}

/** The server of the tenants' webhooks, each of which has its number as its path. */
export function startEventReceiver(active: Set<FaultKind>, evidence: Evidence) {
  return startReceiver(({ url, headers, body }) => {
    const { type, data } = JSON.parse(body);
    const taken = !active.has('receiver-500');
    const tenant = Number(url.pathname.slice(1));
    evidence.events.push({ id: headers['webhook-id'], tenant, type, subject: subjectOf(data), taken });
    return [taken ? 200 : 500];
  });
}
