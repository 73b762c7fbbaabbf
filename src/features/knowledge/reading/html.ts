import { convert, type DomNode, type FormatCallback, type SelectorDefinition } from 'html-to-text';
import type { ExtractedText } from '../prepare.js';

/** Footers stay: that is where a business gives its address and its hours. */
const NOT_CONTENT = [
  'nav',
  'script',
  'style',
  'noscript',
  'template',
  'svg',
  'iframe',
  'select',
  'img',
  '[role=navigation]',
];
const BLOCKS = ['dl', 'dt', 'dd', 'details', 'summary', 'address', 'figure', 'figcaption', 'caption', 'tr'];
const PARAGRAPH = { leadingLineBreaks: 2, trailingLineBreaks: 2 };

/** A page's title and text, with headings marked by `#`. With `links`, an absolute address follows its link's text. */
export function readHtml(html: string, { links }: { links: boolean }): ExtractedText {
  let title: string | undefined;
  const as = (format: string, selectors: string[]): SelectorDefinition[] =>
    selectors.map((selector) => ({
      selector,
      format,
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    }));
  const text = convert(html, {
    wordwrap: false,
    baseElements: { selectors: [] },
    limits: { maxInputLength: html.length },
    formatters: {
      ...FORMATTERS,
      title(element) {
        title ??= element.children.map(({ data }) => data).join('');
      },
    },
    selectors: [
      ...as('skip', NOT_CONTENT),
      ...as('block', [...BLOCKS, 'hr', 'blockquote']),
      ...as('markedHeading', ['h1', 'h2', 'h3', 'h4', 'h5', 'h6']),
      ...as('cell', ['td', 'th']),
      ...as('labelledRows', ['table']),
      ...as('indented', ['pre']),
      ...as('title', ['title']),
      ...as('inline', ['a']),
      ...(links
        ? [{ selector: 'a[href^=http]', format: 'anchor', options: { hideLinkHrefIfSameAsText: true } }]
        : []),
      { selector: 'ul', options: { itemPrefix: '- ' } },
    ],
  });
  return { text, title };
}

/** A paragraph, whose text is changed once it is whole. */
function paragraph(change: (text: string, element: DomNode) => string): FormatCallback {
  return (element, walk, builder) => {
    builder.openBlock({ ...PARAGRAPH, isPre: element.name === 'pre' });
    walk(element.children, builder);
    builder.closeBlock({ ...PARAGRAPH, blockTransform: (text) => change(text, element) });
  };
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

const FORMATTERS: Record<string, FormatCallback> = {
  markedHeading: paragraph(
    (text, { name }) => text.trim() && `${'#'.repeat(Number(name?.[1]))} ${oneLine(text)}`,
  ),

  // So that a comment in code is not taken for a heading.
  indented: paragraph((text) => text.replace(/^/gm, '  ')),

  cell(element, walk, builder) {
    if (element.parent?.children.find(isCell) !== element) builder.addInline(' | ');
    walk(element.children, builder);
  },

  /** Each value gets its column's name, since a long price list is cut far from its header. */
  labelledRows(table, walk, builder) {
    const rows = table.children
      .flatMap((child) => (['thead', 'tbody', 'tfoot'].includes(child.name ?? '') ? child.children : [child]))
      .filter(({ name }) => name === 'tr')
      .map((row) => row.children.filter(isCell));
    const [header = [], ...body] = rows;
    const labelled =
      body.length > 0 &&
      header.every(({ name }) => name === 'th') &&
      rows.every(({ length }) => length === header.length);

    builder.openBlock(PARAGRAPH);
    walk(labelled ? table.children.filter(({ name }) => name === 'caption') : table.children, builder);
    for (const cells of labelled ? body : []) {
      builder.openBlock({ leadingLineBreaks: 1 });
      for (const [column, cell] of cells.entries()) {
        const label = header[column]?.children ?? [];
        if (column > 0) builder.addInline(' | ');
        walk(label, builder);
        if (label.length > 0) builder.addInline(': ');
        walk(cell.children, builder);
      }
      builder.closeBlock({ trailingLineBreaks: 1, blockTransform: oneLine });
    }
    builder.closeBlock(PARAGRAPH);
  },
};

function isCell({ name }: DomNode): boolean {
  return name === 'td' || name === 'th';
}
