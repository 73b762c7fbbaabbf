import { expect, test } from 'vitest';
import { inspectFlow } from '../../../src/core/agents/flow-input.js';
import { ModelError } from '../../../src/engine/model.js';
import { stored } from '../flow/chat.js';
import { always, anywhere, flowOf, is, say, stage, when } from '../flow/nodes.js';
import { BOOKING_NODE, frontDesk } from './desk.js';

const ALL_AT_ONCE = 'quiero una limpieza el jueves a las 10, soy Eva Gil';

test('a menu leads into a booking, and the flow goes on with what was booked', async () => {
  const { say: write } = frontDesk({
    flow: flowOf(
      say('menu', [when('booking', 'choice', 'exists')], { buttons: ['Agenda'] }),
      { ...BOOKING_NODE, edges: [when('bye', '$booking.outcome', 'eq', 'booked'), always('$end')] },
      say('bye', [], { text: 'Hasta el {{$booking.label}}' }),
    ),
  });
  expect((await write('hola', 'Agenda')).text).toContain('servicio');
  expect((await write('dejalo')).state.at).toBeNull();
  expect((await write('Agenda', ALL_AT_ONCE, 'si')).last.text).toBe('Hasta el 11/3 10:00 Dra. López');
});

test("a global node's answer is followed by the open question, and after $end a yes books nothing", async () => {
  const { say: write, bookings } = frontDesk({
    flow: flowOf(
      BOOKING_NODE,
      anywhere(is('reply', 'eq', 'mapa'), say('map')),
      anywhere(is('reply', 'eq', 'fin'), say('over', [always('$end')])),
    ),
  });
  expect((await write('mapa')).text).toBe('map');
  expect((await write(ALL_AT_ONCE, 'mapa')).text).toMatch(/^map\n\n¿Reservo/);
  await write('fin', 'si');
  expect(bookings).toEqual([]);
  await write(ALL_AT_ONCE, 'mapa', 'si');
  expect(bookings).toHaveLength(1);
});

test('what is not about bookings goes to a stage and back, and is answered by the node if the model fails', async () => {
  const answers = ['No hace falta.'];
  const { say: write } = frontDesk({
    flow: flowOf(
      { ...BOOKING_NODE, edges: [when('other', '$booking.outcome', 'eq', 'other')] },
      stage('other', [when('booking', 'reply', 'exists')]),
    ),
    model() {
      if (answers.length === 0) throw new ModelError('Down.');
      return answers.shift();
    },
  });
  expect(await write('debo ir en ayunas?')).toMatchObject({
    text: 'No hace falta.',
    state: { at: { node: 'booking' } },
  });
  expect((await write('debo ir en ayunas?')).text).toBe('No tengo una respuesta para eso.');
});

test('a yes with words that the reader does not know is asked about once', async () => {
  const { say: write } = frontDesk();
  const yes = 'si señorita, y disculpe la molestia';
  expect((await write(ALL_AT_ONCE, yes)).text).toMatch(/^Para estar seguro/);
  expect((await write(yes)).writes).toHaveLength(1);
});

test.each(['el del viernes no, el otro, el del lunes', 'el del viernes no', 'not friday, the monday one'])(
  'asked which booking, "%s" is Monday’s',
  async (text) => {
    const { say: write, add } = frontDesk();
    for (const slot of [8, 16]) add(slot);
    expect((await write('quiero cancelar', text)).text).toContain('**15/3 09:00');
  },
);

test('a service is known by an everyday name, and by the last one of a correction', async () => {
  for (const text of ['una higiene dental', 'consulta, digo limpieza'])
    expect((await frontDesk().say('turno el lunes a las 9, soy Eva Gil', text)).text).toContain('(Limpieza)');
});

test('of a time that corrects itself, the last counts', async () => {
  const { text } = await frontDesk().say('una limpieza, soy Eva Gil', 'lunes a las 9, no, a las 10');
  expect(text).toContain('**15/3 10:00');
});

test('its texts and buttons can be changed, for all or by language, but must still say the booking in full', async () => {
  const texts = {
    confirm_book: { es: '¿Te anoto {{booking}}, {{name}}?' },
    button_yes: 'Va',
    booked: '{{receipt}} ¡Chau!',
  };
  const flow = flowOf({ ...BOOKING_NODE, texts });
  const { say: write } = frontDesk({ flow });
  expect((await write(ALL_AT_ONCE)).last).toMatchObject({
    text: expect.stringMatching(/^¿Te anoto .*, Eva Gil\?$/),
  });
  expect((await write('Va')).text).toMatch(/^Receipt.*¡Chau!$/);
  expect((await write('I want to book a limpieza on Friday at 9')).text).toMatch(/^Shall I book/);

  const faults = (node, tools = ['create_booking']) => inspectFlow(stored(flowOf(node)), tools).faults;
  expect(faults({ ...BOOKING_NODE, texts: { confirm_cancel: { en: 'Sure?' } } })).toMatchObject([
    { code: 'text_lacks_field', path: 'flow.nodes[0].texts.confirm_cancel' },
  ]);
  expect(faults({ ...BOOKING_NODE, texts: { nonesuch: 'x' } })).toHaveLength(1);
  expect(faults(BOOKING_NODE, [])).toMatchObject([{ code: 'booking_needs_diary' }]);
});

test('a model is asked only for what the reader could not read, in a small request, and its yes counts for nothing', async () => {
  const requests = [];
  const { say: write, bookings } = frontDesk({
    model(request) {
      requests.push(request);
      return '```json\n{"from":"2027-03-15","time":"16:00","resource":"Dr. Nadie","answer":"yes"}\n```';
    },
  });
  await write('quiero una limpieza, soy Eva Gil', 'el jueves');
  expect(requests).toEqual([]);
  expect((await write('cuando vuelva mi jefe de viaje')).text).toContain(
    '¿Reservo el **15/3 16:00 Dra. López**',
  );
  expect(requests).toMatchObject([{ tools: [], unseen: true }]);
  expect(JSON.stringify(requests[0]).length).toBeLessThan(1000);
  await write('metale pata compadre');
  expect([requests.length, bookings]).toEqual([2, []]);
});

test('a model answers a side question with no tool that writes, and one that fails leaves the dialogue as with none', async () => {
  let tools;
  const { say: write } = frontDesk({
    model(request) {
      if (tools) throw new ModelError('Down.');
      tools = request.tools.map(({ name }) => name);
      return 'En el centro.';
    },
  });
  expect((await write(ALL_AT_ONCE, 'donde quedan?')).text).toMatch(/^En el centro\.\n\n¿Reservo/);
  expect(tools).toEqual(['handoff_to_human']);
  expect((await write('hay estacionamiento?')).text).toMatch(/^No tengo una respuesta.*¿Reservo/s);
  expect((await write('zzz')).text).toMatch(/^Perdón, no te entendí.*¿Reservo/s);
  expect((await write('si')).writes).toHaveLength(1);
});
