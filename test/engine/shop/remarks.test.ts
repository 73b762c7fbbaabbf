// Model-written and model-labelled conversations.
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { type Case, shops } from './setup.js';

const misses = shops(sharedWorld({ model: false }));

/** An order that waits for its yes. */
const ES = '2 gorras, envío a Salta 42, a nombre de Ana Gil';
const EN = '2 caps, send them to 42 Oak St, my name is Dan Wu';
const ORDERING = /×|Cuántas|How many/;

const keeps = (address: string): RegExp => RegExp(`2 × .*: ${address} \\|`);

test('an address of everyday words, or with a note, is kept whole', async () => {
  const wrong = await misses({
    es: [
      ...[
        'rivadavia al 4500',
        'la cuesta, 14, tenerife',
        'te la paso belgrano 450',
        'av juárez 100, si no estoy déjalo',
      ].map((address): Case => [['2 gorras', address, 'Ana Gil'], keeps(address)]),
      ...['calle 26 no 13-19', 'carrera 15 no 93-60 torre 2 apto 501'].map(
        (address): Case => [[ES, address], keeps(address)],
      ),
    ],
    en: [
      ...[
        '9 may close, leeds',
        '2 the mews',
        '3 the oaks',
        '10 first, brooklyn ny',
        '7 new row',
        '6 abbey gardens',
        '8 st johns',
        '12 oak st, i can come by the gate',
      ].map((address): Case => [['2 caps', address, 'Dan Wu'], keeps(address)]),
      [['2 caps', 'i am at 40 maple', 'Dan Wu'], keeps('40 maple')],
      [['2 caps, send them to 5 the green', 'Dan Wu'], keeps('5 the green')],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a name is taken after "my mother", and with an apostrophe', async () => {
  const wrong = await misses({
    es: [[['2 gorras', 'Salta 42', 'a nombre de mi mamá Rosa Díaz'], /A nombre de: Rosa Díaz/]],
    en: [[[EN, "my name is Pat O'Brien"], /Name: Pat O'Brien/]],
  });
  expect(wrong).toEqual([]);
});

test('a remark changes nothing of an order', async () => {
  const wrong = await misses({
    es: [
      [[ES, 'hacen envios a cordoba? es para el 15'], keeps('Salta 42')],
      [[ES, 'hacen envios? estoy a 10 cuadras'], keeps('Salta 42')],
      [['2 gorras', 'hacen envios? estoy a 10 cuadras'], /qué dirección/],
      [['2 gorras', 'hacen envios? es para el 15'], /2 × Gorra.*qué dirección/],
      [[ES, 'la gorra es para eva no ana'], /./, /para eva/],
      [[ES, 'nombre incorrecto'], /A nombre de quién/],
      [['2 gorras', 'paso a buscarlo', 'Ana Gil', 'lo llevo a casa yo'], /Entrega: Recoge/],
    ],
    en: [
      [[EN, 'we can stop by the bank first'], keeps('42 Oak St')],
      [['2 caps', 'pickup', 'Dan Wu', 'you guys deliver too, nice'], /Delivery: Pickup/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a remark opens no order', async () => {
  const wrong = await misses({
    es: ['tengo 2', 'un segundo', 'a ok'].map((text): Case => [['tienen gorras?', text], /./, ORDERING]),
    en: [
      [['do you have caps?', 'i have one'], /./, ORDERING],
      [['do you have hoodies?', 'thanks all'], /./, ORDERING],
      [['the socks and a cap arrived today'], /./, ORDERING],
      [['do you have caps?', 'two please'], /2 × Red cap/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('a "hay" that ends a Spanish question is no part of the product', async () => {
  expect(await misses({ es: [[['gorras hay'], /^Gorra roja/]], en: [] })).toEqual([]);
});
