import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsIn } from '../../../src/engine/guards/claims.js';
import { inventedPrice } from '../../../src/engine/guards/prices.js';

const lines = (text) => text.trim().split(/\n\s*/);
const deedsOf = (reply) => claimsIn(reply).map(({ deed }) => deed);

const CLAIMS = {
  booked: `
    Your appointment is booked for Thursday at 10.
    Great news! I've booked you in with Dr. Ruiz for tomorrow at 9:30 a.m.
    It is booked.
    it's booked, see you then
    Booked! Anything else?
    You're booked for Friday, anything else?
    No problem, your cleaning has been successfully scheduled.
    No worries it's booked
    I went ahead and reserved the 4 pm slot.
    ✅ **Appointment confirmed** for March 3
    Your booking with Dr. López on Thursday, March 5, at 10:00 is confirmed.
    I've got you down for Monday.
    The 10:00 slot is now yours.
    You're all set for Thursday at 10.
    I can confirm that your appointment is booked.
    Thursday at 10 is booked for you. Feel free to ask about other days.
    Your check-up is scheduled for May 4.
    Your order has been placed.
    Your appointment is confirmed and if you need anything, just write.
    Listo, tu turno quedó reservado para el jueves a las 10.
    ¡Perfecto! Ya te agendé con la Dra. López.
    ya te reserve el turno del martes
    Sí, tu cita está confirmada. ¿Algo más?
    Quedaste agendado para mañana.
    Turno confirmado 👍
    Reservado para el viernes a las 4 y media.
    He reservado tu cita.
    Su cita ha sido programada con éxito.
    Te anoté para el lunes.
    Te dejé anotada el martes a las 9.
    Perfecto, te agendo para el jueves a las 10.
    Listo, ya está reservado.
    Acabo de reservarte el horario.
    Ya tenés tu turno para el jueves.
    Te esperamos el jueves a las 10.
    No te preocupes, ya quedó agendada.
    Tu reserva está hecha.
    Tu pedido fue registrado.
    No need to call, your appointment is booked.
    I'm happy to confirm your appointment for Thursday.
    Genial, ya quedó tu turno para el jueves.
    Dale, te dejo agendado el jueves a las 10.
    Se agendó tu cita para el lunes.`,
  moved: `
    I've moved your appointment to Friday.
    Your booking has been rescheduled.
    Done, I changed it to 4 pm.
    It's been moved to Monday.
    Rescheduled to Tuesday at 9.
    Listo, pasé tu turno al jueves.
    Tu cita fue reprogramada para el viernes.
    Ya lo cambié para las 5.
    Your cleaning has been moved to Wednesday.
    Modifiqué la reserva.
    Te lo moví al lunes.
    Tu reserva pasó al jueves 5 de marzo a las 10:00.
    Tu turno quedó cambiado.`,
  cancelled: `
    Your appointment has been cancelled.
    I canceled it for you.
    Cancelled. Hope to see you soon!
    That's cancelled now.
    I have removed your booking.
    Your cancellation is confirmed.
    Listo, cancelé tu turno.
    Tu cita quedó cancelada.
    Ya está anulada.
    Di de baja tu turno del martes.
    Se canceló la reserva.
    Since you can't come I have cancelled the appointment.
    Procedí a cancelar tu cita.
    Turno cancelado. ¿Quieres otro?`,
  done: `
    Done! Anything else?
    You're in! Friday 3pm with Dr López.
    Ya quedó: jueves 10:00 con la doctora.`,
};

const INNOCENT = `
  Shall I book Thursday at 10?
  Would you like it booked for Friday, or is Monday better?
  Is your appointment booked under another name?
  Your appointment is not booked yet.
  I haven't booked anything.
  Nothing has been cancelled.
  I couldn't move your appointment.
  Once you confirm, your appointment is booked.
  Your booking is confirmed once you pay the deposit.
  It will be booked as soon as you give me your name.
  Your appointment can be cancelled up to 24 hours before.
  Appointments cancelled with less than a day's notice are charged.
  Appointments are booked in 30 minute slots.
  If you have booked online, bring your ID.
  Sorry, 10:00 is already booked. I have 11:00 free.
  We are fully booked on Monday.
  Dr. Ruiz is booked all morning.
  That slot is booked, but 4 pm is open.
  We have moved to 12 High Street.
  I'll check whether it is booked.
  To get it booked I need your name.
  I have added you to the waiting list.
  I've checked your appointment.
  You have no appointments booked.
  You don't have an appointment on Thursday at 10.
  ¿Quieres que te reserve el jueves a las 10?
  queres que lo cancele?
  Dime el día para que te agende.
  ¿Te lo reservo?
  Te agendo el jueves a las 10, ¿te parece?
  Tu turno todavía no está reservado.
  No pude cancelar la cita.
  No he cancelado nada.
  Si confirmas, queda reservado.
  Queda reservado cuando pagues la seña.
  Tu cita quedará confirmada al pagar.
  Para que quede reservado necesito tu nombre.
  Ese horario ya está reservado.
  Lo siento, las 10 está reservado por otra persona.
  Los turnos se cancelan con 24 horas de aviso.
  Puedes cancelar tu turno hasta un día antes.
  Las citas canceladas tarde se cobran.
  Tengo lugar pasado mañana a las 10.
  Te anoté en la lista de espera.
  Revisé tu turno.
  Te reservaré el horario apenas me des tu nombre.
  Tienes turno disponible el jueves a las 10 o a las 11.
  No tienes ninguna cita agendada.
  Parking is reserved for patients.
  Just say yes and you're booked.
  Dime tu nombre y te lo reservo.
  Ese turno ya fue reservado.
  Listo, ¿qué día prefieres?
  Listo, tus datos quedaron registrados.
  La factura ya está cancelada.
  Ya te paso con una persona.
  Listo, tengo estos horarios libres.
  Voy a reservar el jueves 5 de marzo a las 10:00.`;

test.for(Object.entries(CLAIMS))('finds what says that something was %s', ([deed, texts]) => {
  expect(lines(texts).filter((text) => !deedsOf(text).includes(deed))).toEqual([]);
});

test('questions, denials, conditions, policies and taken times are no claims', () => {
  expect(lines(INNOCENT).filter((text) => deedsOf(text).length > 0)).toEqual([]);
});

test('each claim of a sentence keeps its own times', () => {
  expect(claimsIn('I cancelled Tuesday at 9 and booked Friday at 4.')).toMatchObject([
    { deed: 'cancelled', text: expect.not.stringContaining('friday') },
    { deed: 'booked', text: expect.not.stringContaining('tuesday') },
  ]);
});

const SOURCES = [
  '{"records":[{"id":"0190c1de-7a55-7c11-8000-555555555555","name":"Limpieza","price":4500,"minutes":30},{"name":"Cap","price":19.9,"stock":77}],"total":2}',
  'Open 9:00 to 18:00. Whitening: $12.000. Shipping is 600 pesos. A visit takes 45 minutes. 10% off in cash.',
];

test.for([
  'La limpieza cuesta $4.500.',
  'A cleaning is $4,500.00, and takes 30 minutes.',
  'Sale cuatro mil quinientos pesos.',
  'El blanqueamiento sale 12 mil.',
  'The cap costs 19,90 €.',
  'Two cleanings come to $9,000.',
  '3 caps are $59.70.',
  'Limpieza $4500 y blanqueamiento $12000: en total $16.500.',
  'Con el envío serían $5100.',
  'With 10% off it is $4,050.',
  'Whitening is $7,500 more.',
  'Son 3 cuotas de $4000.',
  'We open at 9, at 1200 High Street. Call 555 0100.',
  'Is your budget under $50?',
  'El pedido sale en 3 días.',
  'No es gratis.',
  'Thursday is free.',
])('lets "%s" through', async (reply) => {
  expect(await inventedPrice(reply, SOURCES, [])).toBeUndefined();
});

test.for([
  ['La limpieza cuesta $3.500.', '3500'],
  ['It costs 30.', '30'],
  ['That is $45.', '45'],
  ['The cap is 77 dollars.', '77'],
  ['It is only USD 2.', '2'],
  ['Sale cinco mil pesos.', '5000'],
  ['It is forty-five euros.', '45'],
  ['Unos 8 mil pesos.', '8000'],
  ['El precio de la consulta es de 7000.', '7000'],
  ['A filling is $9,000.', '9000'],
  ['Limpieza $4500 y blanqueamiento $12000: en total $15.000.', '15000'],
  ['¿Te reservo la limpieza por **$999**?', '999'],
  ['La primera consulta es gratis.', 'gratis'],
])('holds "%s" back', async ([reply, price]) => {
  expect(await inventedPrice(reply, SOURCES, [])).toBe(price);
});

test('a price is the same in every notation, and another is not', async () => {
  const written = (cents, locale) =>
    (cents / 100).toLocaleString(locale, { minimumFractionDigits: cents % 100 ? 2 : 0 });
  const locale = fc.constantFrom('en-US', 'es-AR', 'de-DE', 'fr-FR');
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 100, max: 1e9 }), locale, locale, async (cents, given, said) => {
      const sources = [`Price: ${written(cents, given)} €`];
      expect(await inventedPrice(`It is $${written(cents, said)}.`, sources, [])).toBeUndefined();
      expect(await inventedPrice(`It is $${written(cents + 100, said)}.`, sources, [])).toBeDefined();
    }),
    { seed: 16 },
  );
});
