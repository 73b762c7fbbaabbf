import { describe, expect, test } from 'vitest';
import { at, PICTURE, pageOf, pdfOf } from './pdf.js';
import { docxOf, readAs, run, wordCell } from './read.js';

const table = (...rows) => `<table>${rows.map((row) => `<tr>${row}`).join('')}</table>`;

describe('a web page', () => {
  test.for([
    ['$19<sup>99</sup>', '$19.99'],
    ['<sup>$</sup>19<sup>99</sup> each', '$19.99 each'],
    ['$1,299<sup>.00</sup>', '$1,299.00'],
    ['1.299<sup>95</sup> €', '1.299,95 €'],
    ['19,<sup>95</sup>€', '19,95€'],
    ['19€<sup>95</sup>', '19,95 €'],
    ['$19<small>99</small>', '$19.99'],
    ['$19<span class="price-cents">99</span>', '$19.99'],
    ['<style>b i{vertical-align:super}</style><b>$19<i>99</i></b>', '$19.99'],
    ['$40<sup>1</sup>', '$40 [1]'],
    ['$40<sup><a href="#n">12</a></sup>', '$40 [12]'],
    ['$19.99<sup>12</sup>', '$19.99 [12]'],
    ['60 m<sup>2</sup>, 1<sup>er</sup> piso, 2<sup>o</sup>', '60 m², 1er piso, 2º'],
    ['<del>$60</del> $45', '$45'],
    ['<span style="text-decoration: line-through">$60</span>$45', '$45'],
    ['<span class="old-price">$60</span><span class="price">$45</span>', '$45'],
    ['<span class="sr-only">$19.99</span><span aria-hidden="true">$19<sup>99</sup></span>', '$19.99'],
    ['<span>Aceite 5W30</span><span>45 €</span>', 'Aceite 5W30 45 €', 'raised_digits'],
    ['1<b>5</b>0 €', '150 €'],
    ['19<sup>99</sup>', '19.99', 'raised_digits'],
    ['Caf\ufffd 2 €', 'Caf\ufffd 2 €', 'text_garbled'],
    ['<p hidden>$1</p><p style="DISPLAY: none">$2</p><p class="d-none">$3</p>$4', '$4'],
    [
      '<style>.a{display:none} #b.a{display:block} @media print{p{display:none}}</style><p class=a>$1<p class=a id=b>$2',
      '$2',
    ],
    ['<p class="hidden md:block">$1<p class="md:hidden">$2', '$1\n\n$2'],
    ['<button aria-controls=a>¿Envían?</button><div id=a hidden>Sí</div>', '¿Envían?\nSí'],
    [
      '<nav><a href=/>Inicio</a><a href=/t>Tienda</a> <a href="tel:1">912 345 678</a><p>Calle Sol 3</nav>',
      '912 345 678\nCalle Sol 3',
    ],
    ['<footer><ul><li><a href=/>Legal</a><li><a href=/p>Privacidad</a></ul>L-V 9-18</footer>', 'L-V 9-18'],
    [
      '<ul class=menu><li>Sopa 5 €<li>Flan 3 €</ul><div id=cookie-banner>Usamos cookies</div>',
      '- Sopa 5 €\n- Flan 3 €',
    ],
    ['<dl><dt>Corte<dd>15 €<dt>Tinte<dd>30 €</dl>', 'Corte | 15 €\nTinte | 30 €'],
    [
      '<div><div>15 €</div><div>Corte</div></div><div><div>30 €</div><div>Tinte</div></div>',
      '15 € | Corte\n30 € | Tinte',
    ],
    [
      table('<th>Servicio<th>Precio', '<td colspan=99>Niños', '<td rowspan=2>Corte<td><b>9 €', '<td>7 €'),
      'Niños | Servicio: Corte | Precio: 9 €\nNiños | Servicio: Corte | Precio: 7 €',
    ],
    [
      table('<td>Lunes<td>Cerrado', '<td>Martes<td>9-14', '<td>Jueves<td>9-18'),
      'Lunes | Cerrado\nMartes | 9-14\nJueves | 9-18',
    ],
    [
      table('<td><td>2025<td>2026', '<td>Cuota<td>30 €<td>32 €'),
      'Cuota | 2025: 30 € | 2026: 32 €',
      'labels_guessed',
    ],
    [
      table('<td>Corte<br>Tinte<td>15 €<br>30 €', '<td>Mechas<td>50 €'),
      'Corte | 15 €\nTinte | 30 €\nMechas | 50 €',
    ],
    [table('<td>Corte<td>15 €<td>12 €'), 'Corte | 15 € | 12 €', 'table_unlabelled'],
    [table('<th>Plato<th>Antes<th>Hoy', '<td>Sopa<td class=strike>6 €<td>5 €'), 'Plato: Sopa | Hoy: 5 €'],
    [table(`<td><p>Hola<td>${table('<td>Sopa<td>5 €')}`), 'Hola | Sopa | 5 €'],
  ])('%s', async ([html, text, ...warnings]) => {
    expect(await readAs('html', html)).toEqual({ text, warnings });
  });
});

describe('a PDF', () => {
  const ROWS = [
    ['Servicio', 'Adulto', 'Menor'],
    ['Corte', '$15', '$9'],
    ['Tinte', '', '$30'],
    ['Mechas', '$50', ''],
  ];
  const READ =
    'Servicio: Corte | Adulto: $15 | Menor: $9\nServicio: Tinte | Menor: $30\nServicio: Mechas | Adulto: $50';
  const byColumn = [0, 1, 2].map((x) => ROWS.map((row, y) => at(50 + x * 100, 150 + y * 14, row[x])));
  const box = (colour) => `${colour} rg 40 640 200 30 re f 0 g`;

  test.for([
    ['drawn column by column', byColumn, READ],
    ['on a page that lies on its side', ['0 1 -1 0 800 0 cm 1 0 0 1 0 -200 cm', byColumn], READ],
    ['with bold drawn twice', [at(50, 150, 'Corte 150'), at(50.3, 150, 'Corte 150')], 'Corte 150'],
    [
      'with each letter drawn twice',
      [...'150'].map((digit, n) => [0, 0.3].map((x) => at(50 + n * 5.56 + x, 150, digit))),
      '150',
    ],
    ['with doubled letters that are meant', [at(50, 150, 'Calle 1100')], 'Calle 1100'],
    [
      'with cents on a raised baseline',
      ['BT /F 20 Tf 50 650 Td ($19) Tj /F 10 Tf 7 Ts (99) Tj ET'],
      '$19.99',
    ],
    ['with a line through a price', [at(50, 150, '$60 $45'), '50 653 m 67 653 l S'], '$45'],
    ['with a line under a price', [at(50, 150, '$60'), '50 648.5 m 67 648.5 l S'], '$60'],
    ['with a price that is pasted over', [at(50, 150, '$60'), box('1 1 1'), at(50, 150, '$45')], '$45'],
    ['with white text on white', [at(50, 200, '$45'), '1 g', at(50, 150, '$60')], '$45'],
    ['with white text on a dark box', [box('0 0 .5'), '1 g', at(50, 150, '$60')], '$60'],
    ['with white text on a picture', [PICTURE.toString('latin1'), '1 g', at(50, 150, '$60')], '$60'],
    [
      'with unpainted text, and text off the page',
      [at(50, 200, '$45'), at(-90, 200, '$1'), '3 Tr', at(50, 150, '$60')],
      '$45',
    ],
    [
      'that is a scan with recognised text',
      [PICTURE.toString('latin1'), '3 Tr', at(50, 150, '$60')],
      '$60',
      'pages_recognised',
    ],
    [
      'with a font that is not there',
      [at(50, 150, '$45'), 'BT /CJK 10 Tf 50 600 Td <88bf82ac> Tj ET'],
      '$45',
      'font_unreadable',
    ],
  ])('%s', async ([, commands, text, ...warnings]) => {
    expect(await readAs('pdf', pageOf(commands))).toEqual({ text, warnings });
  });

  test('whose only font cannot be read is refused for that, and not as a scan', async () => {
    const pdf = pdfOf([Buffer.from('BT /CJK 10 Tf 50 600 Td <88bf82ac> Tj ET')]);
    await expect(readAs('pdf', pdf)).rejects.toMatchObject({ problem: { code: 'pdf_font' } });
  });
});

describe('a Word document', () => {
  test('hides and strikes by style, raises by position, and reads a text box once', async () => {
    const styles = `<w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="B"><w:basedOn w:val="A"/></w:style>
      <w:style w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style>`;
    const box = `<w:txbxContent><w:p>${run('Oferta 5 €')}</w:p></w:txbxContent>`;
    const body = `<w:p><w:pPr><w:pStyle w:val="Ttulo1"/></w:pPr>${run('Tarifas')}</w:p>
      <w:p>${run('$8', '<w:rStyle w:val="B"/>')}${run('$60', '<w:dstrike/>')}${run('$1')}${run('9')}${run('99', '<w:position w:val="8"/>')}</w:p>
      <w:p><w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r></w:p>`;
    expect((await readAs('docx', await docxOf(body, styles))).text).toBe('# Tarifas\n\n$19.99\n\nOferta 5 €');
  });

  test('keeps columns in place where a row starts late or was deleted', async () => {
    const row = (look, ...texts) =>
      `<w:tr><w:trPr>${look}</w:trPr>${texts.map((text) => wordCell(text)).join('')}</w:tr>`;
    const rows = [
      row('', 'Código', 'Servicio', 'Precio'),
      row('<w:del/>', '1', 'Tinte', '9 €'),
      row('', '2', 'Corte', '7 €'),
      row('<w:gridBefore w:val="1"/>', 'Barba', '5 €'),
    ];
    expect(await readAs('docx', await docxOf(`<w:tbl>${rows.join('')}</w:tbl>`))).toEqual({
      text: 'Código: 2 | Servicio: Corte | Precio: 7 €\nServicio: Barba | Precio: 5 €',
      warnings: ['changes_tracked'],
    });
  });
});
