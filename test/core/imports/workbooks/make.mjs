// Makes the workbooks beside it with LibreOffice: node test/core/imports/workbooks/make.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const SPACES = {
  office: 'office',
  table: 'table',
  text: 'text',
  style: 'style',
  number: 'datastyle',
  of: 'of',
};
const day = ['day', 'month', 'year']
  .map((part) => `<number:${part} number:style="long"/>`)
  .join('<number:text>/</number:text>');
const FORMATS = {
  zeros: ['number', '<number:number number:decimal-places="0" number:min-integer-digits="5"/>'],
  cents: [
    'number',
    '<number:number number:decimal-places="2" number:min-decimal-places="2" number:min-integer-digits="1"/>',
  ],
  euros: [
    'currency',
    `<number:number number:decimal-places="2" number:min-decimal-places="2" number:min-integer-digits="1" number:grouping="true"/>
     <number:text> </number:text><number:currency-symbol number:language="es" number:country="ES">€</number:currency-symbol>`,
  ],
  percent: [
    'percentage',
    '<number:number number:decimal-places="0" number:min-integer-digits="1"/><number:text>%</number:text>',
  ],
  day: ['date', day],
  moment: [
    'date',
    `${day}<number:text> </number:text><number:hours number:style="long"/><number:text>:</number:text><number:minutes number:style="long"/>`,
  ],
  truth: ['boolean', '<number:boolean/>'],
};

const cell = (attributes, inside = '') => `<table:table-cell ${attributes}>${inside}</table:table-cell>`;
const text = (words, more = '') => cell(`office:value-type="string" ${more}`, `<text:p>${words}</text:p>`);
const styled = (style) => (style ? `table:style-name="${style}"` : '');
const number = (value, style) => cell(`office:value-type="float" office:value="${value}" ${styled(style)}`);
const date = (iso, style = 'day') =>
  cell(`office:value-type="date" office:date-value="${iso}" ${styled(style)}`);
const truth = (value) =>
  cell(`office:value-type="boolean" office:boolean-value="${value}" ${styled('truth')}`);
const formula = (source, style) => cell(`table:formula="of:=${source}" ${styled(style)}`);
const span = (style, words) => `<text:span text:style-name="${style}">${words}</text:span>`;
const merged = (words, columns, rows) =>
  text(words, `table:number-columns-spanned="${columns}" table:number-rows-spanned="${rows}"`);
const [EMPTY, COVERED] = [cell(''), '<table:covered-table-cell/>'];
const across = (words, columns) => [merged(words, columns, 1), ...Array(columns - 1).fill(COVERED)];
const row = (cells, more = '') =>
  `<table:table-row ${more}>${cells.map((one) => (one.startsWith('<table:') ? one : text(one))).join('')}</table:table-row>`;
const columns = (count, more = '') =>
  `<table:table-column table:style-name="wide" table:number-columns-repeated="${count}" ${more}/>`;
const sheet = (name, rows, { shape = columns(10), more = '' } = {}) =>
  `<table:table table:name="${name}" ${more}>${shape}${rows.join('')}</table:table>`;
const HIDDEN = 'table:visibility="collapse"';

const WORKBOOKS = {
  prices: [
    sheet(
      'Tarifa',
      [
        row(across('Ferretería Sol: tarifa de 2027', 10)),
        row([EMPTY]),
        row([
          'Código',
          'Familia',
          'Artículo',
          'Coste',
          'Precio',
          'IVA',
          'Con IVA',
          'Alta',
          'Revisado',
          'Activo',
        ]),
        row(across('OBRA', 10)),
        row([
          number(8001, 'zeros'),
          merged('Suelos', 1, 2),
          `Baldosa, el m${span('raised', '2')}`,
          number(800),
          number(1234.5, 'euros'),
          number(0.21, 'percent'),
          formula('[.E5]*(1+[.F5])', 'euros'),
          date('2027-02-01'),
          date('2027-03-20T10:30:00', 'moment'),
          truth(true),
        ]),
        row([
          '00420',
          COVERED,
          `Rodapié ${span('struck', 'blanco ')}gris`,
          number(0.05),
          number(0.1, 'euros'),
          number(0.1, 'percent'),
          formula('[.E6]+0.2', 'euros'),
          date('2026-12-31'),
          date('2027-07-01T00:00:00', 'moment'),
          truth(false),
        ]),
        row(
          [
            number(7, 'zeros'),
            'Pintura',
            'Laca retirada',
            number(2),
            number(1.234),
            EMPTY,
            EMPTY,
            EMPTY,
            EMPTY,
            EMPTY,
          ],
          HIDDEN,
        ),
        row([
          number(8412345678905),
          'Pintura',
          formula('&quot;=Brocha &quot;&amp;3'),
          number(1),
          '12,50',
          EMPTY,
          EMPTY,
          '03/04/2027',
          EMPTY,
          'sí',
        ]),
      ],
      { shape: columns(3) + columns(1, HIDDEN) + columns(6) },
    ),
    sheet('Hoja2', [row([EMPTY])]),
    sheet('Listas', [row(['Suelos']), row(['Pintura'])], { more: styled('unseen') }),
  ],
  clinic: [
    sheet('Pacientes', [
      row(['Nombre', 'Apellidos', 'Móvil', 'Correo', 'CP']),
      row(['Ana', 'Pérez', number(612345678), 'ana@example.com', '08001']),
      row(['Luis', 'Gómez', number(698765432, 'cents'), EMPTY, number(28004)]),
      row(['Marta', EMPTY, EMPTY, EMPTY, EMPTY]),
    ]),
    sheet('Cuentas', [
      row(['Código', 'Precio']),
      row(['A', formula('1/0')]),
      row(['B', `19${span('raised', '99')}`]),
      row(['C', `${span('struck', '60')} 45`]),
      row(['D', date('2027-05-01')]),
      row(['Total', number(45)]),
    ]),
  ],
};

function flatFile(sheets) {
  const spaces = Object.entries(SPACES).map(
    ([prefix, name]) =>
      `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:${name === 'of' ? '1.2' : '1.0'}"`,
  );
  const formats = Object.entries(FORMATS).map(
    ([
      name,
      [kind, inside],
    ]) => `<number:${kind}-style style:name="${name}-format">${inside}</number:${kind}-style>
      <style:style style:name="${name}" style:family="table-cell" style:data-style-name="${name}-format"/>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${spaces.join(' ')} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:automatic-styles>${formats.join('')}
      <style:style style:name="wide" style:family="table-column"><style:table-column-properties style:column-width="3cm"/></style:style>
      <style:style style:name="unseen" style:family="table"><style:table-properties table:display="false"/></style:style>
      <style:style style:name="raised" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
      <style:style style:name="struck" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style>
    </office:automatic-styles>
    <office:body><office:spreadsheet>${sheets.join('')}</office:spreadsheet></office:body></office:document>`;
}

const scratch = mkdtempSync(join(tmpdir(), 'workbooks-'));
const sources = Object.entries(WORKBOOKS).map(([name, sheets]) => {
  const path = join(scratch, `${name}.fods`);
  writeFileSync(path, flatFile(sheets));
  return path;
});
const here = fileURLToPath(new URL('.', import.meta.url));
const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, 'profile'))}`;
execFileSync('soffice', [profile, '--headless', '--convert-to', 'xlsx', '--outdir', here, ...sources]);
rmSync(scratch, { recursive: true });
