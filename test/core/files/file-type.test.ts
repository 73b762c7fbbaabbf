import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanName, typeOf, UNKNOWN_TYPE, withEnding } from '../../../src/core/files/file-type.js';

test.each([
  ['\xff\xd8\xff\xe0', 'scan.pdf', 'application/pdf', 'image/jpeg'],
  ['\xef\xbb\xbf\r\n%PDF-1.7', 'scan', '', 'application/pdf'],
  ['\0\0\0\x18ftypheic', 'IMG_1.HEIC', '', 'image/heic'],
  ['OggS', 'voice', 'audio/ogg; codecs=opus', 'audio/ogg'],
  ['\x1aE\xdf\xa3', 'note.webm', 'audio/webm', 'audio/webm'],
  ['a;b', 'Prices.CSV', 'application/vnd.ms-excel', 'text/csv'],
  ['<html>', 'logo.png', 'image/png', UNKNOWN_TYPE],
  ['<svg/>', 'logo.svg', 'image/svg+xml', UNKNOWN_TYPE],
  ['x', 'a.constructor', 'audio/x+xml', UNKNOWN_TYPE],
])('%j called %s and sent as %s is %s', (start, name, stated, type) => {
  expect(typeOf(Buffer.from(start, 'latin1'), name, stated)).toBe(type);
});

test('a name is stored without folders or invisible marks, and keeps its ending', () => {
  expect(cleanName('C:\\fakepath\\recibo\u202efdp.exe')).toBe('recibofdp.exe');
  expect(withEnding('voice', 'audio/ogg')).toBe('voice.ogg');
  const keepsEnding = fc.property(fc.string({ unit: 'binary', maxLength: 400, size: 'max' }), (given) => {
    const name = cleanName(`${given}.pdf`);
    expect(name).toMatch(/^[^\p{Cc}/\\]*\.pdf$/u);
    expect(name.length <= 200 && name.isWellFormed()).toBe(true);
  });
  fc.assert(keepsEnding, { seed: 1 });
});
