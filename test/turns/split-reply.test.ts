import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitReply } from '../../src/turns/split-reply.js';

const upTo = (limit) => (text) => text.length <= limit;
const split = async (text, limit) =>
  (await splitReply({ text, buttons: [] }, upTo(limit))).map((part) => part.text);

test('a reply that fits is returned as it is', async () => {
  const reply = { text: ' hello ', buttons: ['Yes'] };
  expect((await splitReply(reply, upTo(7)))[0]).toBe(reply);
});

test('the buttons go with the last part', async () => {
  expect(await splitReply({ text: 'one two\n\n\n', buttons: ['Yes'] }, upTo(4))).toEqual([
    { text: 'one', buttons: [] },
    { text: 'two', buttons: ['Yes'] },
  ]);
});

test.each([
  ['blocks before lines', 'aaaa aaaa\n\nbb\ncc dd ee', 18, ['aaaa aaaa', 'bb\ncc dd ee']],
  ['lines before sentences', 'aaaa aaaa\nbb. cc dd ee', 18, ['aaaa aaaa', 'bb. cc dd ee']],
  ['sentences before words', 'Aaaa aaaa. Bb cc dd ee', 18, ['Aaaa aaaa.', 'Bb cc dd ee']],
  ['sentences with no spaces', '你好世界。再见世界', 7, ['你好世界。', '再见世界']],
  ['words', 'aaa bbb ccc', 9, ['aaa bbb', 'ccc']],
  ['graphemes', '👩‍👩‍👧👩‍👩‍👧', 12, ['👩‍👩‍👧', '👩‍👩‍👧']],
  ['code points, when one grapheme is too long', '👍🏽', 3, ['👍', '🏽']],
])('it cuts at %s', async (_name, text, limit, parts) => {
  expect(await split(text, limit)).toEqual(parts);
});

test.each([
  [
    'a fence',
    '```py\nif a:\n  b()\n  c()\n```\nok',
    22,
    ['```py\nif a:\n  b()\n```', '```py\n  c()\n```\nok'],
  ],
  ['a fence in a fence', '````\n```\naaaa\nbbbb\n````', 19, ['````\n```\naaaa\n````', '````\nbbbb\n````']],
  ['a fence in a list', '- ```\n  aaaa\n  bbbb\n  ```', 19, ['- ```\n  aaaa\n  ```', '```\n  bbbb\n```']],
  ['bold', '**aaa bbb ccc** d', 12, ['**aaa bbb**', '**ccc** d']],
  ['italics', '_aaa b_b ccc_', 10, ['_aaa b_b_', '_ccc_']],
  ['a link', '[aaa bbb](http://a)', 16, ['[aaa](http://a)', '[bbb](http://a)']],
  ['a table', 'a|b\n-|-\n1|2\n3|4', 12, ['a|b\n-|-\n1|2', 'a|b\n-|-\n3|4']],
])('%s is closed and reopened', async (_name, text, limit, parts) => {
  expect(await split(text, limit)).toEqual(parts);
});

test('a table header that nearly fills a message is not repeated', async () => {
  expect(await split(`${'h'.repeat(4080)}|b\n-|-\n${'1|2\n'.repeat(1000)}`, 4096)).toHaveLength(2);
});

test('products and snake_case are not taken for emphasis', async () => {
  expect(await split('2 * 3 a_b c_d * 4', 9)).toEqual(['2 * 3 a_b', 'c_d * 4']);
});

test('it ends when nothing fits, and keeps the reply in one piece', async () => {
  const reply = { text: 'word '.repeat(40_000).trim(), buttons: ['Yes'] };
  expect(await splitReply(reply, () => false)).toEqual([reply]);
});

test.each(['a', 'word ', '**a** ', '```\n', '\n \nb', '['])(
  'the work for 200,000 characters of %j is bounded',
  async (unit) => {
    let work = 0;
    const parts = await splitReply({ text: unit.repeat(200_000 / unit.length), buttons: [] }, (text) => {
      work += text.length;
      return text.length <= 500;
    });
    expect(parts.length).toBeLessThan(1200);
    expect(work).toBeLessThan(200_000 * 20);
  },
);

function checkSplit(pieces, essence) {
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 150, size: 'max' })
    .map((all) => `x ${all.join('')}`);
  return fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 2, max: 80 }), async (text, limit) => {
      const parts = await split(text, limit);
      for (const part of parts) {
        expect(part.length <= limit && part.trim() !== '' && part.isWellFormed(), part).toBe(true);
      }
      expect(essence(parts.join(''))).toBe(essence(text));
    }),
    { seed: 7, numRuns: 500 },
  );
}

const PLAIN = ['a', 'word', ' ', '   ', '\n', '\n\n', '\r\n', '. ', '。', '😀', '👩‍👩‍👧', 'e\u0301'];

test('plain text splits into parts that fit, and loses only spaces', async () => {
  await checkSplit(PLAIN, (text) => text.replace(/\s/g, ''));
});

test('Markdown splits into parts that fit, and only its markup is repeated', async () => {
  const markup = ['*', '**', '_', '`', '~~', '\n```\n', '\n  ~~~\n', '\n- ', '[', '](/)', '\n|\n|-\n', '\\'];
  await checkSplit([...PLAIN, ...markup], (text) => text.replace(/[\s*_`~[\]()/|-]/g, ''));
});

test('other work runs while a long reply is split', async () => {
  let ran = false;
  setImmediate(() => {
    ran = true;
  });
  const slowFits = (text) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    return text.length <= 500;
  };
  await splitReply({ text: 'word '.repeat(400), buttons: [] }, slowFits);
  expect(ran).toBe(true);
});
