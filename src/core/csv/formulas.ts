// A spreadsheet that expects semicolons cuts a comma-separated row at them and at line breaks, quoted or not.
// So a formula is escaped wherever a cell could start, and not only where this one does.
const CELL_START = '(^|[;\\t\\n])';
const FORMULA = `(?=[ "']*[=+\\-@＝＋－＠])`;
const UNESCAPED = new RegExp(`${CELL_START}${FORMULA}`, 'g');
const ESCAPED = new RegExp(`${CELL_START}'${FORMULA}`, 'g');

/**
 * Puts an apostrophe before whatever a spreadsheet would run as a formula. One that has an apostrophe gets another, so
 * that `unescapeFormulas` gives back the exact text.
 */
export function escapeFormulas(text: string): string {
  return text.replace(UNESCAPED, "$1'");
}

export function unescapeFormulas(cell: string): string {
  return cell.replace(ESCAPED, '$1');
}
