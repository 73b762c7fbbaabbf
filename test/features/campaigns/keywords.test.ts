import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keywordIn } from '../../../src/features/campaigns/keywords.js';
import { replyFor } from '../../../src/features/campaigns/wording.js';

/** Model-written and model-labelled. */
const PHRASES = readFileSync(new URL('./phrases.tsv', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'));
const stops = (text) => ['word', 'sentence'].includes(keywordIn(text));

test('opt-outs are told from messages that look like them', () => {
  expect(PHRASES.filter(([label, text]) => stops(text) !== (label === 'stop'))).toEqual([]);
});

test.each([
  ['que no quiero recibir mas mensajes', 'sentence'],
  ['que me den de baja', 'sentence'],
  ['qué baja?', null],
  ['che no me manden mas promos ni nada', 'sentence'],
  ['ya les dije que no me escriban más', 'sentence'],
  ['hey i told you to stop texting me', 'sentence'],
  ['no me manden mas promos, el turno dejalo', 'part'],
  ['yep. also quit sending me the promo texts', 'part'],
  ['what other appointment?? i said stop the promos', 'part'],
  ['cancel my booking and stop sending me offers', 'part'],
  ['no quiero ofertas, quiero el precio normal', null],
  ['no me manden la promo, manden una sola', null],
  ['tengo turno el jueves, me doy de baja', null],
  ['si no quiero recibir mensajes, qué hago?', null],
  ['I got your messages, do not stop', null],
])('"%s" is read as %s', (text, keyword) => {
  expect(keywordIn(text)).toBe(keyword);
});

test('case, accents, punctuation and courtesy change nothing, and any other word makes it no opt-out', () => {
  const optOut = fc.constantFrom(...PHRASES.filter(([label]) => label === 'stop').map(([, text]) => text));
  const around = fc.constantFrom('', ' ', '¡', '!!', '...', '🙏', '\n', ' por favor ', ' Gracias. ', ' pls ');
  const other = fc.constantFrom('el turno', 'del jueves', 'my booking', 'pedido 12', 'at 5');
  fc.assert(
    fc.property(around, optOut, around, other, (before, text, after, more) => {
      expect(stops(before + text.toUpperCase().normalize('NFD') + after)).toBe(true);
      expect(keywordIn(`${text} ${more}`)).toBe(null);
    }),
    { seed: 19, numRuns: 500 },
  );
});

test.each([
  ['Hola {{name}}, ven', 'Ana Paz', 'Hola Ana Paz, ven'],
  ['Hola {{ first_name }}!', '🌸 Ana Paz', 'Hola Ana!'],
  ['Hola {{$contact.name}}, ven', null, 'Hola, ven'],
  ['¡Hola, {{nombre}}!', '+54 11 5555', '¡Hola!'],
  ['{{name}}, ven', '.', 'ven'],
  ['Hola {{name|vecina}}', null, 'Hola vecina'],
  ['Hola {{name}}', '*[a](b)*\n{{name}} $&', 'Hola \\*\\[a\\](b)\\* {{name}} $&'],
])('%s for %j reads %j', (text, name, expected) => {
  expect(replyFor({ text, buttons: [] }, name).text).toBe(expected);
});
