import { beforeAll, describe, expect, test } from 'vitest';
import { eventually, sharedWorld } from '../../support/gateway.js';
import { addResource, book, bookingsOf, daily } from '../scheduling/setup.js';
import { dentalClinic } from './clinic.js';
import { customer, recordsOf, tenantWith } from './setup.js';

// The messages are model-written and model-labelled.

const world = sharedWorld({ model: false });
const MENU = ['Reservar una cita', 'Ver mis citas', 'Cancelar una cita', 'Hablar con alguien'];
const timesIn = ({ buttons }) => buttons.filter((label) => /\d:\d\d/.test(label));
const AFTERNOON = /\b1[5-8]:/;

/** A reply that lists times, or says one back, all of which fit. */
function expectTimes(reply, ...patterns) {
  const times = /^(¿Reservo|¿Cambio|Shall I)/.test(reply.text) ? [reply.text] : timesIn(reply);
  expect(times, reply.text).not.toEqual([]);
  for (const time of times) for (const pattern of patterns) expect(time).toMatch(pattern);
}

describe('before anything is written', () => {
  let clinic;
  beforeAll(async () => {
    clinic = await dentalClinic(world);
  });

  test.each([
    [['hola queria un turno para el martes a la tarde con la dra lopez'], /^martes/, AFTERNOON, /López/],
    [['kiero un turmo', 'consulta']],
    [['hay lugar el jueves?'], /^jueves/],
    [['me das hora para una limpieza?']],
    [['turno para mi hijo de 6 años', 'la primera']],
    [['any openings friday?'], /^Fri/],
  ])('%j gets times that fit all that it says', async (messages, ...patterns) => {
    expectTimes(await clinic.patient().say(...messages), ...patterns);
  });

  test('"no quiero turno, solo saber el precio" gets the prices, and starts no booking', async () => {
    const { text, buttons } = await clinic.patient().say('no quiero turno, solo saber el precio');
    expect(text).toMatch(/Consulta: .*40.*Limpieza: .*55/s);
    expect(buttons).toEqual(MENU);
  });

  test.each([
    ['el jueves a la tarde', /^jueves/, AFTERNOON],
    ['con la dra ana', /López/],
    ['con ruiz', /Ruiz/],
    ['9:30', /9:30/],
  ])('at the list of times, "%s" narrows it', async (text, ...patterns) => {
    expectTimes(await clinic.patient('Eva Gil').say('turno para una limpieza', text), ...patterns);
  });

  test('at the list of times, a date, a place in it and "none" are understood', async () => {
    const open = async () => {
      const { say } = clinic.patient('Eva Gil');
      return { say, listed: timesIn(await say('turno para una limpieza')) };
    };
    for (const [text, index] of [
      ['el primero', 0],
      ['2', 1],
    ]) {
      const { say, listed } = await open();
      expect((await say(text)).text).toBe(`¿Reservo el ${listed[index]} (Limpieza) a nombre de Eva Gil?`);
    }
    const date = new Date(clinic.dateOf('wed'));
    const [day, month] = [
      date.getUTCDate(),
      (locale, month) => date.toLocaleString(locale, { month, timeZone: 'UTC' }),
    ];
    for (const text of [`el ${day} de ${month('es', 'long')}`, `${month('en', 'short')} ${day}`])
      expectTimes(await (await open()).say(text), new RegExp(`^miércoles ${day} `));

    // Tomorrow may be a day off, and then the nearest times are offered.
    expectTimes(await (await open()).say('mañana 10:30'), /10:30/);
    const monday = Number(clinic.dateOf('mon').slice(8));
    expect(timesIn(await (await open()).say('la semana que viene'))[0]).toContain(`lunes ${monday} `);
    const { say, listed } = await open();
    const others = await say('ninguno me sirve');
    expectTimes(others);
    expect(others.buttons.filter((label) => listed.includes(label))).toEqual([]);
  });

  test('more times are other times', async () => {
    const { say } = clinic.patient();
    const pages = [
      timesIn(await say('limpieza el jueves')),
      timesIn(await say('Más horarios')),
      timesIn(await say('mas horarios')),
    ];
    expect(pages.map(({ length }) => length)).toEqual([8, 8, 8]);
    expect(new Set(pages.flat()).size).toBe(24);
  });

  test('a side question gets the price, a rule or a document, and then the same question', async () => {
    await clinic.admin.graphql(
      'mutation { addDocument(input: { title: "Pagos", content: "Aceptamos tarjeta.", language: "es" }) { id } }',
    );
    const { say } = clinic.patient();
    const times = await say('consulta el jueves');
    for (const [question, answer] of [
      ['cuanto sale la limpieza?', /^Limpieza: .*55/],
      ['cuanto cuesta?', /^Consulta: .*40/],
      ['¿eres un bot?', /asistente automático/],
      ['aceptan tarjeta?', /Aceptamos tarjeta/],
    ]) {
      const { text, buttons } = await say(question);
      expect(text).toMatch(answer);
      expect([text.endsWith(times.text), buttons]).toEqual([true, times.buttons]);
    }
    expect((await say('el primero', 'Eva Gil')).text).toContain('(Consulta)');
  });

  test('at the name, "a mi nombre" is their known name or the question again, and a day is a correction', async () => {
    const start = 'limpieza el lunes a las 9';
    expect((await clinic.patient('Eva').say(start, 'a mi nombre')).text).toMatch(/a nombre de Eva\?$/);
    const { say } = clinic.patient();
    expect((await say(start, 'a mi nombre')).text).toContain('tu nombre');
    for (const text of ['sí', '[a](http://b)'])
      expect((await say('hola', text)).text).not.toContain('¿Reservo');
    expect((await say('mejor el jueves', 'Ana Pérez')).text).toMatch(
      /^¿Reservo el jueves .* 9:00 .* Ana Pérez\?$/,
    );
  });

  test('at the confirmation, anything can be corrected', async () => {
    const { say } = clinic.patient('Eva Gil');
    await say('limpieza el lunes a las 9');
    expect((await say('con ruiz')).text).toMatch(/lunes .* 9:00 · Dr. Martín Ruiz/);
    expect((await say('no, es un blanqueamiento')).text).toMatch(/Ruiz \(Blanqueamiento\)/);
    expect((await say('es para mi hija', 'Lía Gil')).text).toMatch(/Lía Gil\?$/);
    expectTimes(await say('no, mejor a la tarde'), /^lunes/, AFTERNOON, /Ruiz/);
  });

  test('"menú" leaves any question, and a button of the menu works at any', async () => {
    const steps = ['Reservar una cita', 'limpieza', 'el primero', 'Eva Gil'];
    for (let count = 1; count <= steps.length; count++)
      expect((await clinic.patient().say(...steps.slice(0, count), 'menú')).buttons).toEqual(MENU);
    const { say, diary } = clinic.patient();
    expect((await say(...steps, 'Cancelar una cita')).text).toBe('No tienes citas pendientes.');
    await say('si');
    expect(await diary()).toEqual([]);
  });

  test('after two failures in a row a person is offered, and a yes is a yes to that', async () => {
    const { say, diary, withPerson } = clinic.patient('Eva Gil');
    expect((await say('limpieza el lunes a las 9', 'zzz')).text).toMatch(/no te entendí.*¿Reservo/s);
    expect((await say('qwerty')).buttons).toContain('Hablar con alguien');
    await say('si');
    expect([await diary(), await withPerson()]).toEqual([[], true]);
  });

  test.each([
    ['me duele mucho la muela, es urgente', /número de emergencias/],
    ['se me partio un diente', /número de emergencias/],
    ["I need to talk to someone, my son can't breathe", /emergency number/],
    ['my face is swollen and it hurts so much', /emergency number/],
    ['me pasas con la secretaria?', /^(Claro\. )?Ya avisé/],
  ])('"%s" gets a person at any step', async (text, answer) => {
    for (const before of [[], ['limpieza el lunes a las 9'], ['limpieza el lunes a las 9', 'Eva Gil']]) {
      const { say, withPerson } = clinic.patient();
      expect((await say(...before, text)).text).toMatch(answer);
      expect(await withPerson()).toBe(true);
    }
  });
});

describe('the diary', () => {
  const place = ({ date, time, name }) => [date, time, name];

  test('a yes in any words books what was said back, in the language of the customer', async () => {
    const { patient, dateOf, admin } = await dentalClinic(world);
    for (const [request, yes, time, receipt] of [
      ['limpieza el lunes a las 9', 'sii dale', '09:00', /Limpieza.*lunes|lunes.*Limpieza/],
      ['limpieza el lunes a las 4', 'si por favor, gracias', '16:00', /lunes/],
      ['can I book a cleaning on monday at 10', 'yep sounds good', '10:00', /Monday/],
    ]) {
      const { say, diary } = patient();
      await say(request, 'Ana Pérez', 'gracias', 'ok but?');
      expect(await diary()).toEqual([]);
      expect((await say(yes)).text).toMatch(receipt);
      expect((await diary()).map(place)).toEqual([[dateOf('mon'), time, 'Ana Pérez']]);
    }
    expect(await recordsOf(admin, 'appointments')).toHaveLength(3);
    expect((await patient().say('¿cuándo es mi cita?')).text).toBe('No tienes citas pendientes.');
  });

  test('a taken time gets the nearest, also when it is taken after it was said back', async () => {
    const { patient, reserve } = await dentalClinic(world);
    const { say, diary } = patient('Eva Gil');
    await reserve({ day: 'thu', time: '10:00' });
    const nearest = timesIn(await say('limpieza el jueves a las 10 con lopez')).join('\n');
    for (const time of [/jueves .* 9:30 · Dra/, /jueves .* 10:00 · Dr\. /, /jueves .* 10:30 · Dra/])
      expect(nearest).toMatch(time);
    await say('10:30');
    await reserve({ day: 'thu', time: '10:30' });
    expect((await say('si')).text).toContain('ya no está disponible');
    await say('a las 11', 'si');
    expect(await diary()).toMatchObject([{ time: '11:00', resource: 'Dra. Ana López' }]);
  });

  test('two bookings in one message are made one by one, listed, and cancelled by name', async () => {
    const { patient, dateOf } = await dentalClinic(world);
    const { say, diary } = patient('Eva Gil');
    await say('una limpieza para mi el lunes a las 9 y otra para mi hijo a las 10', 'si', 'Leo Gil', 'si');
    expect((await diary()).map(place)).toEqual([
      [dateOf('mon'), '09:00', 'Eva Gil'],
      [dateOf('mon'), '10:00', 'Leo Gil'],
    ]);
    expect((await say('que turnos tengo?')).text).toMatch(/9:00.*Eva Gil.*10:00.*Leo Gil/s);
    expect((await say('quiero cancelar')).text).toBe('¿Cuál de tus citas?');
    expect((await say('el de leo', 'no')).text).toContain('no cambié ni cancelé nada');
    await say('cancela el de leo', 'si');
    expect(await diary()).toMatchObject([{ name: 'Eva Gil' }]);
  });

  test('"no puedo ir, se puede pasar al jueves?" moves it, and running late is noted', async () => {
    const { patient, dateOf } = await dentalClinic(world);
    const { say, has, diary } = patient();
    await has({ day: 'mon', time: '09:00' });
    expectTimes(await say('no puedo ir, se puede pasar al jueves?'), /^jueves/, /López/);
    await say('a la misma hora', 'dale');
    expect((await say('llego 10 min tarde')).text).toContain('Gracias por avisar');
    expect(await diary()).toMatchObject([
      { date: dateOf('thu'), time: '09:00', notes: expect.stringContaining('10 min tarde') },
    ]);
  });

  test('an old Confirm button books nothing else, nor does a yes after a person has spoken', async () => {
    const { patient, admin } = await dentalClinic(world);
    const { say, button, diary } = patient('Eva Gil');
    await say('limpieza el lunes a las 9');
    const old = button('Confirmar');
    await say('mejor a las 10');
    expect((await old()).text).toMatch(/¿Reservo .* 10:00/);
    expect(await diary()).toEqual([]);
    await button('Confirmar')();
    expect(await diary()).toMatchObject([{ time: '10:00' }]);

    const menu = button('Ver mis citas');
    await say('quiero cancelar mi turno');
    const [{ id }] = (await admin.graphql('{ conversations { nodes { id } } }')).conversations.nodes;
    await admin.graphql(
      `mutation { takeOver(conversation: "${id}") { id } sendReply(conversation: "${id}", text: "¿Vienes?") { __typename } handBack(conversation: "${id}") { id } }`,
    );
    await say('si');
    expect(await diary()).toHaveLength(1);
    expect((await menu()).text).toContain('Tus próximas citas');
  });

  test('a reminder is confirmed by a yes, even over an open question, and a no offers to move or cancel', async () => {
    const { patient } = await dentalClinic(world);
    for (const [index, yes] of ['si', 'ahi estare', '👍'].entries()) {
      const { say, has, remind, diary } = patient();
      const id = await has({ day: 'mon', time: `1${index}:00` });
      expect((await say('quiero cancelar mi turno')).text).toContain('¿Cancelo');
      await remind(id);
      await say(yes);
      expect(await diary(), yes).toMatchObject([{ attendance: 'CONFIRMED' }]);
    }
    const { say, has, remind, diary, button } = patient();
    const [, , cancel] = (await remind(await has({ day: 'tue', time: '09:00' }))).buttons;
    const press = button(cancel);
    expect((await say('no')).text).toContain('cambiarla de horario o cancelarla');
    await say('si');
    expect((await press()).text).toContain('¿Cancelo');
    expect(await diary()).toHaveLength(1);
    await say('si');
    expect(await diary()).toEqual([]);
    expect((await press()).text).toContain('ya no está vigente');
  });

  test('a change that is too late goes to a person', async () => {
    const { patient, admin } = await dentalClinic(world);
    await admin.graphql('mutation { updateDiarySettings(input: { cutoffMinutes: 20160 }) { __typename } }');
    const { say, has, diary, withPerson } = patient();
    await has({ day: 'mon', time: '09:00' });
    expect((await say('cancelame el turno')).text).toContain('Falta poco');
    expect([(await diary()).length, await withPerson()]).toEqual([1, true]);
  });

  test('whoever waits is offered a freed time, and gets it on their yes', async () => {
    const { patient, reserve, admin, bot } = await dentalClinic(world);
    const { id } = await reserve({ day: 'mon', time: '09:00' });
    const { say, diary } = patient('Eva Gil');
    expect((await say('limpieza el lunes a las 9 con lopez')).buttons).toContain('Lista de espera');
    expect((await say('avisame si se libera')).text).toContain('lista de espera');
    await admin.graphql(`mutation { cancelBooking(booking: "${id}") { id } }`);
    await eventually(() => expect(bot.sent(1)).toHaveLength(3));
    expect((await say('cuanto sale la limpieza?')).text).toMatch(/55.*se liberó/s);
    expect(await diary()).toEqual([]);
    await say('si');
    expect(await diary()).toMatchObject([{ time: '09:00', name: 'Eva Gil', service: 'Limpieza' }]);
  });

  test('whoever left the waiting list is offered nothing, and a declined offer goes to the next', async () => {
    const { patient, reserve, admin, bot } = await dentalClinic(world);
    const { id } = await reserve({ day: 'mon', time: '09:00' });
    const [leaves, declines, takes] = ['Eva Gil', 'Leo Paz', 'Sol Rey'].map((name) => patient(name));
    for (const { say } of [leaves, declines, takes])
      await say('limpieza el lunes a las 9 con lopez', 'Lista de espera');
    expect((await leaves.say('sacame de la lista de espera')).text).toContain('Ya no estás');
    await admin.graphql(`mutation { cancelBooking(booking: "${id}") { id } }`);
    await eventually(() => expect(bot.sent(2)).toHaveLength(3));
    expect((await declines.say('no gracias, ya no me sirve')).text).toContain('no reservé nada');
    await eventually(() => expect(bot.sent(3)).toHaveLength(3));
    await declines.say('si');
    await takes.say('si');
    expect(bot.sent(1)).toHaveLength(3);
    expect(await declines.diary()).toEqual([]);
    expect(await takes.diary()).toMatchObject([{ time: '09:00', name: 'Sol Rey' }]);
  });
});

describe('with one resource and no services, through the API', () => {
  async function clinic(resource = {}, language = 'es', id = 'clinica') {
    const made = await tenantWith(world, id, language);
    await addResource(made.admin, { noticeMinutes: 60, ...resource });
    return made;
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
      expect(question.response).toContain(slot);
      expect(await bookingsOf(admin)).toEqual([]);
      expect(await say(question.buttons[0])).toMatchObject({
        path: 'flow',
        total_tokens: 0,
        response: expect.stringContaining(confirmed),
      });
      expect((await say(menu[1])).response).toContain(slot);

      const [yes] = (await say(menu[2])).buttons;
      expect(await bookingsOf(admin, 'name status')).toEqual([{ name: 'Ana Pérez', status: 'CONFIRMED' }]);
      expect((await say(yes)).response).toContain(cancelled);
      expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CANCELLED' }]);
      const steps = (await admin.runs(agent, 'steps { warning ok }')).flatMap((run) => run.steps);
      expect(steps.filter(({ warning, ok }) => warning || ok === false)).toEqual([]);
    },
  );

  test('a time that staff booked for them meanwhile is said to be theirs', async () => {
    // With no notice, staff and customers have the same first time.
    const { admin, say } = await clinic({ noticeMinutes: 0 });
    const [slot] = (await say('quiero una cita lo antes posible')).buttons;
    await say(slot, 'Ana Pérez');
    const { availableSlots, contacts } = await admin.graphql(
      '{ availableSlots { startsAt } contacts { nodes { id } } }',
    );
    await book(admin, availableSlots[0].startsAt, { contact: contacts.nodes[0].id });
    expect((await say('Confirmar')).response).toBe(`Ya tienes una cita el **${slot}**.`);
    expect(await bookingsOf(admin, 'status')).toEqual([{ status: 'CONFIRMED' }]);
  });

  test('a customer at the limit of bookings is told to cancel one, and another sees none of them', async () => {
    const { admin, agent, say } = await clinic();
    const another = () => say('quiero otra cita, soy Ana Pérez', 'el primero', 'Confirmar');
    for (let count = 0; count < 10; count++) await another();
    expect((await another()).response).toContain('máximo de citas');
    for (const text of ['¿cuándo es mi cita?', 'hola, quiero cancelar mi cita'])
      expect((await customer(admin, agent, 'other')(text)).response).toBe('No tienes citas pendientes.');
  });

  test('a full calendar is told apart from one with no hours, which the run names', async () => {
    const full = await clinic({ hours: daily('09:00', '10:00'), horizonDays: 1, noticeMinutes: 0 });
    const { availableSlots } = await full.admin.graphql('{ availableSlots { startsAt } }');
    for (const { startsAt } of availableSlots) await book(full.admin, startsAt);
    expect((await full.say('quiero una cita')).response).toContain('no quedan horarios libres');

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
});

test('a note is kept on the booking, whether it comes before or after the yes', async () => {
  const { say, diary } = (await dentalClinic(world)).patient();
  await say('una limpieza el martes a las 10, uso silla de ruedas', 'Eva Gil', 'sí');
  expect(await diary()).toMatchObject([{ notes: expect.stringContaining('silla de ruedas') }]);
  await say('ah, y soy alérgica al látex');
  expect(await diary()).toMatchObject([{ notes: expect.stringMatching(/silla de ruedas.*látex/s) }]);
});

test('a weekday that is ruled out stays so in a later week', async () => {
  const { say } = (await dentalClinic(world)).patient();
  expectTimes(
    await say('a cleaning the week after next, any day but monday or tuesday'),
    /^(Wed|Thu|Fri|Sat)/,
  );
});
