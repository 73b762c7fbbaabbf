import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMarkdown } from '../../../channels/web/widget/markdown.js';
import { palette } from '../../../channels/web/widget/palette.js';

const SEEDED = { seed: 20, numRuns: 2000 };

const outline = (nodes) =>
  nodes
    .map((node) => {
      if (typeof node === 'string') return node;
      const { href, start } = node.attributes ?? {};
      return `${node.tag}${href || start ? `<${href ?? start}>` : ''}{${outline(node.children)}}`;
    })
    .join('');
const elements = (nodes) => nodes.flatMap((node) => (node.tag ? [node, ...elements(node.children)] : []));
const depth = (nodes) =>
  nodes.reduce((most, node) => (node.tag ? Math.max(most, 1 + depth(node.children)) : most), 0);
const words = (nodes) => nodes.map((node) => (node.tag ? words(node.children) : node)).join('');

const MARKS = [
  '*',
  '**',
  '***',
  '_',
  '__',
  '~~',
  '`',
  '```',
  '\n',
  '\n\n',
  ' ',
  '  ',
  '- ',
  '1. ',
  '> ',
  '# ',
  '|',
  '\n|-|\n',
  '\\',
  '[',
  ']',
  '<',
  '>',
];
const LINKS = [
  '](',
  ')',
  '![',
  'javascript:alert(1)',
  ' JaVaScRiPt:',
  'data:text/html,',
  '//a.example',
  'https://a.example',
  '<script>',
  '" onclick="',
];
const soup = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' }).map((list) => list.join(''));

describe('Markdown', () => {
  test.for([
    ['**a** *b* _c_ ~~d~~ `*e*`', 'p{strong{a} em{b} em{c} s{d} code{*e*}}'],
    ['*a **b** c* ***d*** **e *f***', 'p{em{a strong{b} c} em{strong{d}} strong{e em{f}}}'],
    ['2*3*4, a_b_c, 2 * 3, ~5, \\*x\\*, **half', 'p{2*3*4, a_b_c, 2 * 3, ~5, *x*, **half}'],
    ['one\ntwo\n\n## Three\n---', 'p{onebr{}two}p{strong{Three}}hr{}'],
    ['Do:\n3. a\n   - b\n\n4. c\nend', 'p{Do:}ol<3>{li{p{a}ul{li{p{b}}}}li{p{c}}}p{end}'],
    ['> a\n> b\n\n```js\n**c**\n```\n```\nopen', 'blockquote{p{abr{}b}}pre{**c**}pre{open}'],
    ['| a | b |\n|:-|-:|\n| 1 | **2** |', 'table{tr{th{a}th{b}}tr{td{1}td{strong{2}}}}'],
    [
      '[**a**](https://a.example/b_(c) "t") [d](tel:+52)',
      'p{a<https://a.example/b_(c)>{strong{a}} a<tel:+52>{d}}',
    ],
    ['(**https://a.example/b_c**).', 'p{(strong{a<https://a.example/b_c>{https://a.example/b_c}}).}'],
    ['[a](javascript:alert(1)) [b](/admin) <b>c</b>', 'p{a b <b>c</b>}'],
  ])('reads %j', ([text, expected]) => {
    expect(outline(parseMarkdown(text))).toBe(expected);
  });

  test('makes only harmless elements, and links only to the web, mail and phones', () => {
    const harmless = 'p br strong em s code pre a ul ol li blockquote hr table tr th td'.split(' ');
    const link = fc
      .tuple(soup(MARKS), fc.constantFrom(...LINKS))
      .map(([label, target]) => `[${label}](${target})`);
    fc.assert(
      fc.property(
        fc.array(fc.oneof(soup([...MARKS, ...LINKS]), link, fc.string({ unit: 'binary' }))),
        (parts) => {
          for (const { tag, attributes = {} } of elements(parseMarkdown(parts.join('')))) {
            expect(harmless).toContain(tag);
            expect(['href', 'target', 'rel', 'start']).toEqual(
              expect.arrayContaining(Object.keys(attributes)),
            );
            if (tag === 'a') expect(attributes.href).toMatch(/^(https?|mailto|tel):/i);
          }
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });

  test('loses no word, and keeps their order', () => {
    const letters = (text) => text.replace(/[^a-zñ]/g, '');
    fc.assert(
      fc.property(
        soup([...MARKS.filter((mark) => mark !== '```' && mark !== '~~'), 'a', 'b', 'ñ', 'word']),
        (text) => {
          // What follows an opening fence names a language, and is not shown.
          fc.pre(!text.includes('```'));
          expect(letters(words(parseMarkdown(text)))).toBe(letters(text));
        },
      ),
      SEEDED,
    );
  });

  test.for([...MARKS, '*a ', '*a _b ', '[a](', 'https://a(', '- > '])(
    'nests a long run of %j only so deep',
    (piece) => {
      expect(
        depth(parseMarkdown(`${piece.repeat(20_000 / piece.length)}x${' b_ a*'.repeat(500)}`)),
      ).toBeLessThan(40);
    },
  );
});

test('text is readable on any colour, and any colour is made readable on white', () => {
  const luminance = (color) =>
    color
      .match(/\d+/g)
      .map((channel) => (channel <= 10 ? channel / 3294.6 : (channel / 269.025 + 0.0521327) ** 2.4))
      .reduce((sum, light, index) => sum + light * [0.2126, 0.7152, 0.0722][index], 0.05);
  const contrast = (...colors) => Math.max(...colors.map(luminance)) / Math.min(...colors.map(luminance));
  fc.assert(
    fc.property(fc.stringMatching(/^#([0-9a-fA-F]{3}){1,2}$/), (hex) => {
      const colors = palette(hex);
      expect(contrast(colors.accent, colors['on-accent'])).toBeGreaterThanOrEqual(4.5);
      expect(contrast(colors.ink, 'rgb(241,242,246)')).toBeGreaterThanOrEqual(4.5);
    }),
    SEEDED,
  );
  expect(palette('#0a8').accent).toBe('rgb(0,170,136)');
});
