import { type Problem, problem } from '../../../../sdk/problem.js';
import { storableText } from '../../../../sdk/storable.js';

const MAX_PLACES = 20;
const MAX_EXAMPLES = 3;
const EXAMPLE_LENGTH = 60;

/** Each warning, made from where it applies: page numbers, or the start of the text concerned. */
const WARNINGS = {
  scanned: (pages) =>
    problem('pages_scanned', 'These pages have no text, and may be scanned: {pages}.', { pages }),
  recognised: (pages) =>
    problem(
      'pages_recognised',
      'These pages are scans with recognised text, so check their figures: {pages}.',
      { pages },
    ),
  font: (pages) =>
    problem(
      'font_unreadable',
      'Some text is in a font that cannot be read, and is missing. Export the PDF with its fonts embedded. Pages: {pages}.',
      { pages },
    ),
  turned: (pages) =>
    problem('text_turned', 'Sideways text was read apart from the table on these pages: {pages}.', { pages }),
  raised: (examples) =>
    problem('raised_digits', 'Small or raised digits may be cents or a footnote mark. Check {examples}.', {
      examples,
    }),
  prices: (examples) =>
    problem('two_prices', 'Two prices stand together, and one may no longer hold. Check {examples}.', {
      examples,
    }),
  unlabelled: (examples) =>
    problem(
      'table_unlabelled',
      'A table has several figures in a row, and no column names were found. Check {examples}.',
      { examples },
    ),
  labels: (examples) =>
    problem('labels_guessed', "A table's column names were guessed. Check {examples}.", { examples }),
  rows: (examples) =>
    problem('rows_guessed', 'It is not clear which row or column some text belongs to. Check {examples}.', {
      examples,
    }),
  formulas: (examples) =>
    problem(
      'cells_without_value',
      'Cells with an error, or a formula with no saved result, were left out: {examples}.',
      { examples },
    ),
  separators: (examples) =>
    problem(
      'separators_guessed',
      "Numbers are written as in English, such as {examples}. For other separators, set the business's country and add the file again.",
      { examples },
    ),
  garbled: (examples) =>
    problem(
      'text_garbled',
      'Some letters are garbled, as the page names the wrong charset. Check {examples}.',
      { examples },
    ),
  tracked: () =>
    problem('changes_tracked', 'The document has tracked changes, and was read as if all were accepted.'),
} satisfies Record<string, (places: (string | number)[]) => Problem>;

type Doubt = keyof typeof WARNINGS;

/** What a reader was unsure of, for the admin to check. */
export class Doubts {
  private readonly places = new Map<Doubt, Set<string | number>>();

  /** `place` is a page's number, or the text concerned. */
  add(doubt: Doubt, place: string | number = ''): void {
    const places = this.places.get(doubt) ?? new Set();
    this.places.set(doubt, places);
    if (typeof place === 'number') places.add(places.size < MAX_PLACES ? place : '…');
    else if (places.size < MAX_EXAMPLES)
      places.add(`“${storableText(place.slice(0, EXAMPLE_LENGTH)).replace(/\s+/g, ' ').trim()}”`);
  }

  get warnings(): Problem[] {
    return [...this.places].map(([doubt, places]) => WARNINGS[doubt]([...places]));
  }
}
