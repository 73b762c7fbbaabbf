// Writes flat OpenDocument files, for LibreOffice to save as PDF, Word and Excel.
// In a text, ^this^ is raised, ~this~ struck, {this} hidden, *this* bold, and <this> a footnote.

const SPACES = {
  office: 'office',
  style: 'style',
  text: 'text',
  table: 'table',
  number: 'datastyle',
  fo: 'xsl-fo-compatible',
};
const NAMESPACES = Object.entries(SPACES)
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');
const FONTS = {
  '^': 'style:text-position="super 58%"',
  '~': 'style:text-line-through-style="solid"',
  '{': 'text:display="none"',
  '*': 'fo:font-weight="bold"',
};
const BORDERS = {
  grid: 'fo:border="0.5pt solid #000000"',
  lines: 'fo:border-bottom="0.5pt solid #999999"',
  none: '',
};

let styles = new Map();
let changes = [];
let count = 0;

function style(family, body, more = '') {
  const key = `style:family="${family}" ${more}>${body}`;
  if (!styles.has(key)) styles.set(key, `s${styles.size}`);
  return styles.get(key);
}

const font = (properties) => `<style:text-properties ${properties}/>`;

function inline(text) {
  return text
    .replaceAll('&', '&amp;')
    .replace(
      /<(.+?)>/g,
      '<text:note text:note-class="footnote"><text:note-citation/><text:note-body><text:p>$1</text:p></text:note-body></text:note>',
    )
    .replace(
      /([\^~{*])(.+?)[\^~}*]/g,
      (_, mark, inner) =>
        `<text:span text:style-name="${style('text', font(FONTS[mark]))}">${inner}</text:span>`,
    )
    .replaceAll('\t', '<text:tab/>')
    .replace(/\[(.+?)→(.+?)\]/g, (_, before, after) => {
      const id = `c${count++}`;
      const by =
        '<office:change-info><dc:creator>Admin</dc:creator><dc:date>2026-01-05T10:00:00</dc:date></office:change-info>';
      changes.push(
        `<text:changed-region text:id="${id}d"><text:deletion>${by}<text:p>${before}</text:p></text:deletion></text:changed-region>`,
        `<text:changed-region text:id="${id}i"><text:insertion>${by}</text:insertion></text:changed-region>`,
      );
      return `<text:change text:change-id="${id}d"/><text:change-start text:change-id="${id}i"/>${after}<text:change-end text:change-id="${id}i"/>`;
    });
}

/** `tab` is where a tab with leading dots ends, in cm. */
export function p(text, { align = 'start', size = 10, after = 0, tab, colour = '#000000' } = {}) {
  const stop = tab
    ? `<style:tab-stops><style:tab-stop style:position="${tab}cm" style:type="right" style:leader-style="dotted" style:leader-text="."/></style:tab-stops>`
    : '';
  const look = `<style:paragraph-properties fo:text-align="${align}" fo:margin-bottom="${after}cm">${stop}</style:paragraph-properties>`;
  return `<text:p text:style-name="${style('paragraph', look + font(`fo:font-size="${size}pt" fo:color="${colour}"`))}">${inline(text)}</text:p>`;
}

export const h = (text, level = 1) =>
  `<text:h text:style-name="Heading_20_${level}" text:outline-level="${level}">${inline(text)}</text:h>`;

export function columns(...parts) {
  const look =
    '<style:section-properties><style:columns fo:column-count="2" fo:column-gap="1cm"/></style:section-properties>';
  return `<text:section text:name="n${count++}" text:style-name="${style('section', look)}">${parts.flat().join('')}</text:section>`;
}

/** Rows of cells, where '<' is merged with the cell to its left and '^' with the one above. */
function merged(rows, write) {
  return rows.map((row, y) =>
    row
      .map((cell, x) => {
        if (cell === '<' || cell === '^') return '<table:covered-table-cell/>';
        let [across, down] = [1, 1];
        while (row[x + across] === '<') across++;
        while (rows[y + down]?.[x] === '^') down++;
        return write(
          cell,
          `table:number-columns-spanned="${across}" table:number-rows-spanned="${down}"`,
          x,
          y,
          across,
        );
      })
      .join(''),
  );
}

const column = (width, more = '') =>
  `<table:table-column ${more} table:style-name="${style('table-column', `<style:table-column-properties style:column-width="${width}cm"/>`)}"/>`;

/** Columns from `right` on are aligned right. The first `repeat` rows are repeated on each page, and the first `dark` are white on blue. */
export function table(
  widths,
  rows,
  { border = 'grid', right = 1, repeat = 0, dark = 0, padding = 0.1, upright = 'top' } = {},
) {
  const lines = merged(rows, (text, spans, x, y, across) => {
    const fill = y < dark ? 'fo:background-color="#1f3864"' : '';
    const look = `<style:table-cell-properties ${BORDERS[border]} ${fill} fo:padding="${padding}cm" style:vertical-align="${upright}"/>`;
    const align = x > 0 && across > 1 ? 'center' : x >= right ? 'end' : 'start';
    return `<table:table-cell table:style-name="${style('table-cell', look)}" ${spans}>${p(text, { align, colour: y < dark ? '#ffffff' : undefined })}</table:table-cell>`;
  }).map((cells) => `<table:table-row>${cells}</table:table-row>`);
  const head = repeat
    ? `<table:table-header-rows>${lines.splice(0, repeat).join('')}</table:table-header-rows>`
    : '';
  return `<table:table table:name="t${count++}">${widths.map((width) => column(width)).join('')}${head}${lines.join('')}</table:table>`;
}

/** A number is `[value, format]`. Hidden rows and columns are given by their places, from 0. */
export function sheet(
  name,
  widths,
  rows,
  { hiddenRows = [], hiddenColumns = [], hidden = false, border = 'none' } = {},
) {
  const collapse = (list, at) => (list.includes(at) ? 'table:visibility="collapse"' : '');
  const lines = merged(rows, (cell, spans, x, _y, across) => {
    const [value, format] = [cell].flat();
    const [, mark, inner = value] = /^([*~])([^*~]+)\1$/.exec(value) ?? [];
    const centred = x > 0 && across > 1 ? '<style:paragraph-properties fo:text-align="center"/>' : '';
    const look = `<style:table-cell-properties ${BORDERS[border]} fo:wrap-option="${x < 2 && across === 1 && value.length > 30 ? 'wrap' : 'no-wrap'}"/>${centred}${mark ? font(FONTS[mark]) : ''}`;
    const start = `<table:table-cell ${spans} table:style-name="${style('table-cell', look, format ? `style:data-style-name="${format}"` : '')}"`;
    if (String(value).startsWith('=')) return `${start} table:formula="of:${value}"/>`;
    if (format || typeof value === 'number')
      return `${start} office:value-type="float" office:value="${inner}"/>`;
    return value
      ? `${start} office:value-type="string"><text:p>${inline(inner)}</text:p></table:table-cell>`
      : `${start}/>`;
  }).map((cells, y) => `<table:table-row ${collapse(hiddenRows, y)}>${cells}</table:table-row>`);
  const look = style(
    'table',
    `<style:table-properties table:display="${!hidden}"/>`,
    'style:master-page-name="Standard"',
  );
  return `<table:table table:name="${name}" table:style-name="${look}">${widths.map((width, x) => column(width, collapse(hiddenColumns, x))).join('')}${lines.join('')}</table:table>`;
}

const digits = (decimals, least = 1) =>
  `<number:number number:decimal-places="${decimals}" number:min-decimal-places="${decimals}" number:min-integer-digits="${least}" number:grouping="${least === 1}"/>`;
const SPAIN = 'number:language="es" number:country="ES"';
const FORMATS = `
  <number:currency-style style:name="euros" ${SPAIN}>${digits(2)}<number:text> </number:text><number:currency-symbol ${SPAIN}>€</number:currency-symbol></number:currency-style>
  <number:currency-style style:name="dollars"><number:currency-symbol number:language="en" number:country="US">$</number:currency-symbol>${digits(2)}</number:currency-style>
  <number:percentage-style style:name="percent">${digits(0)}<number:text>%</number:text></number:percentage-style>
  <number:number-style style:name="code">${digits(0, 5)}</number:number-style>`;

/** A whole file, of the kind `text` or `spreadsheet`. Pages are low, so that short tables run over several. */
export function file(kind, parts, { footer = '', height = 14 } = {}) {
  const headings = [16, 13].map(
    (
      size,
      at,
    ) => `<style:style style:name="Heading_20_${at + 1}" style:display-name="Heading ${at + 1}" style:family="paragraph" style:default-outline-level="${at + 1}">
      <style:paragraph-properties fo:margin-top="0.3cm" fo:margin-bottom="0.2cm" fo:keep-with-next="always"/>${font(`fo:font-size="${size}pt" fo:font-weight="bold"`)}</style:style>`,
  );
  const foot =
    footer &&
    `<style:footer>${p(`${footer}\tPág. @`, { size: 8 }).replace('@', '<text:page-number/>')}</style:footer>`;
  const xml = `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES} xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2" xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${kind}">
<office:styles>${kind === 'text' ? headings.join('') : FORMATS}</office:styles>
<office:automatic-styles>${[...styles].map(([key, name]) => `<style:style style:name="${name}" ${key}</style:style>`).join('')}
<style:page-layout style:name="page"><style:page-layout-properties fo:page-width="21cm" fo:page-height="${height}cm" fo:margin="1cm"/>
<style:footer-style><style:header-footer-properties fo:margin-top="0.6cm"/></style:footer-style></style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page">${foot}</style:master-page></office:master-styles>
<office:body><office:${kind}>${changes.length > 0 ? `<text:tracked-changes>${changes.join('')}</text:tracked-changes>` : ''}${parts.flat().join('')}</office:${kind}></office:body></office:document>`;
  [styles, changes] = [new Map(), []];
  return xml;
}
