import type { Item } from '../../engine/lookup/rank.js';
import { type Entity, isCodeField, isNameField } from '../records/index.js';

type Fields = Entity['fields'];

const MAX_ABOUT_LENGTH = 400;
/** The keys of a price and a stock, best first. A table that is made from a file has its headers as keys. */
const PRICES = ['price', 'precio', 'pvp', 'precio_de_venta', 'precio_venta'];
const STOCKS = ['stock', 'existencias'];
const KINDS = /^(categor|brand|marca|type|tipo|special|especial|colou?r|size|tall)/;

/** Which of these fields give each text of an item. Those that only staff write give none. */
export function textFields(fields: Fields): Record<'name' | 'code' | 'kind' | 'about', Fields> {
  const texts = fields.filter(
    ({ type, staff_only }) => (type === 'text' || type === 'select') && !staff_only,
  );
  const name =
    texts.find(({ key }) => key === 'name') ??
    texts.find(isNameField) ??
    texts.find((field) => !isCodeField(field)) ??
    texts[0];
  const code = texts.find((field) => field !== name && isCodeField(field));
  const others = texts.filter((field) => field !== name && field !== code);
  return {
    name: name ? [name] : [],
    code: code ? [code] : [],
    kind: others.filter(({ key }) => KINDS.test(key)),
    about: others.filter(({ key }) => !KINDS.test(key)),
  };
}

/** A record as a customer is shown it. */
export function itemOf({ fields }: Entity, id: string, data: Record<string, unknown>): Item {
  const filled = fields.filter(({ key }) => data[key] !== undefined && data[key] !== null);
  const { name, code, kind, about } = textFields(filled);
  const joined = (some: Fields, between: string, length = MAX_ABOUT_LENGTH): string | undefined =>
    some
      .map(({ key }) => data[key])
      .join(between)
      .slice(0, length)
      .toWellFormed() || undefined;
  const keyOf = (keys: string[]): string | undefined =>
    keys.find((key) => fields.some((field) => field.key === key && field.type === 'number'));
  const number = (key = ''): number | undefined => (typeof data[key] === 'number' ? data[key] : undefined);
  const price = keyOf(PRICES) ?? fields.find(({ key }) => key === 'price')?.key;
  return {
    id,
    name: joined(name, '', 100) ?? '',
    code: joined(code, '', 100),
    price: price ? (number(price) ?? null) : undefined,
    stock: number(keyOf(STOCKS)),
    photo: joined(filled.filter(({ type }) => type === 'file').slice(0, 1), ''),
    kind: joined(kind, ', '),
    about: joined(about, '\n'),
  };
}
