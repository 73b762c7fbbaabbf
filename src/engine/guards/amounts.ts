import { MEANINGS } from '../language/words.js';
import { fold } from '../text.js';

const DIGITS = String.raw`\d{1,3}(?:[.,' ]\d{3}){1,4}(?!\d)(?:[.,]\d\d?)?|\d{1,15}(?:[.,]\d\d?(?!\d))?`;
const SCALE = String.raw`(?: ?(k|mil|lucas|thousand|millon(?:es)?|million)\b)?`;
const NUMBER = new RegExp(String.raw`(?<![\d.,])(${DIGITS})${SCALE}`, 'g');
const CODES = 'usd|eur|ars|mxn|gbp|cop|clp|uyu|brl|cad|aud';
const CURRENCY_WORDS =
  'pesos?|euros?|dolar(?:es)?|dollars?|bucks|pounds?|quid|libras|soles|reales|mangos|lucas';
const MONEY_BEFORE = new RegExp(
  String.raw`(?:\p{Sc}|u\$[sd]|s/|\b(?:${CODES})) ?$|\p{Sc} ?[\d.,]+ ?[-–] ?$|\b(?:cuestan?|costaria|costara|salen?|saldria|valen?|cobramos|costs?|we charge|priced at|(?:precio|costo|coste|valor|tarifa|importe|total|price|cost|fee)(?::| de| of|(?: [^\s.]+){0,5} (?:es de|es|seria de|seria|is|would be|comes to))) (?:(?:about|around|only|just|approximately|unos|solo|desde|aproximadamente|alrededor de) )?$`,
  'u',
);
const MONEY_AFTER = new RegExp(
  String.raw`^ ?(?:\p{Sc}(?! ?\d)|(?:de )?(?:${CODES}|${CURRENCY_WORDS})\b)`,
  'u',
);
const MEASURE =
  /^ ?(?:%|:\d|(?:min|minut[eo]s?|h|hs|hrs?|horas?|hours?|[ap]\.? ?m|dias?|days?|semanas?|weeks?|meses|months?|anos?|years?|km|kg|cm|mm|ml|unidades|units|items?|articulos|productos|cuotas|veces|times|sesiones|sessions|por ciento|percent)\b)/;
/** Ids, dates, times and the fields of a tool's result that are never money. */
const NO_MONEY =
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d(?:t[\d:.]+(?:z|[+-][\d:]+)?)?|\b\d\d?:\d\d\b|"(?:\w*(?:minutes|minutos|stock|offset|quantity|cantidad|phone|telefono)|duration|duracion|id|sku|label)": ?(?:"[^"]*"|[\d.]+)|(?<=\],)"total":\d+/g;

const HUNDREDS = [
  'cien',
  'doscient',
  'trescient',
  'cuatrocient',
  'quinient',
  'seiscient',
  'setecient',
  'ochocient',
  'novecient',
];
const SCALES: Record<string, number> = {
  hundred: 100,
  k: 1e3,
  mil: 1e3,
  lucas: 1e3,
  thousand: 1e3,
  millon: 1e6,
  millones: 1e6,
  million: 1e6,
};

/** A number that a text holds. */
export interface Figure {
  value: number;
  /** It is said to be money, by a currency or by a word such as "costs". */
  isPrice: boolean;
  /** It counts minutes, days or the like. A percentage has the unit `%`. */
  unit: string | null;
  /** The sentence that it stands in. */
  sentence: string;
}

/** Three digits after a mark are thousands in either language, since no price has three decimals. */
function amountOf(digits: string): number {
  const [, whole = '', cents = ''] = /^(.*?)(?:[.,](\d\d?))?$/.exec(digits) ?? [];
  return Number(`${whole.replace(/\D/g, '')}.${cents}0`);
}

function wordValue(word: string): number | undefined {
  const hundreds = HUNDREDS.findIndex((stem) => word.startsWith(stem) && word.length - stem.length <= 2);
  if (hundreds >= 0) return 100 * (hundreds + 1);
  const meaning = MEANINGS.get(word) ?? '';
  return /^\d+$/.test(meaning) && word !== 'once' ? Number(meaning) : undefined;
}

/** Writes "cinco mil quinientos" and "forty-five" in digits. */
function inDigits(text: string): string {
  let run: { total: number; part: number } | undefined;
  const close = (): string => {
    const digits = run ? `${run.total + run.part} ` : '';
    run = undefined;
    return digits;
  };
  const written = text.replace(/([a-z]+)[ -]?|[^a-z]+/g, (piece, word = '', at: number) => {
    const value = wordValue(word);
    const scale =
      word.length > 1 && word !== 'lucas' && Object.hasOwn(SCALES, word) ? SCALES[word] : undefined;
    if (value !== undefined) run = { total: run?.total ?? 0, part: (run?.part ?? 0) + value };
    else if (scale && (run || !/\d ?$/.test(text.slice(Math.max(0, at - 2), at)))) {
      const [total, part] = [run?.total ?? 0, (run?.part || 1) * scale];
      run = scale === 100 ? { total, part } : { total: total + part, part: 0 };
    } else if (
      !(word === 'y' && run && run.part % 10 === 0 && run.part % 100 >= 30) &&
      !(word === 'and' && run && run.part % 100 === 0)
    )
      return close() + piece;
    return '';
  });
  return written + close();
}

/** Every number of a text, in digits or words, but for those of dates, times and ids. */
export function figuresIn(text: string): Figure[] {
  return text.split(/(?<=[.!?])\s+|\n+|\\n/).flatMap((written) => {
    const sentence = inDigits(
      fold(written)
        .whole.replace(/[*`~]|\\(?=\W)/g, '')
        .replace(NO_MONEY, ' '),
    );
    return [...sentence.matchAll(NUMBER)].flatMap(({ 0: all, 1: digits = '', 2: scale = '', index }) => {
      const before = sentence.slice(Math.max(0, index - 80), index);
      const after = sentence.slice(index + all.length, index + all.length + 20);
      const unit = /\p{Sc} ?$/u.test(before) ? null : (MEASURE.exec(after)?.[0].trim() ?? null);
      const isField = /"\w*(?:price|precio|cost|total|importe|amount|monto|tarifa|fee)\w*": ?"?$/.test(
        before,
      );
      const isPrice =
        !unit && (isField || scale === 'lucas' || MONEY_BEFORE.test(before) || MONEY_AFTER.test(after));
      const figure = { value: amountOf(digits) * (SCALES[scale] ?? 1), isPrice, unit, sentence };
      // "Talle 42 150" may be two numbers.
      const parts = digits.includes(' ') ? digits.split(' ') : [];
      return [figure, ...parts.map((part) => ({ ...figure, value: amountOf(part), isPrice: false }))];
    });
  });
}
