import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phoneKey, readPhone, whatsappIds } from '../../src/engine/phone.js';

test.each([
  ['+52 55 1234 5678', null, '+525512345678'],
  ['521 55 1234 5678', null, '+525512345678'],
  ['\u202a+52 1 55 1234\u20115678\u202c', null, '+525512345678'],
  ['5215512345678.0', 'MX', '+525512345678'],
  ['5512345678.0', 'MX', '+525512345678'],
  ['044 (55) 1234-5678', 'MX', '+525512345678'],
  ['0034 612 34 56 78', 'MX', '+34612345678'],
  ['34612345678', 'MX', '+34612345678'],
  ['612.34.56.78', 'ES', '+34612345678'],
  ['＋３４ ６１２３４５６７８', null, '+34612345678'],
  ['011 15-5555-1234', 'AR', '+5491155551234'],
  ['11 5555-1234', 'AR', '+541155551234'],
  ['(11) 98765-4321', 'BR', '+5511987654321'],
  ['+55 11 8765-4321', null, '+551187654321'],
  ['(415) 555-0132', 'US', '+14155550132'],
  ['55 1234 5678', null, null],
  ['6591234567', null, null],
  ['1234', 'MX', null],
  ['5.21551E+12', 'MX', null],
  ['55 1234 5678 / 55 8765 4321', 'MX', null],
  ['call me', 'MX', null],
])('%s in %s is %s', (text, country, phone) => {
  expect(readPhone(text, country)).toBe(phone);
});

test.each([
  ['+52 55 1234 5678', '5215512345678'],
  ['+54 11 5555-1234', '5491155551234'],
  ['+55 11 98765-4321', '551187654321'],
])('%s and the WhatsApp id %s are one number', (phone, id) => {
  expect(phoneKey(phone)).toBe(phoneKey(id));
  expect(whatsappIds(phone)).toContain(id);
});

test("a Brazilian mobile is not taken for somebody's landline", () => {
  expect(phoneKey('+55 11 93456-7890')).not.toBe(phoneKey('+55 11 3456-7890'));
});

test("a number's WhatsApp ids include its own digits, and all have its key", () => {
  const start = fc.constantFrom('52', '521', '54', '549', '55', '55119', '34', '1');
  fc.assert(
    fc.property(start, fc.stringMatching(/^\d{8,11}$/), (code, rest) => {
      const ids = whatsappIds(code + rest);
      expect(ids).toContain(code + rest);
      expect(new Set(ids.map(phoneKey))).toEqual(new Set([phoneKey(code + rest)]));
    }),
    { seed: 14, numRuns: 1000 },
  );
});
