import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnLetters } from '../../../src/core/workbooks/notation.js';
import { cutIntoPassages } from '../../../src/features/knowledge/cut.js';
import { TurnoError } from '../../../src/platform/errors.js';
import { partsOf, textCell, zipOf } from '../../core/imports/setup.js';
import { seeded } from '../../support/fuzz.js';
import { at, pageOf } from './pdf.js';
import { docxOf, readAs, run, wordCell } from './read.js';

const SEEDED = seeded(18, 150);
const LABELS = ['Servicio', 'Adulto', 'Menor', 'Socio', 'Grupo'];

/** A price list: sections of items, whose prices are absent, or for one column, or merged across two. */
const priceLists = fc.integer({ min: 1, max: 4 }).chain((width) => {
  const prices = fc.array(fc.option(fc.integer({ min: 1, max: 99_999 })), {
    minLength: width,
    maxLength: width,
  });
  const item = fc.record({ prices: prices.filter((some) => some.some(Boolean)), merges: fc.boolean() });
  return fc.record({
    width: fc.constant(width),
    sections: fc.array(fc.array(item, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 }),
  });
});

/** Its rows as cells of `[text, columns]`, and the lines that it should be read as. */
function spelled({ width, sections }, { merging }) {
  const rows = [LABELS.slice(0, width + 1).map((label) => [label, 1])];
  const lines = [];
  for (const [s, items] of sections.entries()) {
    const section = `ZONA ${'ABC'[s]}`;
    rows.push([[section, width + 1]]);
    for (const [i, { prices, merges }] of items.entries()) {
      const name = `Cosa ${'abc'[s]}${'wxyz'[i]}`;
      const cells = prices.map((price, x) => [price ? `$${price}` : '', 1, LABELS[x + 1]]);
      if (merging && merges && prices[0] && width > 1) cells.splice(0, 2, [cells[0][0], 2, 'Adulto, Menor']);
      rows.push([[name, 1], ...cells]);
      lines.push(
        [
          section,
          `Servicio: ${name}`,
          ...cells.filter(([text]) => text).map(([text, , label]) => `${label}: ${text}`),
        ].join(' | '),
      );
    }
  }
  return { rows, text: lines.join('\n') };
}

const WRITERS = {
  html: (rows) =>
    `<table>${rows.map((row) => `<tr>${row.map(([text, span]) => `<td colspan=${span}>${text}`).join('')}`).join('')}</table>`,
  docx: (rows) =>
    docxOf(
      `<w:tbl>${rows.map((row) => `<w:tr>${row.map(([text, span]) => wordCell(text, `<w:gridSpan w:val="${span}"/>`)).join('')}</w:tr>`).join('')}</w:tbl>`,
    ),
  xlsx: (rows) => xlsxOf(rows.map((row) => row.map(([text, columns]) => ({ text, columns, rows: 1 })))),
};

/** A workbook of these rows of cells. Each cell goes to the first place that is free for all of its span. */
async function xlsxOf(table) {
  const freeFrom = [];
  let after = '';
  const lines = table.map((row, y) => {
    let x = 0;
    const cells = row.map(({ text, rows, columns }) => {
      const [down, across] = [rows, columns].map((span) => Math.max(Number(span) || 1, 1));
      while (freeFrom.slice(x, x + across).some((free) => free > y)) x++;
      const first = columnLetters(x) + (y + 1);
      for (let left = across; left > 0; left--) freeFrom[x++] = y + down;
      if (down * across > 1) after += `<mergeCell ref="${first}:${columnLetters(x - 1)}${y + down}"/>`;
      return textCell(text).replace('<c', `<c r="${first}"`);
    });
    return `<row>${cells.join('')}</row>`;
  });
  const parts = partsOf([lines.join('')], { after });
  return zipOf({ ...parts, 'xl/book.xml': parts['xl/book.xml'].replace('S0', 'Sheet1') });
}

test.for(['html', 'docx', 'xlsx'])(
  'any price list as %s gives each price with its item, column and section',
  async (format) => {
    await fc.assert(
      fc.asyncProperty(priceLists, async (list) => {
        const { rows, text } = spelled(list, { merging: true });
        expect((await readAs(format, await WRITERS[format](rows))).text).toBe(text);
      }),
      SEEDED,
    );
  },
);

test('so does a PDF, with borders or none, however it is aligned and in whatever order it is drawn', async () => {
  const look = fc.record({
    ruled: fc.boolean(),
    right: fc.boolean(),
    pitch: fc.integer({ min: 12, max: 24 }),
    step: fc.constantFrom(1, 101, 211),
  });
  await fc.assert(
    fc.asyncProperty(priceLists, look, async (list, { ruled, right, pitch, step }) => {
      const { rows, text } = spelled(list, { merging: ruled });
      const commands = rows.flatMap((row, y) => {
        let x = 40;
        return row.flatMap(([words, span]) => {
          const [left, top] = [x, 120 + y * pitch];
          x += span * 100;
          // Helvetica's digits and dollar sign are all 5.56 points wide.
          const start = right && words.startsWith('$') ? x - 4 - words.length * 5.56 : left + 4;
          return [
            at(start, top + 9, words),
            ...(ruled ? [`${left} ${800 - top - pitch} ${span * 100} ${pitch} re S`] : []),
          ];
        });
      });
      const shuffled = commands.map((_, index) => commands[(index * step) % commands.length]);
      fc.pre(new Set(commands.map((_, index) => (index * step) % commands.length)).size === commands.length);
      expect((await readAs('pdf', pageOf(shuffled))).text).toBe(text);
    }),
    SEEDED,
  );
});

/** The figures that were put in come out, and no other does. */
async function expectSameFigures(format, content, figures) {
  const { text } = await readAs(format, content).catch((error) => {
    if (error instanceof TurnoError && /^empty_/.test(error.problem.code)) return { text: '' };
    throw error;
  });
  expect(new Set(text.match(/\d+/g))).toEqual(new Set(figures));
}

const wrapped = (table, start, end, write) =>
  table.map((row) => start + row.map(write).join('') + end).join('');

const SPANNED = {
  html: (table) =>
    `<table>${wrapped(table, '<tr>', '', ({ text, header, rows, columns }) => `<${header ? 'th' : 'td'} rowspan=${rows} colspan=${columns}>${text}`)}</table>`,
  docx(table) {
    // Word marks a whole row as a header. A cell that goes on from the one above shows no text of its own.
    const write = ({ text, rows, columns }, _, row) =>
      wordCell(
        text,
        `${row.every(({ header }) => header) ? '<w:tblHeader/>' : ''}<w:gridSpan w:val="${columns}"/>${rows === 1 ? '' : `<w:vMerge w:val="${text ? 'restart' : 'continue'}"/>`}`,
      );
    return docxOf(`<w:tbl>${wrapped(table, '<w:tr>', '</w:tr>', write)}</w:tbl>`);
  },
  xlsx: xlsxOf,
};

test.for(Object.keys(SPANNED))(
  'whatever its spans, a table as %s loses no figure and makes none up',
  async (format) => {
    const span = fc.constantFrom(1, 1, 1, 2, 3, 0, -1, 40, 'x');
    const cell = fc.record({
      kind: fc.constantFrom('$#', 'Precio #', '#', ''),
      tag: fc.constantFrom('td', 'td', 'th'),
      rows: span,
      columns: span,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(cell, { maxLength: 5 }), { maxLength: 7 }), async (rows) => {
        const figures = [];
        const fill = ({ kind, tag, ...spans }) => {
          // A label over a column with no value is not written, so only prices are counted.
          const text =
            kind === '$#' ? `$${figures.push(String(figures.length + 101)) + 100}` : kind.replace('#', 'x');
          return { text, header: tag === 'th' && kind !== '$#', ...spans };
        };
        await expectSameFigures(format, await SPANNED[format](rows.map((row) => row.map(fill))), figures);
      }),
      seeded(18, 600),
    );
  },
);

/** Elements in any order and nesting. Each `$` becomes a price of its own. */
function jumble(names, leaves) {
  const leaf = fc.constantFrom(...leaves);
  const { elements } = fc.letrec((tie) => ({
    elements: fc
      .array(fc.oneof({ maxDepth: 5 }, leaf, tie('element'), tie('element')), { maxLength: 4 })
      .map((list) => list.join('')),
    element: fc
      .tuple(fc.constantFrom(...names), tie('elements'))
      .map(([name, inside]) => `<${name}>${inside}</${name.split(' ')[0]}>`),
  }));
  return elements.map((markup) => {
    const figures = [];
    return {
      figures,
      markup: markup.replaceAll('$', () => ` $${figures.push(String(figures.length + 101)) + 100} `),
    };
  });
}

test.for([
  [
    'html',
    jumble(
      [
        'table',
        'table',
        'tr',
        'tr',
        'td',
        'td rowspan=2',
        'th colspan=2',
        'thead',
        'tfoot',
        'caption',
        'p',
        'h2',
        'li',
        'dl',
        'dt',
        'dd',
      ],
      ['$', 'Precio', '<br>', '<td>$', '<tr>'],
    ),
    (markup) => markup,
  ],
  [
    'docx',
    jumble(
      ['w:tbl', 'w:tbl', 'w:tr', 'w:tr', 'w:tc', 'w:tc', 'w:p', 'w:r', 'w:trPr', 'w:txbxContent', 'w:del'],
      [
        wordCell('$'),
        `<w:tr>${wordCell('Precio')}${wordCell('$')}</w:tr>`,
        run('$'),
        '<w:tab/>',
        '<w:br/>',
        '<w:vMerge/>',
        '<w:gridBefore w:val="3"/>',
        '<w:gridSpan w:val="999"/>',
      ],
    ),
    docxOf,
  ],
])(
  'a table as %s with its parts out of place makes up no figure, or is refused with a cause',
  async ([format, jumbled, write]) => {
    let pricesRead = 0;
    await fc.assert(
      fc.asyncProperty(jumbled, async ({ markup, figures }) => {
        const result = await readAs(format, await write(markup)).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(TurnoError);
        const found = result.text?.match(/\d+/g) ?? [];
        expect(figures).toEqual(expect.arrayContaining(found));
        pricesRead += found.length;
      }),
      seeded(18, 600),
    );
    expect(pricesRead).toBeGreaterThan(100);
  },
);

test("a Word table's cell is read though it is in no row", async () => {
  const { text } = await readAs(
    'docx',
    await docxOf(`<w:tbl>${wordCell('Corte')}${wordCell('$12')}</w:tbl>`),
  );
  expect(text).toBe('Corte | $12');
});

test('wherever a PDF puts its texts and lines, it loses no figure and makes none up', async () => {
  const place = fc.record({
    x: fc.nat(5),
    y: fc.nat(14),
    word: fc.constantFrom('$', '$', 'Precio', 'con más', 'Otra cosa'),
  });
  const rule = fc.record({
    x: fc.nat(5),
    y: fc.nat(14),
    down: fc.boolean(),
    length: fc.integer({ min: 1, max: 6 }),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(place, { minLength: 1, maxLength: 40, size: 'max', selector: ({ x, y }) => x * 99 + y }),
      fc.array(rule, { maxLength: 25, size: 'max' }),
      async (places, rules) => {
        const figures = places.flatMap(({ word }, index) => (word === '$' ? String(index + 100) : []));
        const texts = places.map(({ x, y, word }, index) =>
          at(50 + x * 80, 150 + y * 14, word === '$' ? `$${index + 100}` : word),
        );
        const lines = rules.map(
          ({ x, y, down, length }) =>
            `${45 + x * 80} ${660 - y * 14} m ${45 + (x + (down ? 0 : length)) * 80} ${660 - (y + (down ? length : 0)) * 14} l S`,
        );
        await expectSameFigures('pdf', pageOf(texts, lines), figures);
      },
    ),
    seeded(18, 300),
  );
});

test('no passage ends in the middle of a row', () => {
  const row = fc
    .nat(30)
    .map((count) => `Servicio: ${'Una frase. Y otra más. '.repeat(count)}Fin | Precio: 9 €`);
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 40, size: 'max' }), (rows) => {
      expect([...cutIntoPassages(rows.join('\n'))].flatMap(({ content }) => content.split('\n'))).toEqual(
        rows,
      );
    }),
    SEEDED,
  );
});
