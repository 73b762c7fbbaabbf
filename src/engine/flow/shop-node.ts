import type { Arrival } from '../booking/dialogue.js';
import type { Means } from '../dialogue-means.js';
import { Counter } from '../shop/counter.js';
import { serve } from '../shop/dialogue.js';
import type { Shop } from './shape.js';
import type { FlowPosition } from './state.js';

/** The variable that says how the shop node's last dialogue ended. */
export const SHOP_VARIABLE = '$shop';

/** The tools that a shop node cannot do without. */
export const SHOP_TOOLS = [
  'query_products',
  'query_customers',
  'create_customers',
  'query_orders',
  'create_orders',
];

/**
 * Runs a shop node for one message, and gives the outcome unless an order is left open. With no `arrival` the message
 * has been dealt with elsewhere, and the node only asks its open question again.
 */
export async function runShopNode(
  { texts = {} }: Shop,
  place: FlowPosition,
  { turn, ports }: Means,
  arrival?: Arrival,
): Promise<Counter['outcome']> {
  const counter = new Counter(turn, ports, place, texts);
  if (arrival) await serve(counter, arrival);
  else if (place.cart && turn.timeout && turn.replies.length === 0) counter.remind(place.cart);
  else if (place.cart) counter.repeat(place.cart);
  else if (turn.replies.length === 0) counter.finish('menu');
  if (counter.outcome) turn.flow.variables[SHOP_VARIABLE] = { outcome: counter.outcome };
  return counter.outcome;
}
