import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toWhatsApp } from '../../../channels/whatsapp-common/format.js';
import { numberedList } from '../../../channels/whatsapp-common/numbered-list.js';

describe('toWhatsApp', () => {
  it.each([
    ['**Hola**, *Ana* ~~ayer~~ `hoy`', '*Hola*, _Ana_ ~ayer~ `hoy`'],
    ['***ya***', '_*ya*_'],
    ['## Precios **hoy**\n\nDesde $300', '*Precios hoy*\n\nDesde $300'],
    ['**una\ndos**', '*una*\n*dos*'],
    ['in**cre**íble', 'increíble'],
    ['* uno\n  * dos\n* tres', '- uno\n   - dos\n- tres'],
    ['3. tres\n7. siete', '3. tres\n7. siete'],
    ['- [x] pagado\n- [ ] enviado', '- ☑ pagado\n- ☐ enviado'],
    ['> una\n> > dos', '> una\n> dos'],
    ['```js\nlet a = **b**;\n```', '```let a = **b**;```'],
    ['[Mapa](https://example.com/a_b_c?x=1&y=2)', 'Mapa (https://example.com/a_b_c?x=1&y=2)'],
    [
      '[https://example.com](https://example.com) <https://example.org>',
      'https://example.com https://example.org',
    ],
    ['[ana@example.com](mailto:ana@example.com)', 'ana@example.com'],
    ['| Día | Hora |\n|---|---|\n| lunes | 9:00 |', '*Día* | *Hora*\nlunes | 9:00'],
    ['**$& $1**', '*$& $1*'],
    [' \u200b', '…'],
  ])('writes %j as %j', (markdown, expected) => {
    expect(toWhatsApp(markdown)).toBe(expected);
  });

  it.each(['2*3*4 = 24', 'mi_nombre_largo', '~5 km o ~10 min', '<b>a & b</b>', '**sin cerrar'])(
    'leaves %j as it is',
    (text) => {
      expect(toWhatsApp(text)).toBe(text);
    },
  );

  it.each(['> '.repeat(3000), '*a '.repeat(5000), '['.repeat(20_000)])(
    'passes on Markdown that is too tangled to read (%#)',
    (tangle) => {
      expect(toWhatsApp(`${tangle}fin`)).toBe(`${tangle}fin`);
    },
  );

  it('keeps every word, in order, and is never blank or ill-formed', () => {
    const mark = fc.constantFrom(
      ...[
        '*',
        '**',
        '_',
        '__',
        '~~',
        '`',
        '\n',
        '\n\n',
        ' ',
        '> ',
        '- ',
        '1. ',
        '# ',
        '[',
        ']',
        '\\',
        '<',
        '>',
      ],
      ...['&', '😀', '\ud83d', '[a](https://example.com)', '\n---\n', '\n```\n'],
    );
    fc.assert(
      fc.property(fc.array(fc.array(mark, { maxLength: 4 }), { maxLength: 20 }), (gaps) => {
        const markdown = gaps.map((marks, index) => `${marks.join('')}ñ${index}ñ`).join('');
        const text = toWhatsApp(markdown);

        expect(text.match(/ñ\d+ñ/g)).toEqual(markdown.match(/ñ\d+ñ/g));
        expect(text.trim()).not.toBe('');
        expect(text.isWellFormed()).toBe(true);
      }),
      { seed: 6, numRuns: 1000 },
    );
  });
});

describe('numberedList', () => {
  it('gives each button one line, counted from 1', () => {
    expect(numberedList('Elige', ['Sí', 'No,\ngracias'])).toBe('Elige\n\n1. Sí\n2. No, gracias');
  });

  it('adds nothing without buttons', () => {
    expect(numberedList('Hola', [])).toBe('Hola');
  });
});
