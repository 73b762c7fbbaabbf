// A spreadsheet that expects semicolons cuts a comma-separated row at them and at line breaks, quoted or not.
// So a formula is defused wherever a cell could start, and not only where this one does.
const CELL_START = '(^|[;\\t\\n])';
const FORMULA = `(?=[ "']*[=+\\-@＝＋－＠])`;
const LIVE = new RegExp(`${CELL_START}${FORMULA}`, 'g');
const DEFUSED = new RegExp(`${CELL_START}'${FORMULA}`, 'g');

/** Text that already starts with an apostrophe gets another, so that `restore` gives back exactly what was. */
export function defuse(text: string): string {
  return text.replace(LIVE, "$1'");
}

export function restore(cell: string): string {
  return cell.replace(DEFUSED, '$1');
}
