/** A currency's sign or name, as the source of a pattern with the `u` flag. */
export const CURRENCY = String.raw`(?:(?:US|U|MX|AR|R|RD)?\p{Sc}|S/\.?|\b(?:USD|EUR|MXN|ARS|COP|CLP|PEN|UYU|GBP)\b|(?:euros?|pesos|soles|d[oó]lares|dollars)\b)`;

const AMOUNT = String.raw`[-+−(]?\d[\d.,'’ ]*\)?`;
const MONEY = new RegExp(String.raw`${CURRENCY} ?\d|\d ?${CURRENCY}`, 'iu');
const FIGURE = new RegExp(
  String.raw`^(?:desde |from |a partir de )?[-+]?${CURRENCY}? ?${AMOUNT} ?(?:${CURRENCY}|%){0,2}(?: ?(?:[-–/]|a|to) ?${CURRENCY}? ?${AMOUNT} ?${CURRENCY}?)?(?: ?/ ?\p{L}{1,10}[.²]?)?(?:\.-)?(?: ?(?:\*+|\[.{1,5}\]))?$`,
  'iu',
);
const NO_FIGURE =
  /^(?:[-–—x✓✔]|s[ií]|yes|no|n\/[ad]|gratis|gratuit[oa]|free|(?:a )?consultar|on request|incluid[oa]|included|cerrado|closed|agotado|sold out|sin cargo)\.?$/i;
const LABEL =
  /^(?:precios?|prices?|pvp|p\.v\.p|tarifas?|importe|cost[eo]?|valor|fees?|rates?|servicios?|services?|tratamientos?|treatments?|productos?|products?|art[ií]culos?|items?|concepto|descripci[oó]n|description|c[oó]digo|code|ref|referencia|sku|duraci[oó]n|duration|d[ií]as?|days?|horarios?|hours|nombre|name|modelo|model|cantidad|qty|talla|size)\b/i;

/** Whether a text names an amount of money. */
export const hasMoney = (text: string): boolean => MONEY.test(text);

/** Whether a text is a number, a price or a range of them, and nothing else. */
export const isFigure = (text: string): boolean => text.length <= 40 && FIGURE.test(text);

/** Whether a text is what a price list has under a column's name: a figure, or a word such as "free". */
export const isValue = (text: string): boolean => isFigure(text) || hasMoney(text) || NO_FIGURE.test(text);

/** Whether a text starts as the names of columns often do. */
export const isLabel = (text: string): boolean => LABEL.test(text);

/** Whether a text, if it is in a page's margin, is the page's number. */
export const isPageNumber = (text: string): boolean =>
  /^(?:p[aá]g(?:e|ina|\.)? ?)?[-– ]{0,3}\d{1,4}[-– ]{0,3}(?:(?:de|of|\/) ?\d{1,4})?$/i.test(text);
