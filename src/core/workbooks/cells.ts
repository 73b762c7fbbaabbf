import { format, getFormatFromId, getFormatInfo, isValidFormat } from 'numfmt';
import { refusal, type TurnoError } from '../../platform/errors.js';
import { type Archive, ELEMENT } from '../reading/archive.js';
import { isoOf } from './notation.js';
import { type Font, type RichText, readFontProperty } from './rich-text.js';
import { visitXml } from './xml.js';

/** Excel's own limits are 65,490 styles, about 250 number formats, and 255 characters in one. */
const MAX_STYLES = 70_000;
const MAX_FORMATS = 2000;
const MAX_FORMAT_LENGTH = 255;
/** Of the whole style sheet, with the borders, fills and named styles that are not read. */
const MAX_ELEMENTS = 1_500_000;
const AFTER_YEAR_9999 = 2_958_466;

/** What a cell holds. A formula's cell holds the result that was saved with it. */
export type Content =
  /** An `error` is such as `#N/A`. An `uncalculated` formula was saved with no result, and has no text. */
  | { kind: 'text' | 'error' | 'uncalculated'; value: string }
  /** 21% has the value 0.21. */
  | { kind: 'number' | 'percent' | 'time'; value: number }
  /** The value is as on a wall clock, with no zone: `2027-03-20T10:00:00.000`. A `date` shows only the day. */
  | { kind: 'date' | 'datetime'; value: string }
  | { kind: 'boolean'; value: boolean };

/** A cell that is not empty. `text` is what a person sees in it, such as `1.234,50 €` or `08001`. `column` counts from 0. */
export type Cell = Content & RichText & Font & { column: number };

/** How a cell is shown. */
export interface Style {
  /** Such as `#,##0.00`. */
  pattern: string;
  kind: 'number' | 'percent' | 'time' | 'date' | 'datetime';
  font: Font;
}

export const PLAIN: Style = { pattern: 'General', kind: 'number', font: {} };

/** The workbook's cell styles, by their number. `locale` decides the formats that a workbook names only by id. */
export async function readStyles(archive: Archive, path: string, locale: string): Promise<Style[]> {
  if (await archive.hasOver(MAX_ELEMENTS, ELEMENT, path)) throw tooManyStyles();
  const patterns = new Map<number, string>();
  // Many styles share a number format, which is slow to work out.
  const formats = new Map<number, Omit<Style, 'font'>>();
  const fonts: Font[] = [];
  const styles: Style[] = [];
  await visitXml(archive, path, {
    open(name, attributes, parent) {
      const id = Number(attributes.numFmtId ?? 0);
      if (parent === 'numFmts') patterns.set(id, attributes.formatCode ?? '');
      else if (parent === 'fonts') fonts.push({});
      else if (parent === 'font') readFontProperty(fonts.at(-1) ?? {}, name, attributes);
      else if (parent === 'cellXfs') {
        const font = { ...fonts[Number(attributes.fontId ?? 0)] };
        const shown = formats.get(id) ?? formatOf(patterns.get(id) ?? getFormatFromId(id, locale));
        formats.set(id, shown);
        styles.push({ ...shown, font });
      }
      if (Math.max(fonts.length, styles.length) > MAX_STYLES || patterns.size > MAX_FORMATS)
        throw tooManyStyles();
    },
  });
  return styles;
}

function tooManyStyles(): TurnoError {
  const text = 'The workbook has too many cell formats. Copy its values to a new one.';
  return refusal('too_large', 'too_many_styles', text);
}

function formatOf(pattern: string): Omit<Style, 'font'> {
  if (!pattern || pattern.length > MAX_FORMAT_LENGTH || !isValidFormat(pattern)) return PLAIN;
  const { type, isPercent } = getFormatInfo(pattern);
  if (type === 'date' || type === 'datetime' || type === 'time') return { pattern, kind: type };
  return { pattern: type === 'text' ? PLAIN.pattern : pattern, kind: isPercent ? 'percent' : 'number' };
}

/** A number as its style shows it. With `from1904`, days count from that year, as in old Mac workbooks. */
export function numberContent(
  stored: number,
  { pattern, kind }: Style,
  { locale, decimal, from1904 }: { locale: string; decimal: string; from1904: boolean },
): Content & RichText {
  const shown = (value: number, as = pattern): string => format(as, value, { locale, throws: false }).trim();
  if (kind === 'date' || kind === 'datetime') {
    const days = stored + (from1904 ? 1462 : 0);
    // Excel and LibreOffice differ by a day before March 1900. No such date is meant, so it stays a number.
    if (days < 61 || days >= AFTER_YEAR_9999) return { kind: 'number', value: stored, text: String(stored) };
    const value = isoOf(days);
    return { kind, value, text: shown(days) };
  }
  // A spreadsheet shows 15 digits, so 0.1 + 0.2 is 0.3 there.
  const value = Number.isSafeInteger(stored) ? stored : Number(stored.toPrecision(15));
  // With no format, a phone number or a barcode would be shown as 8.41E+12. Short ones need no formatter either.
  const digits = String(value);
  const isPlain = pattern === PLAIN.pattern && /^-?(\d{1,15}|[\d.]{1,10})$/.test(digits);
  return { kind, value, text: isPlain ? digits.replace('.', decimal) : shown(value) };
}
