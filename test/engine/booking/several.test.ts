import { expect, test } from 'vitest';
import { frontDesk } from './desk.js';

// The messages are model-written and model-labelled. " | " parts those of one conversation.

async function booked(messages: string) {
  const { say, bookings } = frontDesk();
  const { text } = await say(...messages.split(' | '));
  expect(text).not.toMatch(/otra cita|other appointment/);
  return bookings.map(({ name, label, service }) => `${name} ${label.slice(0, 10)} ${service}`);
}

test.each([
  'limpieza el jueves a las 9 para mis dos hijos | Hugo y Lucía Martín | si | a las 10 | si',
  'cleaning thursday at 9 | hugo martín and lucía martín | yes | at 10 | yes',
  'turno el jueves a las 9 | limpieza para los dos | Hugo Martín | si | a las 10 | Lucía Martín | si',
  'quiero dos limpiezas el jueves a las 9 y a las 10, soy Hugo Martín | si | Lucía Martín | si',
  'my wife and i both need cleanings on thursday | 9 and 10 works | Hugo Martín | yes | Lucía Martín | yes',
  'two appointments thursday | 9 for me and 10 for my wife | cleaning | Hugo Martín | yes | Lucía Martín | yes',
  'cleaning thursday at 9 | Hugo Martín | yes and one for my son | at 10 | Lucía Martín | yes',
  'dos limpiezas el jueves a las 9 y a las 10 | Hugo Martín y mi hija Lucía Martín | si | si',
  'dos citas el jueves por la mañana | si, esas dos | limpieza | Hugo Martín | si | Lucía Martín | si',
])('two people get a booking each: %s', async (messages) => {
  expect(await booked(messages)).toEqual([
    'Hugo Martín 11/3 09:00 Limpieza',
    'Lucía Martín 11/3 10:00 Limpieza',
  ]);
});

test.each([
  ['una limpieza y una revision el jueves | a las 9 | Eva Gil | si | a las 10 | si', '11/3'],
  ['turno el jueves a las 9 | las dos cosas, limpieza y revision | Eva Gil | si | a las 10 | si', '11/3'],
  ['a cleaning on thursday and a checkup monday | at 9 | Eva Gil | yes | at 10 | yes', '15/3'],
])('two services get a booking each: %s', async (messages, day) => {
  expect(await booked(messages)).toEqual(['Eva Gil 11/3 09:00 Limpieza', `Eva Gil ${day} 10:00 Consulta`]);
});

test.each([
  'limpieza el jueves | a las 9 o a las 10 | las dos me sirven | Eva Gil | si',
  'cleaning thursday at 9 for my 2 year old | Eva Gil | yes',
  'cleaning thursday at 9, I have meetings back to back after that | Eva Gil | yes',
  'limpieza el jueves a las 9, tengo 2 caries y me duelen mis dos muelas | Eva Gil | si',
  'cleaning thursday at 9 and my tooth is sensitive | Eva Gil | yes',
  'I had a checkup and now I need a cleaning thursday at 9 | cleaning | Eva Gil | yes',
  'una limpieza y no una consulta, el jueves a las 9 | limpieza | Eva Gil | si',
  'cleaning thursday at 9, im Eva Gil | yep. also quit sending me the promo texts | yes',
])('one booking stays one: %s', async (messages) => {
  expect(await booked(messages)).toEqual(['Eva Gil 11/3 09:00 Limpieza']);
});

test('"both" picks no time that it turns down', async () => {
  const { last } = await frontDesk().say('two cleanings thursday morning', 'both are too early');
  expect(last.buttons[0]).toContain('11/3 16:00');
});
