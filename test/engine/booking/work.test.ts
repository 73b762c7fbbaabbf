import { expect, test } from 'vitest';
import { MAX_READ } from '../../../src/engine/language/read.js';
import { frontDesk } from './desk.js';

const UNITS = [
  'JA',
  'Ja ',
  'Ana ',
  'A',
  'Ana y ',
  'Ana, ',
  ', ',
  '1',
  '9 y ',
  'no ',
  'de ',
  'limpieza y ',
  'el otro, ',
];

/** The least processor time of a few turns, which other work on the machine does not add to. */
async function cost(before: string[], text: string) {
  const tries = [];
  while (tries.length < 3) {
    const desk = frontDesk();
    desk.add(10);
    desk.add(20);
    await desk.say(...before);
    const start = process.cpuUsage();
    await desk.send(text);
    const { user, system } = process.cpuUsage(start);
    tries.push(user + system);
  }
  return Math.min(...tries);
}

test.each([
  ['no question', []],
  ['the service', ['quiero un turno']],
  ['the time', ['quiero una limpieza']],
  ['the name', ['limpieza el jueves a las 9']],
  ['the yes', ['limpieza el jueves a las 9, soy Eva Gil']],
  ['which booking', ['cancelar mi turno']],
])("a turn's work grows in step with a text that repeats itself, at %s", async (_, before) => {
  // Eight times the text would cost 64 times as much if the work were quadratic.
  const [FACTOR, ALLOWED, NOISE_MICROSECONDS] = [8, 24, 20_000];
  for (const unit of UNITS) {
    const costAt = (length: number) => cost(before, `${''.padEnd(length - 1, unit)}!`);
    const short = await costAt(MAX_READ / FACTOR);
    expect(await costAt(MAX_READ), unit).toBeLessThan(ALLOWED * short + NOISE_MICROSECONDS);
  }
});
