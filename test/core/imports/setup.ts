import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { business, field } from '../../features/records/setup.js';

export const workbook = (name) => readFileSync(new URL(`workbooks/${name}.xlsx`, import.meta.url));

export const PRODUCT = [
  field('sku', 'TEXT', { label: 'Código', unique: true }),
  field('family', 'TEXT', { label: 'Familia' }),
  field('name', 'TEXT', { label: 'Artículo' }),
  field('price', 'NUMBER', { label: 'Precio' }),
  field('vat', 'NUMBER', { label: 'IVA' }),
  field('gross', 'NUMBER', { label: 'Con IVA' }),
  field('since', 'DATE', { label: 'Alta' }),
  field('checked', 'DATETIME', { label: 'Revisado' }),
  field('active', 'BOOLEAN', { label: 'Activo' }),
];

/** A Spanish tenant with an entity `products`. `post` and `get` take a path under the tenant's. */
export async function spanishShop(world, fields = PRODUCT) {
  const shop = await business(world);
  const { admin } = shop;
  await admin.graphql('mutation { updateTenant(input: { country: "ES" }) { id } }');
  await shop.define('products', fields);
  const base = `/api/tenants/${admin.tenant}`;
  return {
    ...shop,
    post: (path, file) =>
      admin.request('POST', base + path, file, { 'content-type': 'application/octet-stream' }),
    async get(path) {
      const headers = { authorization: `Bearer ${admin.token}` };
      const response = await fetch(world.gateway.url + base + path, { headers });
      return { type: response.headers.get('content-type'), bytes: Buffer.from(await response.arrayBuffer()) };
    },
  };
}

/** An archive of these parts, each a text or a buffer. */
export function zipOf(parts): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [path, content] of Object.entries(parts)) zip.addBuffer(Buffer.from(content), path);
  zip.end();
  return buffer(zip.outputStream);
}

const link = (id, type, target) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;

/** The parts of a workbook whose sheets have these rows of XML. */
export function partsOf(sheets, { strings = '', styles = '', book = '', after = '' } = {}) {
  const links = sheets.map((_, index) => link(`s${index}`, 'worksheet', `/xl/${index}.xml`));
  const tabs = sheets.map((_, index) => `<sheet name="S${index}" r:id="s${index}"/>`);
  return {
    '_rels/.rels': `<Relationships>${link('a', 'officeDocument', 'xl/book.xml')}</Relationships>`,
    'xl/_rels/book.xml.rels': `<Relationships>${links.join('')}${link('b', 'sharedStrings', 'strings.xml')}${link('c', 'styles', 'styles.xml')}</Relationships>`,
    'xl/book.xml': `<workbook>${book}<sheets>${tabs.join('')}</sheets></workbook>`,
    'xl/strings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
    ...Object.fromEntries(
      sheets.map((rows, index) => [
        `xl/${index}.xml`,
        `<worksheet><sheetData>${rows}</sheetData>${after}</worksheet>`,
      ]),
    ),
  };
}

export const textCell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
export const textRow = (...texts) => `<row>${texts.map(textCell).join('')}</row>`;
