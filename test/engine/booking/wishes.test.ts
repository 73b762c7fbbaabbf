import { describe, expect, test } from 'vitest';
import { newTask } from '../../../src/engine/booking/state.js';
import { TimeSearch } from '../../../src/engine/booking/times.js';
import { ANY_TIME, addDays, addMinutes, onDay } from '../../../src/engine/booking/wish.js';
import { frontDesk } from './desk.js';

// The messages are model-written and model-labelled. " | " parts those of one conversation.

/** The times that the last reply lists. Thursday 11, Friday 12, Monday 15 and Tuesday 16 have 9, 10, 16 and 17. */
async function offered(messages: string, desk = frontDesk()) {
  const { last, writes } = await desk.say(...messages.split(' | '));
  expect(writes).toEqual([]);
  return last.buttons.flatMap((label) => /^(\d+)\/3 (\d+)/.exec(label)?.slice(1).join('@') ?? []).join(' ');
}

const LATE = '11@16 11@17 12@16 12@17 15@16 15@17 16@16 16@17';

test.each([
  ['I need a cleaning | as late as possible', LATE],
  ['quiero una limpieza | la última hora que tengan', LATE],
  ['quiero un turno lo más tarde posible | limpieza', LATE],
  ['quiero un turno | el último turno que tengan | consulta', LATE],
  ['Thursday, as late as you can', '11@16 11@17'],
  ['limpieza el jueves | lo más tarde posible', '11@16 11@17'],
  ['limpieza el jueves | el jueves lo más tarde posible', '11@16 11@17'],
  ['limpieza el jueves a las 9, soy Eva Gil | sí, pero lo más tarde posible', '11@16 11@17'],
  ['limpieza el viernes por la mañana, lo más tarde que se pueda', '12@09 12@10'],
  ['limpieza el jueves lo más tarde posible | mejor el lunes', '15@16 15@17'],
  ['limpieza el jueves lo más tarde posible | otros horarios', '11@09 11@10'],
  ['limpieza el jueves lo más tarde posible | el lunes a cualquier hora', '15@09 15@10 15@16 15@17'],
  ['limpieza el sábado lo más tarde posible', '15@16 15@17 16@16 16@17'],
])('the latest times are offered: %s', async (messages, times) => {
  expect(await offered(messages)).toBe(times);
});

test('the last of the latest times is taken when they ask for it again', async () => {
  const again = 'el último hueco que tengan';
  const { text } = await frontDesk().say('limpieza el jueves, soy Eva Gil', again, again);
  expect(text).toContain('11/3 17:00');
});

test('a yes that speaks of the latest time, which they chose, asks for no new list', async () => {
  const desk = frontDesk();
  const asked = ['limpieza el jueves lo más tarde posible, soy Eva Gil', 'la última'];
  const { text, writes } = await desk.say(...asked, 'si, el ultimo del dia perfecto');
  expect([text, writes]).toEqual([expect.stringMatching(/Reservo.*11\/3 17:00/), []]);
});

test('a booking is moved to the end of its own day', async () => {
  const desk = frontDesk();
  desk.add(10);
  expect(await offered('move my appointment as late as possible', desk)).toBe('12@16 12@17');
});

test.each([
  ['a cleaning, Tuesdays or Thursdays from the week of the 18th', '16@09 16@10 16@16 16@17'],
  ['quiero una limpieza | cualquier lunes después del 11', '15@09 15@10 15@16 15@17'],
  ['limpieza martes o viernes a partir del 12 | por la tarde', '12@16 12@17 16@16 16@17'],
  ['limpieza martes o viernes a partir del 12 | lo más tarde posible', '12@16 12@17 16@16 16@17'],
  ['limpieza martes o viernes a partir del 12 | el viernes no puedo', '16@09 16@10 16@16 16@17'],
  ['limpieza los sábados a partir del 13 por la mañana', '15@09 15@10 16@09 16@10'],
])('recurring weekdays are kept to while they have times: %s', async (messages, times) => {
  expect(await offered(messages)).toBe(times);
});

test('the waiting list is joined for the first of the wished weekdays, and for no day between them', async () => {
  const desk = frontDesk();
  await desk.say('limpieza los martes de abril, soy Eva Gil', 'ponme en lista de espera');
  expect(desk.waits.map(({ from, to }) => `${from.slice(5)} ${to.slice(5)}`)).toEqual([
    '04-06 04-06',
    '04-13 04-13',
    '04-20 04-20',
    '04-27 04-27',
  ]);
});

describe('in a diary that gives only a sample', () => {
  /** Every five minutes from 08:00 to 19:55, on all days but `full`. It never gives the end of a long result. */
  async function starts(wishes, full = '') {
    const query = async (_, { from, to, after = '', limit }) => {
      const slots = [];
      for (let day = from; day <= to; day = addDays(day, 1))
        for (let time = '08:00'; time < '20:00' && day !== full; time = addMinutes(time, 5))
          if (time >= after) slots.push({ resource: 'A', starts_at: `${day}T${time}:00Z` });
      return { slots: slots.filter((_, at) => at % Math.ceil(slots.length / limit) === 0) };
    };
    const { slots } = await new TimeSearch({ query }, { ...newTask('book'), ...wishes }, undefined).find();
    return slots.map(({ starts_at }) => starts_at.slice(5, 16));
  }

  test("a day's very last times are found", async () => {
    expect(await starts({ when: [onDay('2027-03-11')], latest: true })).toEqual([
      '03-11T19:50',
      '03-11T19:55',
    ]);
  });

  test('a weekday that is full gives way to that of the next weeks', async () => {
    const fridays = { ...ANY_TIME, days: { from: '2027-03-21', to: '2027-05-19' }, weekdays: [5] };
    const days = (await starts({ when: [fridays] }, '2027-03-26')).map((start) => start.slice(0, 5));
    expect([...new Set(days)]).toEqual(['04-02', '04-09', '04-16', '04-23']);
  });
});
