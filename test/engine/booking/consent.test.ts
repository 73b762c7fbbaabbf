import fc from 'fast-check';
import { expect, test } from 'vitest';
import { frontDesk, WRITES } from './desk.js';

// Model-written and model-labelled. Each yes says which writes it agrees to.
const YES = {
  si: WRITES,
  'sii dale': WRITES,
  'yep sounds good': WRITES,
  '👍': WRITES,
  'si, reservalo': ['create_booking', 'move_booking'],
  'si, ahi estare': ['create_booking', 'move_booking'],
  'si, cancelalo': ['cancel_booking'],
  cancelalo: ['cancel_booking'],
};
const CANCEL_FRIDAY = 'quiero cancelar mi turno del viernes';
const REQUESTS = [
  'quiero una limpieza el jueves a las 10, soy Eva Gil',
  'consulta el lunes a las 16 para mi hijo Leo Gil',
  'quiero un turno',
  CANCEL_FRIDAY,
  'cancelar todos mis turnos',
  'pasar mi turno del viernes al martes a las 9',
  'necesito cambiar mi cita',
  'el primero',
  'Eva Gil',
];
const NO_YES = [
  ...[
    'no',
    'no se',
    'si pero a la tarde',
    'si, pero cuanto sale?',
    'ok lo consulto con mi marido',
    'si hay otro mejor',
  ],
  ...[
    'no lo canceles',
    'no se si voy a poder llegar',
    'no puedo ir',
    'mejor el martes',
    'con ruiz',
    'limpieza',
    '2',
  ],
  ...[
    'si, el martes a las 17 con ruiz no',
    'gracias',
    'hola',
    'asdf',
    'donde quedan?',
    'mis turnos',
    'dejalo',
    'persona',
  ],
];
const RULES = [
  { type: 'contains', pattern: 'donde', response: 'En el centro. ¿Quieres el mapa?' },
  { type: 'exact', pattern: 'persona', response: 'Ya viene.', action: { type: 'handoff' } },
];

const text = (texts) => fc.record({ text: fc.constantFrom(...texts) });
const event = fc.oneof(
  { weight: 5, arbitrary: text(REQUESTS) },
  { weight: 4, arbitrary: text(Object.keys(YES)) },
  { weight: 4, arbitrary: text(NO_YES) },
  { weight: 3, arbitrary: fc.record({ press: fc.nat(2), back: fc.nat(3) }) },
  { weight: 1, arbitrary: fc.constant({ text: 'si', early: true }) },
  { weight: 1, arbitrary: fc.record({ quote: fc.nat(3) }) },
  { weight: 1, arbitrary: fc.record({ remind: fc.nat(3) }) },
  { weight: 1, arbitrary: fc.record({ taken: fc.nat(31) }) },
  { weight: 1, arbitrary: fc.record({ movedByStaff: fc.nat(31) }) },
);

/** It reads every message as the worst that it could, and claims a yes. */
const wildModel = () => '{"want":"cancel","answer":"yes","from":"2027-03-12","time":"09:00"}';

test('whatever is sent, a write follows a yes to a question that said all of it, and is told by its receipt', async () => {
  const counts = Object.fromEntries(WRITES.map((name) => [name, 0]));
  const property = fc.asyncProperty(
    fc.array(event, { minLength: 10, maxLength: 30 }),
    fc.boolean(),
    async (events, withModel) => {
      const desk = frontDesk({ rules: RULES, model: withModel ? wildModel : undefined });
      desk.add(8);
      /** All that the customer has been sent, newest first. */
      const shown = [];
      for (const { text, early, press, back, quote, remind, taken, movedByStaff } of events) {
        if (taken !== undefined) desk.add(taken, { theirs: true });
        if (movedByStaff !== undefined) desk.moveFirst(movedByStaff);
        const reminded = desk.bookings.filter(({ theirs }) => !theirs)[remind];
        if (reminded) {
          desk.remind(reminded);
          shown.unshift({ text: 'Reminder', buttons: [] });
        }
        const [asked] = shown;
        const before = structuredClone(desk.bookings);
        const label = shown[back]?.buttons[press];
        let turn;
        let agreesTo = [];
        if (text) {
          turn = await desk.send(text, { early });
          // Asked whether to cancel Friday's, to ask for just that is a yes.
          const restates = text === CANCEL_FRIDAY && /(del|on) \*\*12\/3[^+]*$/.test(asked?.text);
          agreesTo = restates ? ['cancel_booking'] : (!early && YES[text]) || [];
        } else if (label) {
          turn = await desk.send(label, { button: shown[back].values?.[press] ?? label });
          const question = (reply) => reply.text.split('\n\n').at(-1);
          if (press === 0 && question(shown[back]) === question(asked)) agreesTo = WRITES;
        } else if (shown[quote]) {
          turn = await desk.send('si', { quoted: { text: shown[quote].text } });
          if (shown[quote].text.endsWith(asked.text.split('\n\n').at(-1))) agreesTo = WRITES;
        } else continue;

        for (const { name, input, ok, result, receipt } of turn.writes) {
          expect(agreesTo).toContain(name);
          const question = asked.text.split('\n\n').at(-1);
          const old = before.find(({ booking_id }) => booking_id === input.booking_id);
          expect(question).toMatch(
            {
              create_booking: /^(¿Reservo|Shall I book)/,
              move_booking: /^(¿Cambio|Shall I move)/,
              cancel_booking: /^(¿Cancelo|Shall I cancel)/,
            }[name],
          );
          for (const part of [old?.label, result.label, result.service, result.name])
            expect(question).toContain(part ?? '');
          if (ok) expect(turn.text).toContain(receipt);
          counts[name]++;
        }
        expect(turn.replies.length).toBeGreaterThan(0);
        shown.unshift(...turn.replies.toReversed());
      }
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 250 });
  for (const name of WRITES) expect(counts[name], name).toBeGreaterThan(10);
});
