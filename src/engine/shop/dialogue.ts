import { escapeMarkdown } from '../../sdk/markdown.js';
import type { Arrival } from '../booking/dialogue.js';
import { callTool } from '../dialogue-means.js';
import { type Answer, isSoldOut, lookUp } from '../lookup/look-up.js';
import { topicsOf } from '../lookup/topics.js';
import { subjectOf } from '../lookup/words.js';
import { asText, valueAt } from '../template.js';
import { answerAside, splitAside } from './aside.js';
import type { Counter } from './counter.js';
import { type Heard, hear, readAs } from './hear.js';
import { askNext, takeOrderMessage } from './order.js';
import { DELIVERED, plain, without } from './phrases.js';
import { startOrder } from './start.js';
import { SHOP_MENU } from './texts.js';

const CHANGE = 'They want to change, cancel or return an order.';

/** Takes one message through the shop's dialogue. */
export async function serve(counter: Counter, arrival: Arrival): Promise<void> {
  const heard = hear(counter);
  const { button, wants } = heard;
  const { cart } = counter.place;
  const { offering, shown = [] } = counter.memory;
  counter.memory.offering = undefined;
  if (button === 'person' || wants.includes('person')) return counter.handOver('They asked for a person.');
  if (button === 'back' || heard.has('menu')) return counter.finish(cart ? 'backed_out' : 'menu');
  if (button === 'search') return counter.finish('ask_search', []);
  if (button === 'order') return askNext(counter, cart ?? { lines: [] });
  if (
    button === 'status' ||
    (cart && heard.question && heard.has('status') && !heard.has('adds') && topicsOf(heard.text).length === 0)
  )
    return tellStatus(counter);
  if (cart) return takeOrderMessage(counter, cart, heard);

  if (heard.has('complains') && !heard.has('policy')) return counter.handOver(CHANGE);
  const ordering = /\b(hacer|hago|place|make)\b/i.test(heard.text);
  if (heard.has('status') && !ordering && !heard.has('complains')) {
    // "How long will my order take?" also has an answer in the documents.
    const line = heard.question && topicsOf(heard.text).length > 0 && (await lookUp(counter, heard.text));
    if (line) counter.quote(line);
    return tellStatus(counter);
  }
  if (await startOrder(counter, heard, arrival.sent, offering ? shown : [])) return;
  if (await arrival.leadsElsewhere()) {
    // So that "I'll take two" means something after the model's answer.
    const found = subjectOf(heard.text).length > 0 ? await counter.products(heard.text) : undefined;
    if (found?.items.length) counter.memory.shown = found.items;
    counter.outcome = 'other';
    return;
  }
  await answer(counter, heard);
}

/** Tells how their latest order is going. One that is being taken stays open. */
async function tellStatus(counter: Counter): Promise<void> {
  const order = valueAt((await callTool(counter, 'query_orders', { limit: 1 })).result, 'records.0');
  const [items, status, tracking] = ['items', 'status', 'tracking'].map((key) =>
    escapeMarkdown(asText(valueAt(order, key) ?? '')),
  );
  counter.say(order ? 'status' : 'no_order', { items, status });
  if (tracking) counter.say('tracking', { tracking });
  if (counter.place.cart) counter.repeat(counter.place.cart);
  else counter.finish();
}

/** What answers a message with no model: a pick from the last list, or a search. */
async function find(counter: Counter, heard: Heard): Promise<Answer | undefined> {
  const { shown = [] } = counter.memory;
  if (subjectOf(heard.text).length > 0 || topicsOf(heard.text).length > 0) return lookUp(counter, heard.text);
  const { pick } = readAs(counter, heard.text, 'choice', shown);
  const meant =
    typeof pick === 'number' && shown.length > 1
      ? shown[pick]
      : shown.length === 1 && heard.has('price') && shown[0];
  return lookUp(counter, meant ? (meant.code ?? meant.name) : heard.text);
}

/** The products of a message that also asks something of the documents, and that question. */
async function findBoth(
  counter: Counter,
  heard: Heard,
): Promise<{ found: Answer; aside: string } | undefined> {
  const { main, aside } = await splitAside(counter, heard);
  const asked = aside || (heard.has('price') && DELIVERED.exec(plain(heard.text))?.[0]);
  const text = without(main.text, DELIVERED);
  const found = asked && subjectOf(text).length > 0 ? await lookUp(counter, text) : undefined;
  return asked && found?.items.length ? { found, aside: asked } : undefined;
}

async function answer(counter: Counter, heard: Heard): Promise<void> {
  const both = await findBoth(counter, heard);
  const found = both?.found ?? (heard.answer === 'yes' ? undefined : await find(counter, heard));
  if (found) {
    const { items } = found;
    counter.quote(found);
    await answerAside(counter, both?.aside ?? '');
    counter.memory.offering = items.some((item) => !isSoldOut(item));
    if (items.length > 1) return counter.finish(undefined, [], [...new Set(items.map(({ name }) => name))]);
    return counter.finish(
      undefined,
      items[0] && !isSoldOut(items[0]) ? ['take', 'search', 'person'] : SHOP_MENU,
    );
  }
  const { wants, answer: said, question, text } = heard;
  const short = !question && subjectOf(text).length < 2;
  if (said === 'yes' || heard.button === 'yes' || (short && wants[0] === 'thanks'))
    return counter.finish('welcome');
  if (
    wants.includes('back_out') ||
    heard.button ||
    (short && (said === 'no' || subjectOf(text).length === 0))
  )
    return counter.finish('menu');

  // The agent's own examples come last, so that an admin can teach what nothing else understood.
  const intent = await counter.turn.agent.intents.of(text);
  // An order that named a product would have begun, if the shop had it.
  if (intent === 'order' && (question || !heard.has('buys'))) return askNext(counter, { lines: [] });
  if (intent === 'order_status') return tellStatus(counter);
  if (intent === 'order_change') return counter.handOver(CHANGE);
  counter.turn.unanswered = true;
  counter.finish('no_answer');
}
