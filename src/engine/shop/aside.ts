import { lookUp } from '../lookup/look-up.js';
import { topicsOf } from '../lookup/topics.js';
import { splitAddress } from './address.js';
import type { Counter } from './counter.js';
import { type Heard, hearPart, readAs } from './hear.js';
import { namesProducts } from './list.js';
import { DELIVERED, PICKUP, plain, without } from './phrases.js';

const CLAUSE_END = /(?<=[,;?]|\.(?!\d))|(?= (?:y|and|pero|but) )/i;
const MAX_ASIDES = 3;

/** A message apart from its questions for the documents: "2 caps, do you deliver?". `aside` is empty if it has none. */
export async function splitAside(counter: Counter, heard: Heard): Promise<{ main: Heard; aside: string }> {
  const kept: string[] = [];
  const asides: string[] = [];
  for (const clause of heard.question ? heard.text.split(CLAUSE_END) : []) {
    const isAside =
      asides.length < MAX_ASIDES &&
      topicsOf(clause).length > 0 &&
      readAs(counter, clause).question &&
      !splitAddress(clause).address &&
      !PICKUP.test(plain(clause)) &&
      !(await namesProducts(counter, without(clause, DELIVERED)));
    (isAside ? asides : kept).push(clause);
  }
  const rest = kept.join('');
  if (asides.length === 0 || rest.trim() === '') return { main: heard, aside: '' };
  return { main: hearPart(counter, rest), aside: asides.join('') };
}

/** Adds the answer to a message's questions, or that there is none, to the reply. */
export async function answerAside(counter: Counter, aside: string): Promise<void> {
  if (!aside) return;
  const found = await lookUp(counter, aside);
  if (found) return counter.quote(found);
  counter.turn.unanswered = true;
  counter.say('no_answer');
}
