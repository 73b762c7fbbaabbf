import { describe, expect, test } from 'vitest';
import { localeOf } from '../../../src/engine/language/locale.js';
import { fits, type ReadingContext } from '../../../src/engine/language/reading.js';
import { summary, tableOf } from './summary.js';

const FIELDS = ['when', 'not', 'old', 'unread'] as const;
const times = (text: string, context?: Partial<ReadingContext>): string => summary(text, FIELDS, context);

const reads = tableOf(FIELDS);

describe('days', () => {
  reads(
    'are read by name, date and distance',
    `
    mañana | mñn | tmrw | el día de mañana | mañana jueves → 11
    pasado mañana | the day after tomorrow | en un par de días | este viernes → 12
    este miércoles | hoy miércoles | today if poss → 10
    el miércoles | de hoy en ocho | a week today | la próxima semana el miércoles → 17
    jueves 18 | el dieciocho | thurs the 18th | 18/3 | 18-03-2027 | 2027-03-18 | March 18 | 18mar | el 18 que es jueves → 18
    treinta y uno de marzo | el último día del mes | the thirty-first → 31
    el 5 | 5/4 | el 5 del mes que viene | el primer lunes de abril → 04-05
    el 3 de enero | jan 3rd → 2028-01-03
    el lunes de la otra semana, el 22 | monday week → 22`,
  );

  reads(
    'may be ranges',
    `
    la semana que viene | la semana q entra | next week's best → 15..21
    el finde | this weekend → 13..14
    del 15 al 19 | de lunes a viernes | entre el 15 y el 19 de marzo | march 15 thru 19 → 15..19
    la semana del 22 | w/c 22 march → 22..28
    antes del viernes → 10..11
    a partir del lunes → 15..05-14
    a principios de abril → 04-01..04-10
    a fin de mes → 21..31`,
  );

  reads(
    'survive typos',
    `
    el juebes | juevs | el jeuves | thrusday → 11
    el biernes | vierens | el viernes!!! | fridya → 12
    elmartes | el marte | tusday → 16`,
  );

  test('are counted in the zone of the agent', () => {
    const now = new Date('2027-03-11T01:30Z');
    expect(times('mañana', { now })).toBe('11');
    expect(times('mañana', { now, timezone: 'Europe/Madrid' })).toBe('12');
    expect(times('en dos horas', { now })).toBe('11 00:30');
  });

  test('in digits follow the locale, unless only the other order makes a date', () => {
    expect(times('4/5', { locale: 'en-US' })).toBe('04-05');
    expect(times('4/5', { locale: 'en-GB' })).toBe('05-04');
    expect(times('25/4', { locale: 'en-US' })).toBe('04-25');
  });

  test("an agent's locale is its own, or follows its language and zone", () => {
    expect(localeOf({ language: 'en', timezone: 'America/Chicago' })).toBe('en-US');
    expect(localeOf({ language: 'en', timezone: 'Europe/Dublin' })).toBe('en-GB');
    expect(localeOf({ language: 'es', timezone: 'America/Monterrey' })).toBe('es-MX');
    expect(localeOf({ language: 'es_MX', timezone: 'America/Chicago' })).toBe('es-MX');
    expect(localeOf({ locale: 'en-GB', language: 'en', timezone: 'America/Chicago' })).toBe('en-GB');
  });

  test('are counted from the day in question, and a weekday is the one that was offered', () => {
    expect(times('el día siguiente', { focus: '2027-03-22' })).toBe('23');
    expect(times('el jueves', { offered: [{ day: '2027-03-18' }, { day: '2027-03-19' }] })).toBe('18');
  });

  test('"hasta el lunes" is Monday in Mexico', () => {
    expect(times('hasta el lunes puedo', { locale: 'es-MX' })).toBe('15');
    expect(times('hasta el lunes puedo', { locale: 'es-ES' })).toBe('10..15');
  });
});

describe('times', () => {
  reads(
    'keep both readings until something chooses',
    `
    at 4 | a las cuatro | tipo 4 | 4ish → 16:00/04:00
    4 y media | half past four | half 4 | four thirty | 4.30 | a las 430 → 16:30/04:30
    cinco menos cuarto | cuarto para las cinco | quarter to five → 16:45/04:45
    a la una | at one → 13:00/01:00
    4 de la tarde | 4 p.m. | 16hs | evening 4 | a la tarde, a las 4 → 16:00
    noon | a las 12 del mediodía → 12:00
    mañana a las 9 de la mañana | a las 9 de la mañana de mañana → 11 09:00`,
  );

  reads(
    'may be parts of the day, or have one or two ends',
    `
    el jueves a la tarde | mañana x la tarde → 11 12:00-20:00
    mañana a la mañana | tomorrow am | jueves de mañana → 11 06:00-12:00
    esta tarde → 10 12:00-20:00
    después de las 5 | from 5 onwards | salgo de trabajar a las 5 | no puedo hasta las 5 | not before 5 → 17:00-24:00
    antes de las 11 | no later than 11 → 00:00-11:00
    entre las 3 y las 5 | de 3 a 5 de la tarde | 3-5pm | después de las 3 pero antes de las 5 → 15:00-17:00
    de diez a una → 10:00-13:00
    a la tarde después de las 5 → 17:00-20:00`,
  );

  test('a bare number is what was asked for', () => {
    expect(times('15', { expects: 'time' })).toBe('15:00');
    expect(times('15', { expects: 'date' })).toBe('15');
    expect(times('15')).toBe('unread 15');
  });
});

describe('several days or times', () => {
  reads(
    'are alternatives, which share or pair off',
    `
    martes o jueves → 16 or 11
    el 16, 17 o 18 | 16, 17 o 18 de marzo → 16 or 17 or 18
    martes o jueves de la semana que viene → 16 or 18
    lunes o martes a la tarde → 15 12:00-20:00 or 16 12:00-20:00
    lunes a la mañana o martes a las 17 → 15 06:00-12:00 or 16 17:00
    3 or 4 pm → 15:00 or 16:00`,
  );

  reads(
    'may be ruled out',
    `
    el lunes no puedo | cualquier día menos el lunes | any day but monday | monday's no good → not 15
    el lunes no puedo el martes si | no puedo el lunes, el martes? | en vez del lunes el martes | no es el lunes es el martes → 16; not 15
    que sea el 19 no el 18 → 19; not 18
    este viernes no, el siguiente → 19; not 12
    el lunes no puedo a la tarde → not 15 12:00-20:00
    mañana a las 16 no puedo, a las 17 sí → 11 17:00; not 11 16:00
    no puedo antes de medianoche → not 00:00-24:00
    para hoy no queda nada? | hoy no? → 10`,
  );

  reads(
    'are ruled out by a bare no when they are a habit',
    `
    no mornings | checkup, no mornings | mañanas no | no mañanas | nada de mañanas | i have no mornings free → not 06:00-12:00
    no, mornings | no mornings are better | no mornings only | no mornings available? | do you have no mornings? | solo puedo por las mañanas → 06:00-12:00
    no mondays or tuesdays | no lunes ni martes → not 15 or 16
    any day bar monday → not 15
    no weekends | los findes no puedo → not 13 or 14
    no 3 days from now | no, los sábados → 13`,
  );

  reads(
    'are ruled out together or apart',
    `
    any day but monday, cant do mornings | cant do monday and cant do mornings | no puedo el lunes ni por las mañanas → not 15 or 06:00-12:00
    i said no mornings, and not monday → not 06:00-12:00 or 15
    cant do monday mornings | los lunes no puedo por las mañanas → not 15 06:00-12:00
    cant do monday morning and tuesday afternoon → not 15 06:00-12:00 or 16 12:00-18:00`,
  );

  reads(
    'are near the day in focus when a bare date can be',
    `
    sorry i meant the 15th not the 14th → 04-15; not 04-14
    the 25th → 25`,
    { focus: '2027-04-14' },
  );

  reads(
    'may answer a list',
    `
    10 like i said | 10 for me | 10 para mi | 10 como te dije → 10:00/22:00
    a las 5 y 5 y media → 17:00/05:00 or 17:30/05:30
    9 for me and 10 for my wife → 09:00/21:00 or 10:00/22:00
    revisión para los dos | sí, esas dos | las dos me sirven | dos consultas →
    i'll be off work at 3 → 15:00-24:00
    cant get there til 4:30 → 16:30-24:00
    gotta be done before 11 → 00:00-11:00
    move my thursday 18th one to 5 → 17:00/05:00; old 18
    no, tuesday the 16th → 16
    friday the 16th | the 16th → 04-16`,
    { expects: 'time', offered: [{ day: '2027-04-16', time: '12:00' }] },
  );

  reads(
    'may be corrected, or only tell a story',
    `
    el lunes, perdón, el martes | monday, no wait tuesday | vuelvo el lunes así que el martes → 16
    el lunes rindo, el martes | el martes porque el lunes cobro | fui el lunes y quiero volver el martes → 16`,
  );

  reads(
    'say which booking is meant, and where it is to go',
    `
    pasar el del martes al jueves | move my tuesday appointment to thursday | no puedo ir el martes, tienen el jueves? → 11; old 16
    cambiar el turno de las 16 a las 18 → 18:00; old 16:00
    no puedo ir, se puede pasar al jueves? | cambiar mi turno para el jueves → 11
    cancelar el turno del jueves | reschedule tomorrow's appointment → old 11
    cancela el del martes y sacame uno el jueves → 11; old 16`,
  );
});

describe('what is no day or time', () => {
  reads(
    'is not read as one',
    `
    turno para mi hijo de 6 años | llego 10 min tarde | mi cel es 11 4567 8901 | sale 15000? | son $15.30 →
    buenas tardes | good morning | gracias, hasta mañana | mañana te confirmo | evening all →
    hace 3 días que me duele | fui el martes | cada 8 horas | es la primera vez | nací el 5 de mayo de 1980 →
    soy Abril | con el dr Julio | vivo en av 9 de julio 1234 | vivo en el 4º B | may I ask something →
    el primer horario | agua de mar | una manzana | hay nieve | lo tomo | no quiero abrir | the charge | los martillos →`,
  );

  reads(
    'or cannot be one is left unread',
    `
    el 31 de abril → unread 31 de abril
    a las 25:00 → unread 25:00
    el jueves 19 → 11 or 19; unread jueves 19
    el 10 de avrill → unread 10
    el martes después de semana santa → 16; unread semana`,
  );
});

test('a bare weekday fits its next day, or every such day', () => {
  const monday = {
    days: { from: '2027-03-15', to: '2027-03-15' },
    weekday: 1,
    times: [],
    hours: { from: '12:00', to: '20:00' },
  };
  expect(fits(monday, '2027-03-15', '12:00')).toBe(true);
  expect(fits(monday, '2027-03-15', '20:00')).toBe(false);
  expect(fits(monday, '2027-03-22', '12:00')).toBe(false);
  expect(fits(monday, '2027-03-22', '12:00', true)).toBe(true);
  expect(fits(monday, '2027-03-23', '12:00', true)).toBe(false);
});

describe('a wish', () => {
  const wishes = tableOf(['when', 'not', 'prefers']);

  wishes(
    'for weekdays holds from their start, until their end, or in their week or month',
    `
    mondays or wednesdays starting the 22nd | puedo lunes y miercoles a partir del 22 → 22..05-21 on 1,3
    tuesdays or thursdays from the week of the 18th → 15..05-14 on 2,4
    de lunes a miercoles a partir del 22 → 22..05-21 on 1,2,3
    martes y jueves hasta el 20 → 10..20 on 2,4
    any friday before the 30th | los viernes antes del 30 → 10..29 on 5
    any friday in april | los viernes del mes que viene → 04-01..04-30 on 5
    martes o jueves de la semana del 22 → 22..28 on 2,4
    no puedo los martes a partir del 20 → not 20..05-19 on 2
    los martes de abril a las 10 no puedo, a las 11 si → 04-01..04-30 on 2 11:00/23:00; not 04-01..04-30 on 2 10:00/22:00`,
  );

  wishes(
    'for one weekday is not tied to a date that is another matter',
    `
    el martes o a partir del 20 → 16 or 20..05-19
    el primer lunes de abril → 04-05
    del lunes hasta el 20 → 15..20
    hasta el 20 no puedo, los martes si → 16; not 10..19
    tuesday works, after the 20th im away → 16; not 21..05-19`,
  );

  test('against all days until a date is not narrowed by weekdays that follow it', () => {
    expect(summary('i cant until the 20th, tuesdays or thursdays', ['not'])).toMatch(/^10\.\.19(?: or |$)/);
  });

  wishes(
    'for the latest time is told from a delay, a limit and a booking of theirs',
    `
    lo mas tarde q se pueda porfa | as late as posible pls | la ultima hora que tengan → prefers latest
    whats the latest you have on friday → 12; prefers latest
    friday at the latest → 10..12
    im running late | cancel the last one | mi ultima cita | whats the latest i can cancel →`,
  );
});
