import { expect, test } from 'vitest';
import { frontDesk } from './desk.js';

// The messages are model-written and model-labelled. " | " parts those of one conversation.

const NAME = 'limpieza el jueves a las 10';
const CONFIRM = `${NAME}, soy Eva Gil`;
const SERVICE = 'turno el jueves a las 10';

/** The last reply. With `booked`, they have Friday the 12th at 10:00, and then a cleaning on Monday the 15th. */
function talk(messages: string, booked = 0) {
  const desk = frontDesk();
  if (booked > 0) desk.add(10);
  if (booked > 1) desk.add(20, { service: 'Limpieza' });
  return desk.say(...messages.split(' | '));
}

test.each([
  ['quiero un blanqueamiento', /^No encuentro ese servicio. Puedo reservar: Consulta, Limpieza.\n\n¿Qué/],
  ['do you do braces?', /I can book: Consulta, Limpieza/],
  [`${SERVICE} | lo de siempre`, /Puedo reservar: Consulta/],
  ['turno con gomez el jueves', /^No encuentro a Gomez .* Dra. López, Dr. Ruiz/],
  [`${CONFIRM} | si, con la doctora Okafor | si, con la doctora Okafor`, /^No encuentro a Okafor.*¿Reservo/s],
  ['quiero un turno, estoy con dolor', /^¿Qué servicio/],
  ['quiero un turno, estoy con dolores', /^¿Qué servicio/],
  ['quiero un turno, ando con acidez', /^¿Qué servicio/],
  ['quiero un turno con rapidez', /^¿Qué servicio/],
  ['quiero un turno con Dolores', /^No encuentro a Dolores/],
  ['quiero un turno con Benavidez', /^No encuentro a Benavidez/],
  ['quiero un turno con mendez', /^No encuentro a Mendez/],
  ['el 31 de febrero', /^No encuentro esa fecha/],
  ['quiero una limpieza | el 31 de abril', /^No encuentro esa fecha.*horarios/s],
])('what the business lacks is said: %s', async (messages, reply) => {
  expect((await talk(messages)).text).toMatch(reply);
});

test.each([
  ['quiero un turno | soy Eva Gil', /^Anotado.\n\n¿Qué servicio/],
  [`${SERVICE} | a la mañana si puede ser | limpieza | eva gil`, /11\/3 10:00/],
  [`${SERVICE} | que me chequen una muela | eva gil`, /\(Consulta\)/],
  ['quiero un turno | zzz | soy Eva Gil | qqq | el jueves a las 10 | xxyy', /una persona del equipo\?$/],
  ['hola | como estas | todo bien?', /^Puedo reservar/],
  ['turno para mi hijo | tiene 7 años', /^¿Qué servicio/],
  ['need to see a dentist asap, tooth broke', /emergency number/],
  ['quiero una limpieza | salgo a las 3, el lunes a las 4 | eva gil', /15\/3 16:00/],
  [`${CONFIRM} | me equivoque de dia`, /^Estos horarios/],
  [`${CONFIRM} | si | ah y otra para mi marido | limpieza | el lunes a las 9`, /^¿A nombre de quién/],
  [`${NAME} | el mio? pedro diaz`, /de Pedro Diaz\?$/],
  [`${NAME} | apellido gomez, nombre luis`, /de Luis Gomez\?$/],
  [`${NAME} | john smith 555 123 4567`, /de John Smith\?$/],
  [`${NAME} | ni idea, swiss medical`, /nombre de quién/],
])('an answer that is not the expected one is heard: %s', async (messages, reply) => {
  expect((await talk(messages)).text).toMatch(reply);
});

test('the open question is asked again in the language that they changed to, and a yes answers it', async () => {
  const { say } = frontDesk();
  const { text, last } = await say(CONFIRM, 'how much is it?');
  expect([text, last.buttons[0]]).toEqual([expect.stringContaining('Shall I book'), 'Confirm']);
  expect((await say('Confirm')).writes).toHaveLength(1);
});

test.each([
  ['se me complico el viernes, tenes algo el lunes?', /^Vamos a cambiar/],
  ['can we do monday instead', /^Let's move/],
  ['is it possible to come in earlier on friday', /move your appointment/],
  ['no voy a alcanzar a llegar el viernes, me la puede recorrer', /^Vamos a cambiar/],
  ['im sick, gonna have to skip friday', /move it or cancel it/],
  ['i wont be needing that appt anymore', /move it or cancel it/],
  ['remind me when im coming in', /^Your upcoming/],
  ['quiero una limpieza el lunes, el martes no puedo', /^Estos horarios/],
])('"%s", from somebody with a booking, is about it or not', async (messages, reply) => {
  expect((await talk(messages, 1)).text).toMatch(reply);
});

test('"cancel the other" spares the one that is named', async () => {
  expect((await talk('solo voy a ir a la limpieza, cancela la otra', 2)).text).toMatch(/^¿Cancelo.*Consulta/);
});

test.each([
  [`${CONFIRM} | si querida gracias`, 1],
  [`${CONFIRM} | yes see u soon`, 1],
  [`${CONFIRM} | see you soon`, 0],
  [`${CONFIRM} | yes thats right thank you for your help`, 1],
  [`${CONFIRM} | si tesoro gracias | si tesoro gracias`, 1],
  [`${CONFIRM} | si, el jueves tesoro | si, el jueves tesoro`, 1],
  [`${CONFIRM} | ok gracias por la info`, 0],
  [`${CONFIRM} | gracias por la atencion`, 0],
  [`${CONFIRM} | si, le pregunto a mi marido`, 0],
  ['cancela mi cita | si perdon por las molestias', 1],
  ['cancel my appt | yes please, ill rebook later', 1],
  ['cancela mi cita | perdon por las molestias', 0],
  ['cancel my appt | ill rebook later', 0],
  ['cambiar mi turno al lunes a las 4 | si mucho mejor', 1],
])('a courtesy neither spoils a yes nor is one: %s', async (messages, count) => {
  expect((await talk(messages, 1)).writes).toHaveLength(count);
});

test.each([
  'sacame de la lista de espera',
  'ya no quiero estar en la lista de espera',
  'borrame de la lista',
  'take me off the waiting list',
  'remove me from the waitlist please',
])('"%s" leaves the waiting list', async (text) => {
  expect((await talk(text)).text).toMatch(/^(Ya no estás en|You're no longer on)/);
});

test.each([
  ['limpieza el lunes, soy Eva Gil | el primero q tengas el lunes a la tarde', /^¿Reservo.*15\/3 16:00/],
  ['a cleaning please, im Eva Gil | friday | the earliest one on friday', /^Shall I book.*12\/3 09:00/],
  ['limpieza el lunes, soy Eva Gil | lo antes posible el martes', /^Estos horarios/],
])('the earliest of a day that is listed is taken: %s', async (messages, reply) => {
  expect((await talk(messages)).text).toMatch(reply);
});

test.each([
  "We're moving house so I won't be needing Friday's appointment any more",
  'i no longer need my friday appointment',
])('"%s" gives that booking up', async (text) => {
  expect((await talk(text, 2)).text).toMatch(/12\/3 10:00.*move it or cancel it/s);
});

test.each([
  'tengo dos citas y nomas voy a poder ir a la limpieza, la otra quitemela',
  'tengo dos turnos, voy a la limpieza, el otro borralo',
])('"%s" cancels, and does not move', async (text) => {
  expect((await talk(text, 2)).text).toMatch(/^¿Cancelo.*Consulta/);
});

test('thanks in place of a yes write nothing, and twice bring the offer of a person', async () => {
  const { say, bookings } = frontDesk();
  expect((await say(CONFIRM, 'chachi gracias')).text).toMatch(/¿Reservo/);
  expect((await say('chachi gracias')).text).toMatch(/una persona del equipo\?$/);
  expect(bookings).toEqual([]);
  expect((await talk(`${CONFIRM} | brill thanks`)).writes).toHaveLength(1);
});

test.each([
  ['quiero una consulta, que llevo desde el domingo con una molestia', '11/3'],
  ['desde el domingo me duele una muela, quiero una consulta', '11/3'],
  ['quiero una consulta, estoy libre desde el domingo', '15/3'],
  ['quiero una consulta desde el domingo porque me duele una muela', '15/3'],
])('the day since which something hurts is not a wanted one: %s', async (text, day) => {
  expect((await talk(text)).last.buttons[0]).toContain(day);
});

test.each([
  [`${SERVICE} | just to see the dr about my knee | Eva Gil`, /11\/3 10:00.*\(Consulta\)/],
  [`${SERVICE} | whichever is the normal one | Eva Gil`, /11\/3 10:00.*\(Consulta\)/],
  [`${SERVICE} | ive had a bad cough for a week | Eva Gil`, /11\/3 10:00.*\(Consulta\)/],
  ['tengo tos y fiebre desde hace una semana', /^¿Qué servicio/],
  ['do you do whitenings?', /I can book: Consulta, Limpieza/],
  [`${CONFIRM} | actually make it the checkup instead, how long is that`, /^Consulta: .*\(Consulta\) for/s],
  [`${CONFIRM} | mejor una consulta, cuanto sale?`, /^Consulta: .*\(Consulta\) a nombre/s],
  [`${NAME} | ay no, mejor la consulta, cuanto cuesta esa | Eva Gil`, /\(Consulta\) a nombre/],
  ['cuanto sale la limpieza? es para mi hija, el lunes', /^Limpieza: .*horarios están libres/s],
  [`${CONFIRM} | sorry, how much is a checkup?`, /^Consulta: .*\(Limpieza\) for/s],
])('the service is heard however it is put: %s', async (messages, reply) => {
  expect((await talk(messages)).text).toMatch(reply);
});

test.each([
  [`${NAME} por favor, Tomás Vega`, /de Tomás Vega\?$/],
  [`${NAME}, María López`, /nombre de quién/],
  [`${NAME}. Dolores de muelas`, /nombre de quién/],
  [`${NAME} | José Ortega y Gasset`, /de José Ortega y Gasset\?$/],
  [`${NAME}, shes Emma Hall`, /de Emma Hall\?$/],
  [`${NAME}, es para Swiss Medical`, /nombre de quién/],
  [`${NAME} para mi hijo. Gracias, Tomás Vega`, /nombre de quién/],
  [`${NAME} | Quick question, is there parking?`, /nombre de quién/],
  [`${NAME}, soy Elena Blanco | sí, pago por banco`, /de Elena Blanco\?$/],
  [`${NAME}, soy Marta Gil | perdon, el marte mejor`, /de Marta Gil\?$/],
  [
    'a cleaning on thursday at 10 | Hannah Price. is there parking btw',
    /^I don't have an answer.*for Hannah Price\?$/s,
  ],
  [`${NAME}, soy Norma Gimenez | perdon es Jimenez con J`, /de Norma Jimenez\?$/],
  [`${NAME}, soy Robert Millar | oops its Miller not Millar`, /Robert Miller\?$/],
  [`${NAME}, soy Eva Ospino | ay no, es Ospina, lo escribi mal`, /de Eva Ospina\?$/],
  [`${NAME}, soy Margret Hill | sorry its Margaret not Margret`, /Margaret Hill\?$/],
  [`${NAME}, soy Marta Gil | mejor el martes`, /16\/3 10:00.*de Marta Gil\?$/],
])('a name is taken only where it is one: %s', async (messages, reply) => {
  expect((await talk(messages)).text).toMatch(reply);
});

test.each([
  ['09', 'can we move mine to the week after, same day same time', '16/3 10:00'],
  ['09', 'pasalo a la semana que viene, mismo dia y hora', '16/3 10:00'],
  ['12', 'move my appointment to the day before, same time', '11/3 10:00'],
  ['15', 'pasar mi turno al dia siguiente a la misma hora', '16/3 10:00'],
])('a move is counted from its booking, on the %s: %s', async (date, text, slot) => {
  const { say, add } = frontDesk();
  add(10).starts_at = `2027-03-${date}T10:00:00+00:00`;
  expect((await say(text)).text).toMatch(new RegExp(`(to|al) \\*\\*${slot}`));
});

test.each([
  ['quiero un turno | no no, quiero cancelar el turno', /^¿Cancelo.*12\/3 10:00/],
  ['limpieza el lunes | no, quiero cancelar el de Eva', /^¿Cancelo.*12\/3 10:00/],
  ['quiero un turno | cancelar', /no reservé nada/],
  ['i need an appointment | can i come an hour earlier', /to \*\*12\/3 09:00/],
  ['move my appointment | an hour earlier', /to \*\*12\/3 09:00/],
  ['can we push it 6 hours', /to \*\*12\/3 16:00/],
  ['move my friday 12th one to 5', /to \*\*12\/3 17:00/],
  ['can u move evas to 5', /to \*\*12\/3 17:00/],
  ['what time did i book again', /^Your upcoming/],
  ['somethings come up friday. anything monday instead? if not just cancel it', /^Let's move/],
  ['quiero cambiar el nombre del turno, es para Hector Rossi', /una persona de nuestro equipo/],
  ['a cleaning on monday | none of those work can someone just ring me', /a person from our team/],
])('the booking that they have is not lost from sight: %s', async (messages, reply) => {
  expect((await talk(messages, 1)).text).toMatch(reply);
});

test.each([
  ['I need another cleaning | an hour earlier', /^These times/],
  ['I need another appointment | forget it, cancel this booking', /booked nothing/],
  ['do I pay cash for my checkup on friday at 10?', /^I don't have an answer for that.$/],
  ['pls stop the offers, still want appt reminders tho', /^I don't have an answer/],
  ['se puede entrar en silla de ruedas?', /^No tengo una respuesta/],
  ['should I bring records to the clinic?', /^I don't have an answer/],
  ['necesito alguien que me ayude con un turno', /^¿Qué servicio/],
  ['quiero otro turno para mi hijo, ponerlo a su nombre', /^¿Qué servicio/],
  ['move my appointment to monday at 4, no need to change the name', /to \*\*15\/3 16:00/],
  ['move it to next week, doesnt have to be the same day', /These times are free/],
])('nor is it taken for what they mean: %s', async (messages, reply) => {
  expect((await talk(messages, 1)).text).toMatch(reply);
});

test.each([
  ['a cleaning thursday, im Eva Gil | 4 works', '11/3 16:00'],
  ['a cleaning thursday, im Eva Gil | 4', '11/3 17:00'],
  ['a cleaning thursday, im Eva Gil | 2 works', '11/3 10:00'],
])('a number is an hour of the list, or else a place in it: %s', async (messages, slot) => {
  expect((await talk(messages)).text).toContain(slot);
});

test('"the second one" is no hour, and the new time outlasts the question of which', async () => {
  expect((await talk('shift the second one to 5pm | the monday one', 2)).text).toMatch(/to \*\*15\/3 17:00/);
});

test('a no with a date that cannot be read does not end the move', async () => {
  expect((await talk('move my appointment | no, thursday the 16th', 1)).text).toMatch(/times are free/);
});

test('times that were ruled out one by one are not offered', async () => {
  const { last } = await talk('a cleaning any day but thursday or monday, cant do mornings');
  expect(last.buttons.slice(0, -2).map((label) => label.slice(0, 10))).toEqual([
    '12/3 16:00',
    '12/3 17:00',
    '16/3 16:00',
    '16/3 17:00',
  ]);
});

test('a question about the hours, in shorthand, does not ask for the time in it', async () => {
  expect((await talk('limpieza el jueves | hasta q hora estan? salgo a las 7')).text).not.toMatch(
    /No tengo lugar/,
  );
});

test('asking again for the day that was just listed takes its first time', async () => {
  expect((await talk('limpieza el lunes, soy Eva Gil | el lunes')).text).toMatch(/^¿Reservo.*15\/3 09:00/);
});
