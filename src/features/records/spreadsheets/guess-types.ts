import { unreadable } from '../../../core/imports/import-file.js';
import { contentOf, type PackedRow, type Row, textOf, unpack } from '../../../core/imports/table.js';
import { eachPaced } from '../../../engine/pace.js';
import { textKey } from '../../../engine/text.js';
import { hasTime } from '../dates.js';
import { type FieldType, plainField } from '../entity-input.js';
import { ValueError } from '../notation.js';
import { readValue } from '../values.js';
import { unitIn, valueIn } from './cells.js';

/** The types that a new table's column can have. Of those that fit all its cells, the first is taken. */
export const GUESSED_TYPES = ['boolean', 'phone', 'number', 'date', 'datetime', 'email', 'text'] as const;

const PHONE_TITLE =
  /\b(tel|telf|tlf|tfno|telefonos?|phones?|telephone|movil|mobile|celular|cel|whatsapp|fax)\b/;
/** Such columns hold codes, which stay text even where all of today's happen to be digits. */
const CODE_TITLE =
  /\b(c ?p|zip|postal|postcode|cod|codigo|code|sku|ean|upc|isbn|barcode|ref|referencia|reference|id|dni|nif|cuit|rut|cedula|folio)\b/;
const YES_OR_NO = /^(yes|no|si|true|false|verdadero|falso)$/;
/** A leading zero or plus, an exponent, or nine digits in a row: a code, which a number would spoil. */
const CODE = /^0\d|^\+|\de|^\d{9,}$/i;
/** The value is of that type, and an option settles how to read it. */
const ONLY_UNCLEAR = new Set([
  'ambiguous_number',
  'ambiguous_date',
  'no_century',
  'no_time_zone',
  'repeated_time',
  'skipped_time',
]);

interface Guess {
  index: number;
  types: FieldType[];
  isEmpty: boolean;
  unit?: string;
}

/** Each column's type, by all of its cells. What is in doubt is text, which changes nothing. */
export async function guessTypes(
  rows: PackedRow[],
  columns: { index: number; title: string }[],
): Promise<FieldType[]> {
  const guesses = columns.map(({ index, title }): Guess => {
    const words = textKey(title.replaceAll('_', ' '));
    const isPhone = PHONE_TITLE.test(words);
    const isCode = isPhone || CODE_TITLE.test(words);
    const types = GUESSED_TYPES.filter((type) =>
      type === 'phone' ? isPhone : type === 'number' ? !isCode : type !== 'text',
    );
    return { index, types, isEmpty: true };
  });
  await eachPaced(rows, (packed) => {
    const row = unpack(packed);
    for (const guess of guesses) {
      if (guess.types.length === 0 || !textOf(row, guess) || unreadable(row, guess)) continue;
      guess.isEmpty = false;
      guess.types = guess.types.filter((type) => looksLike(type, row, guess) && canBe(type, row, guess));
    }
  });
  return guesses.map(({ types, isEmpty }) => (isEmpty ? undefined : types[0]) ?? 'text');
}

/** Import takes more than this, such as `x` for yes, once it is told the type. */
function looksLike(type: FieldType, row: Row, guess: Guess): boolean {
  const text = textOf(row, guess);
  const kind = contentOf(row, guess)?.kind;
  if (type === 'boolean') return YES_OR_NO.test(textKey(text));
  if (type === 'date') return kind !== 'datetime' && !/^\d+$/.test(text);
  if (type !== 'number') return true;
  const unit = unitIn(row, guess);
  guess.unit ??= unit;
  // As a number, 21% would be quoted as 0.21.
  return kind !== 'percent' && !CODE.test(text) && (!unit || unit === guess.unit);
}

function canBe(type: FieldType, row: Row, column: { index: number }): boolean {
  try {
    readValue(plainField('guess', type), valueIn(row, column, type), {});
    return true;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    // With no slash and no year in full, 10-12-14 may as well be sizes.
    const mayBe = type === 'number' || /\/|\d{4}/.test(textOf(row, column));
    // A date is found unclear before its time is looked at.
    const timeFits =
      type === 'number' ||
      hasTime(textOf(row, column)) === (type === 'datetime') ||
      contentOf(row, column) !== undefined;
    return mayBe && timeFits && ONLY_UNCLEAR.has(error.problem.code);
  }
}
