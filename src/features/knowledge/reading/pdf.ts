import {
  extractTextItems,
  getDocumentProxy,
  getMeta,
  getResolvedPDFJS,
  type StructuredTextItem,
} from 'unpdf';
import { refusal, TurnoError } from '../../../platform/errors.js';
import { MAX_PAGES } from '../limits.js';
import type { ExtractedText } from '../prepare.js';

interface Line {
  text: string;
  y: number;
  size: number;
}

/** A PDF's title and text, with headings marked by `#`, and a warning that names the pages with no text. */
export async function readPdf(bytes: Uint8Array): Promise<ExtractedText> {
  // Apart, so that a library that cannot load is not blamed on the file.
  await getResolvedPDFJS();
  const { pages, title } = await parse(bytes).catch((error: unknown) => {
    if (error instanceof TurnoError) throw error;
    throw error instanceof Error && error.name === 'PasswordException'
      ? refusal(
          'invalid_input',
          'pdf_encrypted',
          'The PDF is encrypted. Save a copy without the password, and add that.',
        )
      : refusal(
          'invalid_input',
          'pdf_damaged',
          'The file is not a PDF, or is damaged. Export it again, and add the new copy.',
        );
  });
  const blank = pages.flatMap((lines, index) => (lines.length === 0 ? [index + 1] : []));
  if (blank.length === pages.length) {
    throw refusal(
      'invalid_input',
      'pdf_scanned',
      'The PDF has no text, so it is probably scanned. Run text recognition (OCR) on it, and add the result.',
    );
  }
  const listed = `${blank.slice(0, 20).join(', ')}${blank.length > 20 ? ` and ${blank.length - 20} more` : ''}`;
  return {
    title,
    text: layOut(pages.flat()),
    warning: blank.length > 0 ? `These pages have no text, and may be scanned: ${listed}.` : undefined,
  };
}

async function parse(bytes: Uint8Array): Promise<{ pages: Line[][]; title?: string }> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > MAX_PAGES) {
      throw refusal(
        'too_large',
        'too_many_pages',
        'The PDF has over {maximum} pages. Split it into several.',
        {
          maximum: MAX_PAGES,
        },
      );
    }
    const { Title: title } = (await getMeta(pdf)).info;
    const { items } = await extractTextItems(pdf);
    return { pages: items.map(linesOf), title: typeof title === 'string' ? title : undefined };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function linesOf(items: StructuredTextItem[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const { str, y, fontSize, hasEOL } of items) {
    const size = Math.round(fontSize * 2) / 2;
    if (line && Math.abs(line.y - y) <= Math.max(size, line.size)) {
      line.text += str;
      // A line with one large letter or figure is no heading.
      if (str.trim().length > 2) line.size = Math.min(line.size, size);
    } else if (str.trim()) {
      line = { text: str, y, size };
      lines.push(line);
    }
    if (hasEOL) line = undefined;
  }
  return lines;
}

/** A PDF knows only where its letters are: larger type is taken for a heading, and a wider gap for a paragraph. */
function layOut(lines: Line[]): string {
  const bodySize = commonest(lines.map(({ size, text }) => [size, text.length]));
  const headingSizes = [...new Set(lines.map(({ size }) => size))]
    .filter((size) => size >= bodySize * 1.15)
    .sort((a, b) => b - a);
  const gaps = lines.map(
    ({ y, size }, index) => Math.round((((lines[index - 1]?.y ?? y) - y) / size) * 10) / 10,
  );
  const usualGap = commonest(gaps.filter((gap) => gap > 0.5 && gap <= 2.5).map((gap) => [gap, 1]));

  const parts = lines.map(({ text, size }, index) => {
    const previous = lines[index - 1];
    const gap = gaps[index] ?? 0;
    const level = Math.min(6, headingSizes.indexOf(size) + 1);
    // Going up is a new page or column, which can fall in the middle of a sentence.
    const runsOn = gap < 0 ? level === 0 && !/[.!?]\s*$/.test(previous?.text ?? '') : gap <= usualGap * 1.25;
    // Indented, so that a line that happens to start with # is not taken for a heading.
    const words = text.trim().replace(/^#/, ' #');
    if (previous?.size === size && runsOn) return `${level > 0 ? ' ' : '\n'}${words}`;
    return `\n\n${level > 0 ? `${'#'.repeat(level)} ` : ''}${words}`;
  });
  return parts
    .join('')
    .replace(/(?<=\p{Ll})[-\u2010\u00ad]\n(?=\p{Ll})/gu, '')
    .slice('\n\n'.length);
}

/** The value with the most weight in all. */
function commonest(weighted: [value: number, weight: number][]): number {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 0;
}
