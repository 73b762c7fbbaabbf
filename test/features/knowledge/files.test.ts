import { constants, deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { partsOf, zipOf } from '../../core/imports/setup.js';
import { sharedWorld } from '../../support/gateway.js';
import { add, search, status, upload } from './calls.js';
import { at, PICTURE, pageOf, pdfOf, typeset } from './pdf.js';
import { docxOf } from './read.js';

const world = sharedWorld({ model: false });
const LEAFLET = typeset([
  ['Taller Sol', 20],
  ['Frenos', 14, 30],
  ['Cambiamos las pastillas y revisamos el lí-', 10, 20],
  ['quido en una hora, con cita previa'],
  ['# 2 o sin ella.'],
  ['Los discos van aparte.', 10, 24],
  ['Neumáticos', 14, 30],
  ['El equilibrado es gratis.', 10, 20],
]);

describe('an upload', () => {
  test('of Markdown is read without its marks, and a table keeps its column names', async () => {
    const admin = await world.root.newTenant();
    const markdown = `Tarifas\n===\n\n## Con **cita**\n\n| Servicio | Precio |\n|---|---|\n| Limpieza | 40 € |\n| Empaste | 60 € |\n\n- Ver [la guía](https://example.test/g) & más\n\n\`\`\`\n# sin título\n\`\`\``;
    const { status, body } = await upload(admin, markdown, 'text/markdown');
    expect([status, body]).toMatchObject([201, { title: 'Tarifas', format: 'markdown', passage_count: 1 }]);
    expect(await search(admin, 'empaste')).toMatchObject([
      {
        heading: 'Tarifas › Con cita',
        content:
          'Servicio: Limpieza | Precio: 40 €\nServicio: Empaste | Precio: 60 €\n\n- Ver la guía https://example.test/g & más\n\n# sin título',
      },
    ]);
    expect((await admin.graphql(`{ document(document: "${body.id}") { content } }`)).document.content).toBe(
      markdown,
    );
  });

  test('of HTML keeps what a visitor reads', async () => {
    const content = `<!doctype html><html><head><title>Cl&iacute;nica\n Sol</title><style>p{}</style></head><body>
      <nav><a href="/">Inicio</a></nav><h2>Horario<br>de verano</h2><script>track()</script>
      <table><tr><td>Lunes</td><td>9&ndash;14</td></tr><tr><td>Martes</td><td>cerrado</td></tr></table>
      <dl><dt>Urgencias</dt><dd>Siempre</dd></dl><footer>Calle <a href="https://example.test">Mayor</a> 3</footer>`;
    expect(await add(await world.root.newTenant(), { content, format: 'HTML' })).toMatchObject({
      title: 'Clínica Sol',
      content: '## Horario de verano\n\nLunes | 9–14\nMartes | cerrado\n\nUrgencias\nSiempre\nCalle Mayor 3',
    });
  });

  test('of a PDF finds its headings and paragraphs, and warns of pages with no text', async () => {
    const admin = await world.root.newTenant();
    const { body } = await upload(admin, pdfOf([LEAFLET, PICTURE], { title: 'Folleto' }), 'application/pdf');
    expect(body).toMatchObject({
      title: 'Folleto',
      passage_count: 2,
      warning: expect.stringMatching(/scanned: 2\.$/),
    });
    expect(await search(admin, 'liquido')).toMatchObject([
      {
        heading: 'Taller Sol › Frenos',
        content:
          'Cambiamos las pastillas y revisamos el líquido en una hora, con cita previa\n # 2 o sin ella.\n\nLos discos van aparte.',
      },
    ]);
  });

  test.for([
    ['text/plain', Buffer.from('\ufeffAño: 5 €')],
    ['text/plain; charset="Windows-1252"', Buffer.from('A\xf1o: 5 \x80', 'latin1')],
    ['text/plain; charset=utf-16', Buffer.from('\ufeffAño: 5 €', 'utf16le')],
    ['text/html', Buffer.from('<meta charset=iso-8859-15><p>A\xf1o: 5 \xa4', 'latin1')],
  ])('is decoded as it declares: %s', async ([type, bytes]) => {
    const admin = await world.root.newTenant();
    await upload(admin, bytes, type, { title: 'Cuota' });
    expect(await search(admin, 'cuota')).toMatchObject([{ content: 'Año: 5 €' }]);
  });

  test.for([
    ['a stray byte', Buffer.from('<p>Cuota: 5 \xff euros', 'latin1')],
    ['a stale charset', Buffer.from('<meta charset=iso-8859-1><p>Cuota del año: 5 euros')],
  ])('of a page with %s is read, with a warning', async ([, bytes]) => {
    const { status, body } = await upload(await world.root.newTenant(), bytes, 'text/html', { title: 'T' });
    expect([status, body]).toMatchObject([
      201,
      { passage_count: 1, warning: expect.stringContaining('garbled') },
    ]);
  });

  test('replaces a document, with a format that overrules the Content-Type', async () => {
    const admin = await world.root.newTenant();
    const { id } = await add(admin, { title: 'Guía', content: 'Vieja' });
    const { status, body } = await upload(
      admin,
      pdfOf([LEAFLET]),
      'application/octet-stream',
      { format: 'pdf' },
      `/${id}`,
    );
    expect([status, body]).toMatchObject([200, { id, title: 'Guía', format: 'pdf', warning: null }]);
    expect(await search(admin, 'vieja equilibrado')).toMatchObject([
      { content: 'El equilibrado es gratis.' },
    ]);
  });

  test('waits its turn among many, and gets its own result', async () => {
    const admin = await world.root.newTenant();
    const titles = ['A', 'B', 'C', 'D', 'E', 'F'];
    const answers = await Promise.all(
      titles.map((title) => upload(admin, `# ${title}\ntexto`, 'text/markdown')),
    );
    expect(answers.map(({ body }) => body.title)).toEqual(titles);
  });
});

/** Two megabytes that unpack into two gigabytes. */
function swollenPdf() {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  return pdfOf([Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(128).fill(block), deflateRawSync('')])], {
    packed: true,
  });
}

test.for([
  ['a scanned PDF', () => pdfOf([PICTURE]), 'application/pdf', 400, 'OCR'],
  ['an encrypted PDF', () => pdfOf([LEAFLET], { locked: true }), 'application/pdf', 400, 'encrypted'],
  ['half a PDF', () => pdfOf([LEAFLET]).subarray(0, 200), 'application/pdf', 400, 'damaged'],
  ['a PDF of too many pages', () => pdfOf(Array(2001).fill(PICTURE)), 'application/pdf', 413, '2000 pages'],
  ['a PDF that swells', swollenPdf, 'application/pdf', 413, 'to read'],
  ['a PDF sent as text', () => pdfOf([LEAFLET]), 'text/plain', 400, 'is a PDF'],
  ['endlessly nested HTML', () => `${'<b>'.repeat(30_000)}x`, 'text/html', 413, 'nested'],
  ['HTML of too many elements', () => '<br>'.repeat(400_001), 'text/html', 413, '400000 elements'],
  [
    'a table with a huge span',
    () => '<table><tr><td colspan=999999999>a<td>b',
    'text/html',
    413,
    '1000 columns',
  ],
  [
    'a table of too many cells',
    () => `<table><tr>${'<td rowspan=0>a'.repeat(999)}${'<tr><td>b'.repeat(1100)}`,
    'text/html',
    413,
    '1000000 cells',
  ],
  [
    'a merged cell that swells',
    () => `<table><tr><td rowspan=0>${'a '.repeat(50_000)}${'<td>1<tr>'.repeat(9000)}`,
    'text/html',
    413,
    '2000000 characters',
  ],
  [
    'a crowded page',
    () => pageOf(Array(5001).fill(at(50, 50, 'abcdefghij'))),
    'application/pdf',
    413,
    '50000 letters',
  ],
  ['a Word file that swells', () => docxOf(' '.repeat(151 * 2 ** 20)), 'application/zip', 413, '150 MiB'],
  [
    'a Word file of too many elements',
    () => docxOf('<a/>'.repeat(1e7)),
    'application/zip',
    413,
    'too many cells, paragraphs',
  ],
  [
    'a workbook of too many cells',
    () => zipOf({ ...partsOf([`<row>${'<c><v>1</v></c>'.repeat(500_001)}</row>`]), 'xl/workbook': '' }),
    'application/zip',
    413,
    '500000 cells',
  ],
  [
    'an endlessly nested Word file',
    () => docxOf('<w:tbl><w:tr><w:tc>'.repeat(9000)),
    'application/zip',
    413,
    'nested',
  ],
  [
    'an old Word file',
    () => Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    'application/msword',
    400,
    'Save it as .xlsx or .docx',
  ],
  ['an undeclared charset', () => Buffer.from('Añó', 'latin1'), 'text/plain', 400, 'charset=windows-1252'],
  ['an unknown charset', () => 'x', 'text/plain; charset=klingon', 400, 'klingon'],
  ['UTF-16 with no mark', () => Buffer.from('Hola', 'utf16le'), 'text/plain', 400, 'Save it as UTF-8'],
  ['an unknown type', () => 'PK', 'application/msword', 400, 'application/msword'],
  ['a form', () => '--b--', 'multipart/form-data; boundary=b', 400, 'file itself'],
  ['an empty file', () => '', 'text/plain', 400, 'empty'],
  ['too much text', () => 'a '.repeat(1_000_001), 'text/plain', 413, '2000000 characters'],
  ['too many passages', () => '# a\n'.repeat(20_001), 'text/plain', 413, '20000 passages'],
])('%s is refused with its cause, and the next file is read', async ([, bytes, type, code, cause]) => {
  const admin = await world.root.newTenant();
  const refused = await upload(admin, await bytes(), type, { title: 'T' });
  expect([refused.status, refused.body.error?.message]).toEqual([code, expect.stringContaining(cause)]);
  expect((await upload(admin, '# Bien\nhola', 'text/markdown')).status).toBe(201);
  expect(await status(admin)).toMatchObject({ passages: 1 });
});
