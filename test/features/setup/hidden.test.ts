import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bodyWithoutTokens, filledIn, plainOrSite, withoutTokens } from '../../../src/core/setup/hidden.js';

test.for([
  ['https://api.shop.example/v1/orders/{{id}}?lang=es', null],
  ['https://api.shop.example/orders?key={{key}}&phone={{$contact.phone}}', null],
  ['https://shop.example/preguntas-frecuentes-2027.html#envios', null],
  ['https://shop.example/Precios2027.pdf', null],
  ['https://ana:pass@shop.example/a', 'https://fill-me-in@shop.example/a'],
  ['https://shop.example/a?apiKey=abc&q={{q}}', 'https://shop.example/a?apiKey=fill-me-in&q={{q}}'],
  ['https://chat.example/bot1234:AAHk29x_qLm83Zp0c/send', 'https://chat.example/fill-me-in/send'],
  ['https://a.example/x/0b1c2d3e-aaaa-4bbb-8ccc-abcdefabcdef', 'https://a.example/x/fill-me-in'],
])('the address %s', ([url, shown]) => expect(withoutTokens(url)).toBe(shown ?? url));

test.for([
  ['https://crm.example/api/v1/webhooks/turno', null],
  ['https://crm.example/', null],
  ['https://push.example/mytopic', 'https://push.example/fill-me-in'],
  ['https://crm.example/hook?t=x', 'https://crm.example/fill-me-in'],
  ['https://ana:pass@crm.example/hook', 'https://crm.example/fill-me-in'],
  ['https://eo1a2b3c4d5e.m.flows.example', 'https://fill-me-in.m.flows.example/fill-me-in'],
  [`https://crm.example/${'hooks'.repeat(300)}!`, 'https://crm.example/fill-me-in'],
])('the webhook %#', ([url, shown]) => {
  expect(plainOrSite(url)).toBe(shown ?? url);
  expect(plainOrSite(shown ?? url)).toBe(shown ?? url);
});

test.for([
  [
    '{"token": "abc", "n": {{n}}, "note": "a \\"b\\""}',
    '{"token": "fill-me-in", "n": {{n}}, "note": "a \\"b\\""}',
  ],
  ['{"keys": ["k7Hq29xLm83Zp"], "pin": 1}', '{"keys": ["fill-me-in"], "pin": 1}'],
  [
    '{"dsn": "mysql://ana:pass@db/shop", "at": "ftp://db:21/a@b"}',
    '{"dsn": "fill-me-in", "at": "ftp://db:21/a@b"}',
  ],
  ['q={{q}}&client_secret=abc\nlang=es', 'q={{q}}&client_secret=fill-me-in\nlang=es'],
])('the body %s', ([body, shown]) => expect(bodyWithoutTokens(body)).toBe(shown));

test('a token is hidden wherever it stands, and comes back into an edited address', () => {
  const token = fc.stringMatching(/^[a-z]\d[a-z][A-Za-z0-9]{9,30}$/);
  const word = fc.constantFrom('orders', 'v2', '{{id}}', 'a-b');
  const parts = fc.array(fc.oneof(token, word), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(parts, parts, (path, query) => {
      const url = `https://a.example/${path.join('/')}?${query.map((value, at) => `p${at}=${value}`).join('&')}`;
      const shown = withoutTokens(url);
      expect([...path, ...query].filter((part) => part.length > 10 && shown.includes(part))).toEqual([]);
      expect(withoutTokens(shown)).toBe(shown);
      const old = { data: { url: shown }, secrets: { url } };
      expect(filledIn('url', `${shown}&more=1`, {}, old)).toBe(`${url}&more=1`);
    }),
    { seed: 19 },
  );
});
