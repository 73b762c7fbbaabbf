import { describe, expect, test } from 'vitest';
import { sharedWorld, textsSent } from '../../support/gateway.js';
import { addResource, book, bookingsOf, daily } from '../scheduling/setup.js';
import { customer, recordsOf, tenantWith } from './setup.js';

const MENU = ['Reservar una cita', 'Ver mis citas', 'Cancelar una cita', 'Hablar con alguien'];

describe('the clinic with no provider', () => {
  const world = sharedWorld({ model: false });

  async function clinic(resource = {}, language = 'es', id = 'clinica') {
    const made = await tenantWith(world, id, language);
    await addResource(made.admin, { noticeMinutes: 60, ...resource });
    return made;
  }

  async function bookFirst(say) {
    const [slot] = (await say('quiero una cita')).buttons;
    await say(slot, 'Ana Pérez', 'Confirmar');
    return slot;
  }

  test.each([
    ['clinica', 'es', 'hola', 'confirmada', 'cancelada'],
    ['clinica', 'en', 'hello', 'confirmed', 'cancelled'],
    ['citas', 'es', '/start', 'confirmada', 'cancelada'],
  ])(
    '%s in %s books, lists and cancels by its buttons',
    async (id, language, hello, confirmed, cancelled) => {
      const { admin, agent, say } = await clinic({}, language, id);
      const menu = (await say(hello)).buttons;
      const [, slot] = (await say(menu[0])).buttons;
      const question = await say(slot, 'Ana Pérez');
      expect(await bookingsOf(admin)).toEqual([]);

      const done = await say(question.buttons[0]);
      expect(done).toMatchObject({
        path: 'flow',
        total_tokens: 0,
        response: expect.stringContaining(confirmed),
      });
      expect(done.response).toContain(slot);
      expect((await say(menu[1])).buttons).toEqual([slot]);

      const [yes] = (await say(menu[2], slot)).buttons;
      expect(await bookingsOf(admin, 'name status')).toEqual([{ name: 'Ana Pérez', status: 'CONFIRMED' }]);
      expect((await say(yes)).response).toContain(cancelled);
      expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CANCELLED' }]);
      const steps = (await admin.runs(agent, 'steps { warning ok }')).flatMap((run) => run.steps);
      expect(steps.filter(({ warning, ok }) => warning || ok === false)).toEqual([]);
    },
  );

  test('a booking on Telegram is among the appointments', async () => {
    const { admin, agent } = await clinic();
    const bot = world.telegram.addBot();
    await admin.connect(agent, bot);
    bot.deliver(bot.text(7, '/start'));
    for (const count of [1, 2, 3, 4]) {
      await textsSent(bot, 7, count);
      const [button] = bot.sent(7).at(-1).buttons;
      bot.deliver(button ? bot.press(7, button) : bot.text(7, 'Ana Pérez'));
    }
    expect((await textsSent(bot, 7, 5))[4]).toContain('confirmada');
    expect(await recordsOf(admin, 'appointments')).toMatchObject([
      { name: 'Ana Pérez', status: 'confirmed' },
    ]);
  });

  test('more times follow the last page, and later ones follow a chosen time', async () => {
    const { say } = await clinic();
    const first = (await say('quiero una cita')).buttons;
    expect(first.slice(8)).toEqual(['Más horarios', 'Volver al menú']);
    const second = (await say('Más horarios')).buttons.slice(0, 8);
    expect(second.filter((label) => first.includes(label))).toEqual([]);
    const later = await say(second[3], 'Ana Pérez', 'Ver horas siguientes');
    expect(later.buttons.slice(0, 5)).toEqual(second.slice(3));
  });

  test('every question has a way back, and an old menu button works at any of them', async () => {
    const { admin, say } = await clinic();
    const booked = await bookFirst(say);
    const [slot] = (await say('Reservar una cita')).buttons;
    for (const way of [
      ['Reservar una cita'],
      ['Reservar una cita', slot],
      ['Reservar una cita', slot, 'Cambiar el nombre'],
      ['Cancelar una cita'],
      ['Cancelar una cita', booked],
    ]) {
      expect((await say(...way, 'menú')).buttons).toEqual(MENU);
      expect((await say(...way, 'hola', 'Ver mis citas')).buttons).toEqual([booked]);
    }
    expect((await say(booked, 'no')).response).toContain('no cancelé nada');
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
  });

  test('text that fits no button gets the question again, and books nothing', async () => {
    const { admin, say } = await clinic();
    const { buttons } = await say('hola, necesito un turno');
    expect(await say('el de la tarde')).toMatchObject({
      buttons,
      response: expect.stringContaining('No reconocí'),
    });
    await say(buttons[0]);
    for (const text of ['¿cuánto cuesta?', 'sí', '[a](http://b)', 'a'.repeat(300)])
      expect((await say(text)).response).toContain('Necesito solo el nombre');
    expect((await say("María José O'Neill", 'gracias')).response).toContain(
      "a nombre de María José O'Neill?",
    );
    expect(await bookingsOf(admin)).toEqual([]);
    expect((await say('sí, gracias')).response).toContain('confirmada');
  });

  test('a time that was taken meanwhile is owned up to, and others are offered', async () => {
    const { admin, agent, say } = await clinic();
    const [slot] = (await say('quiero una cita')).buttons;
    await say(slot, 'Bea Ruiz');
    await bookFirst(customer(admin, agent, 'quicker'));

    const refused = await say('Confirmar');
    expect(refused.response).toContain('ya no está disponible');
    expect(refused.response).not.toContain('taken');
    expect(refused.buttons).not.toContain(slot);
    expect((await say(refused.buttons[0], 'Confirmar')).response).toContain('Listo, Bea Ruiz');
  });

  test.each([
    ['es', 'quiero una cita', 'Ya tienes una cita el'],
    ['en', 'I want an appointment', 'You already have an appointment on'],
  ])(
    'in %s, a time that staff booked for them meanwhile is said to be theirs',
    async (language, ask, answer) => {
      // With no notice, staff and customers have the same first time.
      const { admin, say } = await clinic({ noticeMinutes: 0 }, language);
      const [slot] = (await say(ask)).buttons;
      const [confirm] = (await say(slot, 'Ana Pérez')).buttons;
      const { availableSlots, contacts } = await admin.graphql(
        '{ availableSlots { startsAt } contacts { nodes { id } } }',
      );
      await book(admin, availableSlots[0].startsAt, { contact: contacts.nodes[0].id });

      expect((await say(confirm)).response).toBe(`${answer} **${slot}**.`);
      expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
    },
  );

  test("a customer sees none of another's bookings", async () => {
    const { admin, agent, say } = await clinic();
    await bookFirst(customer(admin, agent, 'other'));
    for (const text of ['¿cuándo es mi cita?', 'hola, quiero cancelar mi cita'])
      expect((await say(text)).response).toBe('No tienes citas pendientes.');
  });

  test('a customer at the limit of bookings is told to cancel one', async () => {
    const { say } = await clinic();
    await bookFirst(say);
    const another = async () => say((await say('otra vez: quiero una cita')).buttons[0], 'Confirmar');
    for (let count = 1; count < 10; count++) await another();
    expect((await another()).response).toContain('máximo de citas');
  });

  test('a full calendar is told apart from one with no hours', async () => {
    const { admin, say } = await clinic({ hours: daily('09:00', '10:00'), horizonDays: 1, noticeMinutes: 0 });
    const { availableSlots } = await admin.graphql('{ availableSlots { startsAt } }');
    expect((await say('quiero una cita')).buttons).toHaveLength(availableSlots.length);
    for (const { startsAt } of availableSlots) await book(admin, startsAt);
    expect((await say('quiero una cita')).response).toContain('no quedan horarios libres');
  });

  test('with no hours it says so, to the customer and on the run', async () => {
    const { admin, agent, say } = await tenantWith(world, 'clinica');
    const unset = await say('quiero una cita');
    await addResource(admin, { hours: [] });
    for (const { response } of [unset, await say('quiero una cita')])
      expect(response).toMatch(/^Todavía no hay horarios de atención configurados[^.]*\.$/);
    for (const { steps } of await admin.runs(agent, 'steps { ok result }'))
      expect(steps).toContainEqual({
        ok: false,
        result: { error: expect.stringMatching(/opening hours are set/) },
      });
  });

  test.each([
    ['quiero hablar con una persona', 'Ya avisé'],
    ['mi hijo no puede respirar', 'número de emergencias'],
  ])('"%s" reaches a person even at a confirmation', async (text, answer) => {
    const { say } = await clinic();
    const [slot] = (await say('quiero una cita')).buttons;
    expect((await say(slot, 'Ana Pérez', text)).response).toContain(answer);
    expect((await say('¿hola?')).path).toBe('human');
  });
});
