import { expect, test } from 'vitest';
import { readAs } from './read.js';

const span = (names, text) => `<span class="${names}">${text}</span>`;

test.for([
  [
    'a regular price that another follows goes',
    `${span('regular-price', '11,90 €')} ${span('discount', '-10%')} ${span('price', '10,71 €')}`,
    '-10% 10,71 €',
  ],
  ['one that stands alone stays', span('original-price', '11,90 €'), '11,90 €'],
  [
    'so does one before a price by the kilo',
    `${span('regular-price', '2 €')} (${span('unit', '8 €/kg')})`,
    '2 € (8 €/kg)',
  ],
  [
    'and one before the cost of shipping',
    `${span('regular-price', '20 €')} ${span('note', 'Envío 5 €')}`,
    '20 € Envío 5 €',
  ],
  [
    'and one in a column of its own',
    '<table><tr><th>Plan<th>Normal<th>Socio<tr><td>Mes<td class="regular-price">50 €<td>40 €</table>',
    'Plan: Mes | Normal: 50 € | Socio: 40 €',
  ],
  [
    'cents in a box of their own stay with their figure',
    `${span('whole', '$119')}<div>${span('fractional-part', '90')}</div>`,
    '$119.90',
  ],
  [
    'the choices of a list that have prices are read, and no others',
    '<select><option>Elige<option>100 ml: 4,50 €<optgroup><option>1 l: 19 €</select>',
    '100 ml: 4,50 €\n1 l: 19 €',
  ],
  [
    'icons say what is included',
    '<ul><li><i class="fa fa-check"></i>Limpieza<li><i class="bi bi-x-circle"></i>Ortodoncia</ul>',
    '- ✓ Limpieza\n- ✗ Ortodoncia',
  ],
  [
    'a price above its name goes under that name',
    '<article><b>5 €</b><h3>Té</h3></article><article><b>9 €</b><h3>Miel</h3></article>',
    '### Té\n\n5 €\n\n### Miel\n\n9 €',
  ],
  [
    "a tab's name stays with its prices",
    `<nav><a data-toggle="tab" href="#m">Mensual</a><button aria-controls="a">Anual</button></nav>
      <div class="tab-pane" id="m"><h3>Plan</h3>$15</div><div role="tabpanel" id="a" hidden>$150</div>`,
    '### Plan (Mensual)\n\n$15\n\nAnual:\n\n$150',
  ],
])('%s', async ([, html, text]) => {
  expect((await readAs('html', html)).text).toBe(text);
});

test('two prices side by side are warned of, and a range is not', async () => {
  const warnings = async (html) => (await readAs('html', html)).warnings;
  expect(await warnings(`${span('p1', '$60')} ${span('p2', '$45')}`)).toEqual(['two_prices']);
  expect(await warnings(`${span('p1', '60,50 €')} ${span('p2', '45 €')}`)).toEqual(['two_prices']);
  expect(await warnings('<p>3 € – 14 €</p><p>De $5 a $9</p>')).toEqual([]);
});
