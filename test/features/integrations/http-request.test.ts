import fc from 'fast-check';
import { expect, test } from 'vitest';
import { definitionOf } from '../../../src/features/integrations/http/input.js';
import { pickFrom, readReply } from '../../../src/features/integrations/http/reply.js';
import { fillRequest, parseTemplate } from '../../../src/features/integrations/http/request.js';

const SIGNS = [
  '.',
  '..',
  '/',
  '\\',
  '?',
  '#',
  '&',
  '=',
  '@',
  ':',
  ';',
  '%',
  '%2e',
  '2e',
  '"',
  '{{b}}',
  '$&',
  '+',
  ' ',
  '\n',
  '\t',
  '//other.example',
  'ñ',
  '😀',
];
const awkward = fc.oneof(
  fc.array(fc.constantFrom(...SIGNS, 'a'), { minLength: 1, maxLength: 6 }).map((parts) => parts.join('')),
  fc.string({ unit: 'grapheme', minLength: 1 }),
);
const fill = (url, body, values) =>
  fillRequest(parseTemplate({ url, body }), new Map(Object.entries(values)));

test('an argument stays in its path segment, query value, JSON string or form field', () => {
  const url = 'https://shop.example/v1/{{a}}/%2{{b}}/end?x={{a}}&fixed=1&y=id:{{b}}';
  let sent = 0;
  fc.assert(
    fc.property(awkward, awkward, (a, b) => {
      const climbs = [a, `%2${b}`].some((value) =>
        value.split(/[/\\]/).some((part) => /^(\.|%2e){1,2}(;|$)/i.test(part)),
      );
      let request;
      try {
        request = fill(url, '{"a": {{a}}, "deep": [{"b": "<{{b}}>"}]}', { a, b });
      } catch (error) {
        expect([climbs, error.issues[0].code]).toEqual([true, 'leaves_path']);
        return;
      }
      sent += 1;
      const { origin, pathname, searchParams, hash } = new URL(request.url);
      expect([origin, hash]).toEqual(['https://shop.example', '']);
      expect(pathname.split('/').map(decodeURIComponent)).toEqual(['', 'v1', a, `%2${b}`, 'end']);
      expect(a.split(/[/\\]/)).not.toContain('..');
      expect([...searchParams]).toEqual([
        ['x', a],
        ['fixed', '1'],
        ['y', `id:${b}`],
      ]);
      expect(JSON.parse(request.body)).toEqual({ a, deep: [{ b: `<${b}>` }] });
      const form = fill('https://shop.example', 'a={{a}}\nnote=10% año {{b}}', { a, b }).body;
      expect([...new URLSearchParams(form)]).toEqual([
        ['a', a],
        ['note', `10% año ${b}`],
      ]);
    }),
    { seed: 19, numRuns: 2000 },
  );
  expect(sent).toBeGreaterThan(1500);
});

test('a lone placeholder keeps its type, and with no value its field is left out', () => {
  expect(fill('https://shop.example/?a={{a}}&b={{b}}', '{"a":"{{a}}","b":{{b}}}', { a: 2 })).toMatchObject({
    url: 'https://shop.example/?a=2',
    body: '{"a":2}',
  });
});

test.each([
  [{ url: 'https://{{a}}.example/' }, 'parameter_in_host'],
  [{ url: 'https://shop.example{{a}}' }, 'parameter_in_host'],
  [{ url: 'https://shop.example:{{a}}/' }, 'parameter_in_host'],
  [{ url: '{{a}}/orders' }, 'parameter_in_host'],
  [{ url: 'https:///{{a}}' }, 'bad_url'],
  [{ url: 'shop.example/orders' }, 'bad_url'],
  [{ url: 'https://shop.example/a\\{{a}}' }, 'url_sign'],
  [{ url: 'https://shop.example/?{{a}}=1' }, 'parameter_in_name'],
  [{ url: 'https://shop.example/{{order id}}' }, 'unknown_parameter'],
  [{ url: 'https://shop.example/{{$contact.notes}}' }, 'unknown_parameter'],
  [{ parameters: [{ name: 'a', required: true }] }, 'parameter_unused'],
  [{ url: 'https://shop.example/{{a}}', parameters: [{ name: 'a', required: false }] }, 'optional_in_path'],
  [{ body: '{"{{a}}": 1}' }, 'parameter_in_name'],
  [{ body: '<order id="{{a}}"/>' }, 'bad_body'],
  [{ body: '{"account": 12345678901234567890}' }, 'long_number'],
  [{ body: 'a=1', method: 'GET' }, 'body_of_get'],
])('%j is refused as %s', (given, code) => {
  expect(() => definitionOf({ method: 'POST', url: 'https://shop.example/', ...given })).toThrow(
    expect.objectContaining({ issues: [expect.objectContaining({ code })] }),
  );
});

test.each([
  [['order.status'], 'sent'],
  [['$.order.status', 'order.eta', 'order.none'], { status: 'sent', eta: null }],
  [['order.items[*].name'], [{ name: 'a' }, { name: 'b' }]],
  [['order.items[1].name', 'ok'], { ok: true, order: { items: [{ name: 'b' }] } }],
  [['others[].id'], []],
  [['others[0]'], undefined],
  [['order.constructor'], undefined],
])('the pick %j gives %j', (paths, result) => {
  const reply = {
    ok: true,
    others: [],
    order: { status: 'sent', eta: null, items: [{ name: 'a', cost: 1 }, { name: 'b' }] },
  };
  expect(pickFrom(reply, paths)).toEqual(result);
});

test('a long tracking number keeps its digits', () => {
  const reply =
    '{"code": 9400111899223197428490, "text": "9400111899223197428490", "n": 0.12345678901234567}';
  expect(readReply(Buffer.from(reply))).toEqual({
    code: '9400111899223197428490',
    text: '9400111899223197428490',
    n: expect.any(Number),
  });
});
