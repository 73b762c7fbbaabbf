import { expect, test } from 'vitest';
import { NEVER_MIND } from '../../../presets/parts/phrases.js';
import { MatchBudget } from '../../../src/engine/budget.js';
import { compileRule, firstMatch } from '../../../src/engine/rules.js';
import { sharedWorld } from '../../support/gateway.js';
import { addResource, bookingsOf } from '../scheduling/setup.js';
import { addRecord, recordsOf, tenantWith } from './setup.js';

const world = sharedWorld({ model: false });

const WAYS_OUT = { es: ['no', 'cancelar', 'déjalo'], en: ['no', 'cancel', 'never mind'] };

test.each(['es', 'en'])(
  'in %s, backing out is told apart from an answer that starts like it',
  async (language) => {
    const rules = [compileRule({ type: 'regex', pattern: NEVER_MIND[language], response: '' })];
    const backsOut = async (text) => (await firstMatch(rules, text, new MatchBudget())) === 0;
    const leaving = [
      ...[
        'mejor no',
        'Ya no quiero',
        'No, déjalo así, gracias',
        'cancelar el pedido',
        'olvídalo',
        'ya no lo necesito',
      ],
      ...[
        'cancel',
        'No thanks!',
        'actually, forget it',
        "I don't want it anymore",
        'I don’t want to',
        'I changed my mind',
      ],
    ];
    const answers = [
      ...[
        'no arranca',
        'ya no frena',
        'no quiero la roja, quiero la azul',
        'Noa',
        'Nada Haddad',
        'Cancelar una cita',
      ],
      ...['no brakes', 'stop light is out', 'NO 1234', 'Cancel a booking', 'ok', 'thanks'],
    ];
    for (const text of leaving) expect(await backsOut(text), text).toBe(true);
    for (const text of answers) expect(await backsOut(text), text).toBe(false);
  },
);

test.each([
  [
    'tienda',
    'es',
    ['Hacer un pedido', '2 shirts', 'Paso a recogerlo'],
    'Buscar un producto',
    ['customers', 'orders'],
  ],
  [
    'tienda',
    'en',
    ['Place an order', '2 shirts', '12 Oak Street'],
    'Find a product',
    ['customers', 'orders'],
  ],
  ['taller', 'es', ['Pedir una reparación', 'no arranca'], 'Buscar un repuesto', ['vehicles', 'repairs']],
  ['taller', 'en', ['Request a repair', 'no brakes'], 'Find a part', ['vehicles', 'repairs']],
  ['ventas', 'es', ['quiero comprar', '20 sillas'], 'Buscar un producto', []],
  ['ventas', 'en', ['Get a quote', '20 chairs'], 'Find a product', []],
])(
  '%s in %s can be left at every question, with nothing saved',
  async (id, language, steps, search, entities) => {
    const { admin, say } = await tenantWith(world, id, language);
    if (id === 'tienda') await addRecord(admin, 'products', { name: 'Shirt' });
    const menu = (await say('/start')).buttons;
    for (const out of WAYS_OUT[language]) {
      for (let count = 1; count <= steps.length; count++)
        expect(await say(...steps.slice(0, count), out), `${steps[count - 1]}, ${out}`).toMatchObject({
          buttons: menu,
          response: expect.stringMatching(/no registré nada|saved nothing/),
        });
      expect(await say(search, out)).toMatchObject({
        buttons: menu,
        response: expect.stringMatching(/Qué quieres hacer|like to do/),
      });
    }
    // A second press of a button, or a bare "ok", is no name either.
    expect((await say(...steps, 'ok')).buttons).toHaveLength(1);
    for (const entity of entities) expect(await recordsOf(admin, entity)).toEqual([]);
  },
);

test.each(['es', 'en'])('the clinic in %s can be left at every question', async (language) => {
  const { admin, say } = await tenantWith(world, 'clinica', language);
  await addResource(admin, { noticeMinutes: 60 });
  const menu = (await say('/start')).buttons;
  const [slot] = (await say(menu[0])).buttons;
  const leaves = async (steps, outs, answer) => {
    for (const out of outs)
      expect(await say(...steps, out), `${steps}, ${out}`).toMatchObject({
        buttons: menu,
        response: expect.stringMatching(answer),
      });
  };
  for (const steps of [[menu[0]], [menu[0], slot], [menu[0], slot, 'Ana Pérez']])
    await leaves(steps, WAYS_OUT[language], /no reservé nada|booked nothing/);
  expect(await bookingsOf(admin)).toEqual([]);

  await say(menu[0], slot, 'ok');
  const [no, cancel, neverMind] = WAYS_OUT[language];
  await leaves([menu[2]], [no, neverMind], /cancelé nada|cancelled nothing/);
  expect((await say(menu[1], cancel)).response).toContain(slot);
  expect(await bookingsOf(admin, 'name status')).toEqual([{ name: 'Ana Pérez', status: 'CONFIRMED' }]);
});
