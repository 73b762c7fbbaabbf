import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatMarkdown } from '../../../channels/telegram/format.js';
import { fits } from '../../../channels/telegram/send.js';
import { checkText } from '../../fakes/telegram-html.js';

describe('Markdown becomes Telegram HTML', () => {
  test.each([
    ['**b** *i* ~~s~~ `c`', '<b>b</b> <i>i</i> <s>s</s> <code>c</code>'],
    ['# Hours\nNine to five\n\n## **Prices**', '<b>Hours</b>\nNine to five\n\n<b>Prices</b>'],
    [
      'Menu:\n- tea\n  - green\n  - black\n- coffee\n\nEnjoy',
      'Menu:\n• tea\n   • green\n   • black\n• coffee\n\nEnjoy',
    ],
    ['1. **a**\n\n1. b\n7. c', '1. <b>a</b>\n\n1. b\n7. c'],
    ['- [x] paid\n- [ ] sent', '• ☑ paid\n• ☐ sent'],
    ['> a\n> > b\n\nc', '<blockquote>a\nb</blockquote>\n\nc'],
    ['```js\nif (a < b) {}\n```\nok', '<pre><code class="language-js">if (a &lt; b) {}</code></pre>\nok'],
    ['```"><b>\nx\n```', '<pre>"&gt;&lt;b&gt;\nx</pre>'],
    ['**run `ls` now**', '<b>run </b><code>ls</code><b> now</b>'],
    ['[`a`](https://a.test/?x=1&y="2")', '<a href="https://a.test/?x=1&amp;y=&quot;2&quot;">a</a>'],
    ['![map](https://a.test/m.png)', '<a href="https://a.test/m.png">map</a>'],
    ['![](https://a.test/m.png)', '<a href="https://a.test/m.png">https://a.test/m.png</a>'],
    ['[x](javascript:go) [y](tg://user?id=1)', 'x (javascript:go) y (tg://user?id=1)'],
    ['[Call](tel:+34600) [a@b.test](mailto:a@b.test)', 'Call (+34600) a@b.test'],
    ['| Item | € |\n|---|---|\n| **Tea** | 12 |', '<pre>Item | €\n-----+---\nTea  | 12</pre>'],
    [
      '| a | b |\n|-|-|\n| [x](https://a.test) | y |',
      '<b>a</b> | <b>b</b>\n<a href="https://a.test">x</a> | y',
    ],
    [`| a | b |\n|-|-|\n| ${'x'.repeat(50)} | y |`, `<b>a</b> | <b>b</b>\n${'x'.repeat(50)} | y`],
    ['Total\n\n---\n\n\\*net\\*', 'Total\n\n———\n\n*net*'],
  ])('%j', (markdown, html) => {
    expect(formatMarkdown(markdown).html).toBe(html);
  });
});

test.each([
  'a < b & c > d',
  '1. foo',
  '2024. A year_end note',
  'snake_case_name and 2 * 3 * 4 and 2*3*4',
  'one_\ntwo\n\nthree',
  '<b>raw</b> <br> &amp; <script>x</script>',
  'from ~5 to 10~ minutes',
  'https://a.test/_x_/y and <ana@a.test>',
  '[1]: https://a.test',
  'C:\\Users\\ana #1',
  '+',
  '#',
  '```',
])('%j arrives as written', (text) => {
  expect(checkText(formatMarkdown(text).html)).toBe(text);
});

test.each(['', ' \n', '\u200b'])('the blank text %j becomes an ellipsis', (text) => {
  expect(formatMarkdown(text).html).toBe('…');
});

test.each([
  ['quotes', `${'>'.repeat(4000)} a`],
  ['lists', `${'- '.repeat(2000)}a`],
  ['emphasis', `${'*'.repeat(2000)}a${'*'.repeat(2000)}`],
  ['brackets', `**a** ${'['.repeat(30_000)}`],
  ['table cells', `${'|a'.repeat(500)}\n${'|-'.repeat(500)}${'\nb'.repeat(1000)}`],
])('thousands of %s are left as text', (_name, markdown) => {
  expect(formatMarkdown(markdown).text).toBe(markdown);
});

test('emphasis is given up after many marks that never close, but not after snake_case or products', () => {
  expect(formatMarkdown(`${'**a@'.repeat(100)}\n\n**b**`).html).not.toContain('<b>');
  expect(formatMarkdown(`${'a_b 2 * 3 '.repeat(100)}**b**`).html).toContain('<b>b</b>');
});

test('the length limit counts UTF-16 units after markup', () => {
  expect(fits(`**${'a'.repeat(4096)}**`)).toBe(true);
  expect(fits('&'.repeat(4096))).toBe(true);
  expect(fits('a'.repeat(4097))).toBe(false);
  expect(fits('😀'.repeat(2048))).toBe(true);
  expect(fits('😀'.repeat(2049))).toBe(false);
});

test('the HTML must stay within the byte limit, however little of it shows', () => {
  expect(fits(`[a](https://a.test/${'&'.repeat(6000)})`)).toBe(true);
  expect(fits(`[a](https://a.test/${'&'.repeat(7000)})`)).toBe(false);
});

test('any Markdown becomes HTML that Telegram accepts, and is measured as Telegram shows it', () => {
  const marks = [
    '*',
    '**',
    '_',
    '__',
    '~~',
    '`',
    '\n```',
    '\n> ',
    '\n- ',
    '\n  - ',
    '\n1. ',
    '\n# ',
    '\n',
    '\n\n',
  ];
  const others = [
    '[',
    '![',
    '](https://a.test)',
    '](x)',
    '|',
    '\n|-|-|\n',
    '<b>',
    '&',
    '&#0;',
    '\\',
    ' ',
    'word',
  ];
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...marks, ...others, '\ud83d') },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 3 }) },
  );

  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      const { html, text } = formatMarkdown(pieces.join(''));
      expect(checkText(html)).toBe(text.trim());
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test.each([
  'a<br>',
  '<b><i>a</b></i>',
  '<b>a',
  'a & b',
  '&nbsp;',
  '<b><code>a</code></b>',
  '<blockquote><blockquote>a</blockquote></blockquote>',
])('the validator behind these tests refuses %s', (html) => {
  expect(() => checkText(html)).toThrow("can't parse entities");
});
