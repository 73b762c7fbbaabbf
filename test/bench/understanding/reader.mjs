// Scores the reader on the sets given, or on Turno's own, and times it. --misses lists what it did not get right,
// and --rows=odd or --rows=even takes half of each set.
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { read } from '../../../dist/src/engine/language/read.js';
import { machine, median } from '../report.mjs';
import { judge, loadSet, tally } from './reader-score.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { misses: { type: 'boolean' }, rows: { type: 'string' } },
});
const folder = fileURLToPath(new URL('messages/', import.meta.url));
const paths = positionals.length > 0 ? positionals : readdirSync(folder).map((name) => folder + name);

function print(title, verdicts) {
  const { of, right, missed, wrong } = tally(verdicts);
  const share = (count) => `${count} (${((100 * count) / of).toFixed(1)}%)`;
  if (of > 0)
    console.log(
      `  ${title}: of ${of}, right ${share(right)}, not read ${share(missed)}, wrong ${share(wrong)}`,
    );
}

console.log(machine());
const everyRow = [];
for (const path of paths) {
  const rows = loadSet(path).filter((_, at) => !flags.rows || (at % 2 === 0) === (flags.rows === 'odd'));
  everyRow.push(...rows);
  const results = rows.map((row) => judge(read, row));
  const own = rows[0]?.own;
  console.log(basename(path));
  for (const language of own ? ['es', 'en'] : []) {
    const messages = results.filter(({ row }) => row.locale.startsWith(language));
    print(
      `Whole messages, ${language}`,
      messages.map(({ all }) => all),
    );
  }
  const labelled = (columns) =>
    results.flatMap((result) => columns.flatMap((column) => (result.row[column] ? result[column] : [])));
  const invented = (columns) =>
    results.filter((result) => columns.some((column) => !result.row[column] && result[column] === 'wrong'))
      .length;
  print('Dates and times', labelled(['date', 'time']));
  print('Yes and no', labelled(['answer']));
  console.log(
    `  Read where there is no label: a date or time in ${invented(['date', 'time'])}, a yes or no in ${invented(['answer'])}`,
  );
  for (const { row, reading, ...verdicts } of flags.misses ? results : []) {
    if (own ? verdicts.all === 'right' : verdicts.date === 'right' && verdicts.time === 'right') continue;
    const { when, answer, unread } = reading;
    console.log(
      `${verdicts.all}: ${row.text} [${row.date} ${row.time} ${row.answer}] ${JSON.stringify({ when, answer, unread })}`,
    );
  }
}

// Processor time, so that a busy machine changes little. The clinic's names are there to be searched for.
const named = (...names) => names.map((name) => ({ id: name, names: [name] }));
const clinic = {
  timezone: 'America/Argentina/Buenos_Aires',
  resources: named('Dra. Ana López', 'Dr. Martín Ruiz'),
  services: named('Consulta', 'Limpieza', 'Blanqueamiento'),
};
function millisecondsEach(rows) {
  const rounds = Array.from({ length: 9 }, () => {
    const start = process.cpuUsage();
    for (const { text, now, locale } of rows) read(text, { ...clinic, now, locale });
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000 / rows.length;
  });
  return median(rounds).toFixed(2);
}
const text = everyRow
  .map((row) => row.text)
  .join(' ')
  .repeat(10)
  .slice(0, 16_000);
console.log(
  `A message: ${millisecondsEach(everyRow)} ms. One of 16,000 characters: ${millisecondsEach(Array(10).fill({ ...everyRow[0], text }))} ms.`,
);
