import { describe, expect, test } from 'vitest';
import { losses } from './answers.js';
import { type Schema, schemaBreaks } from './json-schema.js';
import { buildOf } from './releases.js';

const text = { type: 'string' };
const object = (properties: Schema, more: Schema = {}) => ({ type: 'object', properties, ...more });
const list = (items: Schema) => ({ type: 'array', items });
const node = (type: string, more: Schema = {}) => object({ type: { ...text, const: type }, ...more });
const tree = (leaf: Schema) => ({
  $ref: '#/$defs/tree',
  $defs: { tree: object({ leaf, more: list({ $ref: '#/$defs/tree' }) }) },
});

describe('a change of a JSON Schema', () => {
  test.for<[string, 'nothing' | 'input' | 'output' | 'input and output', Schema, Schema]>([
    ['a new optional key', 'nothing', object({}, { additionalProperties: false }), object({ a: text })],
    ['a new value', 'nothing', { ...text, enum: ['a'] }, { ...text, enum: ['b', 'a'] }],
    ['a new kind of node', 'nothing', node('a'), { oneOf: [node('b'), node('a')] }],
    ['a higher limit', 'nothing', { ...text, maxLength: 5 }, { ...text, maxLength: 6 }],
    ['another spelling', 'nothing', { type: ['string', 'null'] }, { anyOf: [{ type: 'null' }, text] }],
    ['a part moved to $defs', 'nothing', list(text), { ...list({ $ref: '#/$defs/a' }), $defs: { a: text } }],
    ['none, in a schema that holds itself', 'nothing', tree(text), tree(text)],
    ['a new required key', 'input', object({}), object({ a: text }, { required: ['a'] })],
    ['a lower limit', 'input', { ...text, maxLength: 5 }, { ...text, maxLength: 4 }],
    ['a new minimum', 'input', { type: 'number' }, { type: 'number', minimum: 0 }],
    ['a new pattern', 'input', text, { ...text, pattern: '^a' }],
    ['another default', 'input', { ...text, default: 'a' }, { ...text, default: 'b' }],
    ['free text made a choice', 'input', text, { ...text, enum: ['a'] }],
    ['whole numbers only', 'input', { type: 'number' }, { type: 'integer' }],
    ['no more null', 'input', { type: ['string', 'null'] }, text],
    ['no more unknown keys', 'input', object({}), object({}, { additionalProperties: false })],
    ['a key made optional', 'output', object({ a: text }, { required: ['a'] }), object({ a: text })],
    ['null as well', 'output', text, { type: ['string', 'null'] }],
    ['a key less', 'input and output', object({ a: text }), object({})],
    ['a value less', 'input and output', { ...text, enum: ['a', 'b'] }, { ...text, enum: ['a'] }],
    ['another type of item', 'input and output', list(text), list({ type: 'number' })],
    ['another type, in a schema that holds itself', 'input and output', tree(text), tree({ type: 'number' })],
    [
      'a key less in one kind of node',
      'input and output',
      { oneOf: [node('a', { b: text }), node('c', { b: text })] },
      { oneOf: [node('a'), node('c', { b: text })] },
    ],
  ])('%s breaks %s', ([, broken, was, is]) => {
    const directions = (['input', 'output'] as const).filter(
      (way) => schemaBreaks(way, [was, is], '').length > 0,
    );
    expect(directions.join(' and ') || 'nothing').toBe(broken);
  });
});

test('an answer may gain keys, and may not lose or change a value, an item or the order', () => {
  const before = { name: 'Ana', note: null, tags: ['a', 'b'], pet: { kilos: 4 } };
  expect(losses(before, { ...before, added: 1, pet: { kilos: 4, added: 1 } })).toEqual([]);
  expect(losses(before, { name: 'Eva', tags: ['a'], pet: { kilos: '4' } })).toEqual([
    'name: was "Ana", is "Eva"',
    'note: was null, is undefined',
    'tags: had 2 items, has 1',
    'pet.kilos: was 4, is "4"',
  ]);
  expect(losses(before, { ...before, tags: ['b', 'a'], pet: null })).toHaveLength(3);
});

test('a release that is not in the history is an error that says how to get it', async () => {
  await expect(buildOf('0000000')).rejects.toThrow('git fetch --unshallow');
});
