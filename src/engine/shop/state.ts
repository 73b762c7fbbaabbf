import type { Reply } from '../../sdk/message.js';
import type { Item, Money } from '../lookup/rank.js';

/** One product of an order. It is settled when it has one option, a quantity and no doubt. */
export interface Line {
  options: Item[];
  /** Its options have only some of the words that were asked for. */
  doubted?: boolean;
  quantity?: number;
  /** A size that the catalogue does not tell apart. */
  note?: string;
  /** The product whose units it took, as in "make one of them white". */
  from?: { id: string; quantity: number };
}

/** An order that is being taken. Nothing of it is saved before the yes. */
export interface Cart {
  lines: Line[];
  delivery?: string;
  name?: string;
  /** Their record of `customers`, or null if they have none. Undefined until it has been looked for. */
  customer?: { id: string; name: string } | null;
  question?: {
    about: 'items' | 'which' | 'quantity' | 'delivery' | 'name' | 'change' | 'confirm';
    reply: Reply;
  };
  /** Messages in a row that were not understood. */
  failures?: number;
}

/** What the shop node keeps for the whole session. */
export interface ShopMemory {
  language?: 'es' | 'en';
  /** The products that were last spoken of, which "I'll take two" means. */
  shown?: Item[];
  /** The last reply offered `shown`, so a yes takes them. */
  offering?: boolean;
  money?: Money;
}
