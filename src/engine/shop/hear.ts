import { settingOf } from '../language/locale.js';
import { MAX_READ, read } from '../language/read.js';
import type { Reading, ReadingContext } from '../language/reading.js';
import type { Item } from '../lookup/rank.js';
import { spelledOut } from '../lookup/topics.js';
import { HAY_AS_NOUN } from '../lookup/words.js';
import { languageOf } from '../short-words.js';
import { textKey } from '../text.js';
import type { Counter } from './counter.js';
import { type Cue, hasCue } from './phrases.js';
import { SHOP_BUTTONS, type ShopButton } from './texts.js';

/** A message, as the shop node takes it. */
export interface Heard extends Reading {
  text: string;
  button?: ShopButton;
  has(cue: Cue): boolean;
}

/** Words that a yes to an order may hold, which the reader knows only of bookings. */
const OF_THE_ORDER =
  /\b(?:(?:el|mi|la|the|my) )?(?:pedido|compra|orden|order)\b|\b(?:reg[ií]str|m[aá]nd|env[ií]|p[ií]d|enc[aá]rg)[ae](?:me)?l[oa]s?\b|\b(?:place|save|send|ship)(?: it)?\b/giu;

/** The reader and the cues would take any "hay" for a question in Spanish. */
const unambiguous = (text: string): string => text.replace(HAY_AS_NOUN, 'straw');

export function readAs(
  { turn, ports }: Counter,
  text: string,
  expects?: ReadingContext['expects'],
  items?: Item[],
): Reading {
  const offered = items?.map(({ name }) => ({ names: [name] }));
  return read(text, { ...settingOf(turn.agent.config, ports.now()), expects, offered });
}

/** What the turn's message holds. It also makes the turn speak the customer's language. */
export function hear(counter: Counter): Heard {
  const { turn, memory, place } = counter;
  const whole = turn.message.text;
  const text = whole.slice(0, MAX_READ).toWellFormed().normalize('NFC');
  const about = place.cart?.question?.about;
  const button = SHOP_BUTTONS.find((name) =>
    (['es', 'en'] as const).some(
      (language) => textKey(counter.text(`button_${name}`, {}, language)) === textKey(text),
    ),
  );
  // A name, an address or a product's label does not tell the language.
  const tells =
    !turn.message.button && about !== 'name' && about !== 'delivery' && text.split(/\s+/).length > 2;
  if (tells || (!memory.language && !about))
    memory.language = languageOf(unambiguous(text)) ?? memory.language;
  turn.message.language = memory.language ?? turn.message.language;

  const words = spelledOut(unambiguous(text));
  const reading = readAs(counter, unambiguous(whole));
  if (about === 'confirm' && reading.answer === null)
    reading.answer = readAs(counter, whole.replace(OF_THE_ORDER, ' '), 'yes_no').answer;
  return { ...reading, text, button, has: (cue) => hasCue(words, cue) };
}

/** Some clauses of the turn's message, taken on their own. */
export function hearPart(counter: Counter, text: string): Heard {
  const words = spelledOut(unambiguous(text));
  return { ...readAs(counter, unambiguous(text)), text, has: (cue) => hasCue(words, cue) };
}
