// Model-written and model-labelled conversations, by the author of the code that answers them.
import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { shops } from './setup.js';

const misses = shops(sharedWorld({ model: false }));

/** An order that waits for its yes. */
const es = (address) => [`2 gorras, envío a ${address}, a nombre de Ana Gil`];
const en = (address) => [`2 caps, send them to ${address}, my name is Dan Wu`];

test('a correction changes only the part that it names, or gets a question', async () => {
  const wrong = await misses({
    es: [
      [[...es('Salta 42'), 'es 24, no 42'], /2 × Gorra.*Entrega: Salta 24 \|/],
      [[...es('Salta 42'), 'no es 42 es 24'], /2 × Gorra.*Entrega: Salta 24 \|/],
      [[...es('Salta 42, Lugo'), 'perdón, no es el 42 sino el 24'], /Entrega: Salta 24, Lugo \|/],
      [[...es('Salta 42, Lugo'), 'es Jujuy, no Salta'], /Entrega: Jujuy 42, Lugo \|/],
      [[...es('Salta 42'), 'el numero es 24'], /qué cambio/],
      [[...es('Salta 42'), '42 no, 24'], /2 × Gorra.*Entrega: Salta 24 \|/],
      [[...es('Salta 42'), 'es 24 no 42 y agrega 3 calcetines'], /3 × Calcetines.*Salta 24 \|/],
      [[...es('Salta 42'), 'piso 3'], /Entrega: Salta 42, piso 3 \|/],
      [[...es('Salta 42'), 'son 3, no 2'], /3 × Gorra.*Entrega: Salta 42 \|/],
      [[...es('Salta 2'), 'es 3, no 2'], /qué cambio/],
      [[...es('Salta 42'), 'si, pero es 24 no 42'], /Registro este.*Salta 24 \|/],
    ],
    en: [
      [['1 green backpack', '42 Oak Street', 'Dan Wu', 'wait its 24 not 42'], /1 × .*: 24 Oak Street \|/],
      [[...en('42 Oak Street'), 'not 42, 24'], /2 × .*: 24 Oak Street \|/],
      [[...en('42 Oak Street'), 'change 42 to 24'], /2 × .*: 24 Oak Street \|/],
      [[...en('42 Oak St, Leeds'), 'sorry, 24 Oak St not 42'], /: 24 Oak St, Leeds \|/],
      [[...en('42 Oak St'), '9 Elm Rd, not 42 Oak St'], /: 9 Elm Rd \|/],
      [[...en('42 Oak St apt 3'), 'apt 4 not 3'], /: 42 Oak St apt 4 \|/],
      [[...en('42 Oak St'), 'its Woo not Wu'], /42 Oak St \| Name: Dan Woo/],
      [[...en('42 Oak St'), 'its 24 not 43'], /what to change/],
      [[...en('42 Oak St'), 'sorry its 24'], /what to change/],
      [[...en('2 Oak St'), '3 caps not 2'], /3 × Red cap.*: 2 Oak St \|/],
      [['2 black tshirts', 'white not black'], /2 × White/, /Black/],
      [['2 caps', '42 Oak St', 'oops 24 not 42', 'Dan Wu'], /2 × .*: 24 Oak St \|/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('an address is kept whole, without the talk before it', async () => {
  const wrong = await misses({
    es: [
      [['2 gorras', 'ya te dije, Salta 90', 'Ana Gil'], /Entrega: Salta 90 \|/],
      [['2 gorras', 'te dije que a Salta 90', 'Ana Gil'], /Entrega: Salta 90 \|/],
      [['2 gorras', 'Calle 5 No. 42', 'Ana Gil'], /Entrega: Calle 5 No\\?\. 42 \|/],
      [[...es('Calle 8 No. 42'), 'Calle 5 No. 42'], /Entrega: Calle 5 No\\?\. 42 \|/],
      [[...es('Calle 8 no 42'), 'calle 5 no 42'], /Entrega: calle 5 no 42 \|/],
      [[...es('Salta 42'), 'Av Juarez, no 42'], /Entrega: Av Juarez, no 42 \|/],
      [['2 gorras', 'La Cuesta, 14, Tenerife', 'Ana Gil'], /Entrega: La Cuesta, 14, Tenerife \|/],
      [['2 gorras', 'Juan Carlos I, 45', 'Ana Gil'], /Entrega: Juan Carlos I, 45 \|/],
      [[...es('Salta 42'), 'ay no, Jujuy 15'], /Entrega: Jujuy 15 \|/],
      [['2 gorras', 'Las Palmas, calle 5', 'Ana Gil'], /Entrega: Las Palmas, calle 5 \|/],
      [['2 gorras', 'Nombre de Dios 12', 'Ana Gil'], /Entrega: Nombre de Dios 12 \|/],
      [['2 gorras', 'Salta 90, no funciona el timbre', 'Ana Gil'], /: Salta 90, no funciona el timbre/],
    ],
    en: [
      [['2 caps', 'i told u, 9 Elm Rd Dallas', 'Amy Ford'], /Delivery: 9 Elm Rd Dallas \|/],
      [['2 caps', 'as i mentioned, 9 Elm Rd', 'Amy Ford'], /Delivery: 9 Elm Rd \|/],
      [[...en('42 Oak St'), 'yes but not before 5'], /Shall I save.*: 42 Oak St \|/],
      [['2 caps', 'like i said shes at 9 Elm Rd', 'Amy Ford'], /Delivery: 9 Elm Rd \|/],
      [['2 caps', 'Rose Cottage, 3 Notting Hill', 'Amy Ford'], /: Rose Cottage, 3 Notting Hill \|/],
      [['2 caps', '9 Elm Rd, back door not front', 'Amy Ford'], /: 9 Elm Rd, back door not front \|/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('an address and a name in one message are both taken', async () => {
  const wrong = await misses({
    es: [
      [
        ['2 gorras', 'a Avda de la Paz 7, 2A Logroño, a nombre de Raul Diez'],
        /Entrega: Avda de la Paz 7, 2A Logroño \| A nombre de: Raul Diez/,
      ],
      [['2 gorras', 'soy Ana Gil y vivo en Salta 90'], /Entrega: Salta 90 \| A nombre de: Ana Gil/],
      [['2 gorras a Salta 90, nombre Ana Gil'], /2 × Gorra.*Entrega: Salta 90 \| A nombre de: Ana Gil/],
      [['quiero 2 gorras a 12 pesos'], /qué dirección|exactamente/],
      [['quiero una gorra para mi hijo de 8'], /qué dirección|exactamente/],
      [['voy a llevar 2 gorras'], /2 × Gorra.*qué dirección/],
    ],
    en: [
      [['2 caps', '77 Pine Ave apt 3, im Chris Lee'], /Delivery: 77 Pine Ave apt 3 \| Name: Chris Lee/],
      [['2 caps', '12 Knot Lane, this is Amy Ford'], /: 12 Knot Lane \| Name: Amy Ford/],
      [['2 caps', 'name: Chris Lee, 77 Pine Ave'], /Delivery: 77 Pine Ave \| Name: Chris Lee/],
      [['1 green backpack to 42 Oak Stret, name Dan Wu'], /1 × Green.*: 42 Oak Stret \| Name: Dan Wu/],
      [['2 caps, 42 Oak Street, im Dan Wu'], /2 × Red cap.*: 42 Oak Street \| Name: Dan Wu/],
      [['2 caps', 'change the caps to 3 black tshirts'], /3 × Black.*What address/, /cap/],
      [['2 caps and a air max 90 retro'], /2 × Red cap.*1 × Air Max.*What address/],
    ],
  });
  expect(wrong).toEqual([]);
});

test('an order that speaks of delivery is taken, and its question answered', async () => {
  const first = 'hola queria 2 camisetas negras, me las mandais a casa?';
  const wrong = await misses({
    es: [
      [[first], /\$7.*2 × Camiseta negra.*qué dirección/],
      [[first, 'vale pues eso, mandamelas'], /^- 2 × Camiseta negra.*qué dirección/],
      [['quiero una gorra con envio a domicilio'], /1 × Gorra.*qué dirección/],
      [['necesito 3 calcetines, aceptan tarjeta?'], /tarjeta.*3 × Calcetines/],
      [['2 gorras', 'paso x ellos'], /nombre de quién/],
      [['2 gorras', 'paso x ellas', 'Ana Gil', 'mejor con envio'], /qué dirección/],
      [['cuanto cuestan 2 gorras con envio?'], /Precio.*\$7/, /×/],
      [['si compro 2 gorras, el envio es gratis?'], /\$7/, /×/],
      [['hacen envios a casa?'], /\$7/, /productos/],
    ],
    en: [
      [['hi id like a grey hoodie n a red cap delivered pls'], /1 × Grey hoodie.*1 × Red cap.*What address/],
      [['can you deliver 2 caps to 9 Elm Rd?', 'Amy Ford'], /2 × Red cap.*: 9 Elm Rd \|/],
      [['i want 2 caps, to be picked up'], /What name/],
      [['i need 2 caps, do you deliver?'], /\$7.*2 × Red cap/],
      [['2 caps', 'add 3 socks, how much is shipping?'], /\$7.*2 × Red cap.*3 × Socks/],
      [[...en('42 Oak St'), 'yes, how much is shipping?'], /\$7.*Shall I save/],
      [['how much is a cap delivered?'], /\$7/, /×/],
    ],
  });
  expect(wrong).toEqual([]);
});
