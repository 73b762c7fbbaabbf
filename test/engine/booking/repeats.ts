// Long messages that repeat themselves, and a desk at each of the booking node's questions to send them to.
import { frontDesk } from './desk.js';

export const UNITS =
  'JA|Ja |Ana |A|Ana y |Ana, |, |1|9 y |no |de |limpieza y |el otro, |hay wifi? |lo mas tarde |los lunes desde el '.split(
    '|',
  );

/** It ends in another character, which is what makes a careless pattern backtrack. */
export const filled = (unit: string, length: number): string => `${''.padEnd(length - 1, unit)}!`;

/** What a customer says to reach each question. */
export const QUESTIONS: [name: string, before: string[]][] = [
  ['no question', []],
  ['the service', ['quiero un turno']],
  ['the time', ['quiero una limpieza']],
  ['the name', ['limpieza el jueves a las 9']],
  ['the yes', ['limpieza el jueves a las 9, soy Eva Gil']],
  ['which booking', ['cancelar mi turno']],
];

export async function deskAfter(before: string[]) {
  const desk = frontDesk();
  desk.add(10);
  desk.add(20);
  await desk.say(...before);
  return desk;
}
