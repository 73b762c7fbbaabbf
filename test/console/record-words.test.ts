import { expect, test, vi } from 'vitest';
import { business, field } from '../features/records/setup.js';
import { sharedWorld } from '../support/gateway.js';

vi.stubGlobal('localStorage', { getItem: () => 'es', setItem() {} });
const { chooseLanguage } = await import('../../src/console/app/state/language.js');
const { problemText } = await import('../../src/console/app/words/index.js');

const world = sharedWorld({ model: false });

test.for([
  ['sku,price\na,1\nTotal,1', '“Rows to leave out at the end”', '«Filas a omitir al final»'],
  ['sku,price\na,1.234', '“Numbers”', '«Números»'],
  ['sku,since\na,01/02/2027', '“Dates”', '«Fechas»'],
  ['sku,since\na,20/02/27', '“Earliest year, for two-digit years”', '«Primer año, si tienen dos cifras»'],
  ['sku,seen\na,2027-03-20 10:00', '“Time zone”', '«Zona horaria»'],
  ['sku,colour\na,red', '“Columns”', '«Columnas»'],
  ['id,sku\n7,a', '“Columns”', '«No importar»'],
  [`sku,contact_id\na,${crypto.randomUUID()}`, '“Columns”', '«No importar»'],
  ['sku\nñ', '“Encoding”', '«Codificación»'],
  ['sku\na\nA', '“A” is already in another record (row 2)', '«A» ya está en otro registro (fila 2)'],
])('the fault of the file %j is worded with %s, and with no argument or id', async ([file, ...expected]) => {
  const shop = await business(world);
  await shop.define('parts', [
    field('sku', 'TEXT', { unique: true }),
    field('price', 'NUMBER'),
    field('since', 'DATE'),
    field('seen', 'DATETIME'),
  ]);
  const { issues, problem, message } = (await shop.upload('parts', Buffer.from(file, 'latin1'))).body.error;
  for (const [index, language] of (['en', 'es'] as const).entries()) {
    chooseLanguage(language);
    const text = problemText(issues[0] ?? { ...problem, message });
    expect(text).toContain(expected[index]);
    expect(text).not.toMatch(/[={]|\w{8}-\w{4}-/);
  }
});
