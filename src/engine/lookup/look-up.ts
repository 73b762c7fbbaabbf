import { escapeMarkdown } from '../../sdk/markdown.js';
import { callTool, type Means } from '../dialogue-means.js';
import { MAX_READ } from '../language/read.js';
import { valueAt } from '../template.js';
import { textKey } from '../text.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf, type Turn } from '../turn-types.js';
import { answerIn } from './lines.js';
import { FIND_TOOL, type Found, type Item, type Money, priceText } from './rank.js';
import { spelledOut, topicsOf } from './topics.js';
import { bestLikeness, subjectOf, synonymsOf } from './words.js';

export const SEARCH_TOOL = 'search_knowledge';

/** A request for the whole catalogue: "¿qué venden?", "price list". */
const BROWSES =
  /\b(que (productos |tratamientos |servicios |repuestos )?(venden|vendeis|vendes|tienen|tenes|teneis|hacen|haceis|ofrecen|manejan)|catalogo|lista de precios|(^|los |sus )precios|what (products |treatments |services )?do you (sell|have|offer)|catalog(ue)?|price list|(^|your )prices)( por favor| please)?$|^(precios|prices)$/;

const WORDS = {
  es: {
    price: 'Precio',
    soldOut: 'sin existencias por ahora',
    noPrice: 'no tengo su precio',
    closest: 'Esto es lo más parecido que tengo:',
    more: 'Hay más. Dime algo más preciso para verlos.',
  },
  en: {
    price: 'Price',
    soldOut: 'out of stock for now',
    noPrice: "I don't have its price",
    closest: 'This is the closest that I have:',
    more: 'There are more. Tell me something more exact to see them.',
  },
};

export interface Answer {
  text: string;
  /** The records that it shows. */
  items: Item[];
  /** The photo of its one record. */
  files?: string[];
}

/** The shared records that fit a text best, of one entity or of all that the agent may query. */
export async function findItems(means: Means, text: string, entity?: string): Promise<Found | undefined> {
  if (!Object.values(means.turn.agent.config.tools_scope).flat().includes('query')) return undefined;
  const { ok, result } = await callTool(means, FIND_TOOL, {
    text: text.slice(0, MAX_READ).toWellFormed(),
    entity,
  });
  // The tool is written against `Found`.
  return ok ? (result as Found) : undefined;
}

export const isSoldOut = ({ stock }: Item): boolean => stock !== undefined && stock <= 0;

/** An item's name with its price, or with why it has none. */
export function itemLine(item: Item, money: Money, turn: Turn): string {
  const words = WORDS[spokenLanguage(languagesOf(turn))];
  const name = escapeMarkdown(item.name);
  const price = typeof item.price === 'number' ? `. ${words.price}: ${priceText(item.price, money)}` : '';
  if (isSoldOut(item)) return `${name}: ${words.soldOut}${price}`;
  return name + (price || (item.price === null ? `: ${words.noPrice}.` : ''));
}

function describe(found: Found, turn: Turn, question: string): Answer {
  const words = WORDS[spokenLanguage(languagesOf(turn))];
  const { named, missed, total, money } = found;
  const items = named && textKey(named.name) === textKey(question) ? [named] : found.items;
  const [only] = items.length === 1 ? items : [];

  const lines = items.map((item) => (only ? '' : '- ') + itemLine(item, money, turn));
  const parts = [
    missed.length > 0 && !named && words.closest,
    lines.join('\n'),
    only && escapeMarkdown(only.about ?? (only.price === undefined ? (only.kind ?? '') : '')),
    !only && total > items.length && words.more,
  ];
  return { text: parts.filter(Boolean).join('\n\n'), items, ...(only?.photo && { files: [only.photo] }) };
}

async function fromDocuments(means: Means, question: string): Promise<string | undefined> {
  const topics = topicsOf(question);
  const words = subjectOf(question);
  const query = [
    ...words,
    ...words.flatMap(synonymsOf),
    ...topics.slice(0, 2).map(({ search }) => search),
  ].join(' ');
  if (!query || !means.turn.agent.config.knowledge_enabled) return undefined;
  const passages = valueAt((await callTool(means, SEARCH_TOOL, { query })).result, 'passages');
  if (!Array.isArray(passages)) return undefined;
  return answerIn(
    passages.map((passage) => String(valueAt(passage, 'content'))),
    question,
    topics,
  );
}

/** Whether the words that were matched say what the item is, as "implante" does and "dental" does not. */
function isOfItsKind({ items: [item], missed }: Found, question: string, turn: Turn): boolean {
  const matched = subjectOf(question).filter((word) => !missed.includes(word));
  const name = subjectOf(item?.name ?? '');
  const head =
    spokenLanguage(languagesOf(turn)) === 'es' ? name.slice(0, 1) : [name[0] ?? '', name.at(-1) ?? ''];
  return (
    matched.length > missed.length ||
    matched.some((word) => bestLikeness(word, [...head, ...subjectOf(item?.kind ?? '')]) > 0)
  );
}

/** Answers a question with no model, by the records or the lines of the documents that it is about. */
export async function lookUp(means: Means, question: string): Promise<Answer | undefined> {
  const browses = BROWSES.test(spelledOut(question));
  const found =
    browses || subjectOf(question).length > 0 ? await findItems(means, browses ? '' : question) : undefined;
  const records = found?.items.length ? found : undefined;
  if (records?.missed.length === 0) return describe(records, means.turn, question);
  // What the best record lacks may name a second one: "the mug and the hoodie".
  const second =
    records && /\b(y|and)\b/i.test(question) && (await findItems(means, records.missed.join(' ')));
  if (records && second && second.items.length > 0 && second.missed.length === 0) {
    const items = [...new Map([...records.items, ...second.items].map((item) => [item.id, item])).values()];
    const both = { items, total: Math.max(items.length, records.total, second.total) };
    return describe({ ...both, missed: [], money: records.money }, means.turn, question);
  }
  const text = await fromDocuments(means, question);
  // "Do you ship the shoes?" is not answered by their price.
  const aboutRecords =
    records && topicsOf(records.missed.join(' ')).length === 0 && isOfItsKind(records, question, means.turn);
  if (aboutRecords && !(text && topicsOf(question).length > 0))
    return describe(records, means.turn, question);
  return text ? { text, items: [] } : undefined;
}
