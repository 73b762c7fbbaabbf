// What an operator sizes a machine by: whole bookings, more processes, and many businesses.
import { setTimeout as sleep } from 'node:timers/promises';
import { query } from '../postgres.mjs';
import { withProcessorTime } from '../processor-time.mjs';
import { median, summarize, whole } from '../report.mjs';
import { alternate, startSubject, startSubjects } from '../subjects.mjs';
import { crowd, patients, RULE, TURNS_A_BOOKING } from '../workload.mjs';

const ROUNDS = 3;
const AT_ONCE = 64;
const BUSINESSES = Number(process.env.BENCH_BUSINESSES ?? 1500);
const PATIENTS = 1000;
const REST_SECONDS = 30;

const COLUMNS = ['Turns a second', 'p99 (ms)', "Turno's CPU a turn (ms)", "PostgreSQL's (ms)"];

/** One round, with the processor time of the subject's processes. */
function measure(subject, customers, turns, others = []) {
  const pids = [subject, ...others].map(({ child }) => child.pid);
  return withProcessorTime(pids, subject.databaseUrl, () =>
    subject.driver.run(customers, { turns, atOnce: AT_ONCE }),
  );
}

function figuresOf(rounds) {
  const perTurn = (part) => median(rounds.map((round) => round[part] / round.latencies.length));
  const figures = { ...summarize(rounds), turnoMs: perTurn('turnoMs'), postgresMs: perTurn('postgresMs') };
  const cells = [
    whole(figures.rate),
    whole(figures.p99),
    figures.turnoMs.toFixed(2),
    figures.postgresMs.toFixed(2),
  ];
  return { ...figures, cells };
}

/** Gives each round customers of its own. */
function inRounds(all, size) {
  const waiting = [...all.idle];
  return () => ({ ...all, idle: waiting.splice(0, size) });
}

export async function bookings(scope) {
  const [each, turns] = [400, 400 * TURNS_A_BOOKING];
  const [clinic, chat] = await startSubjects(scope, ['clinic', 'chat']);
  const nextPatients = inRounds(patients((ROUNDS + 1) * each), each);
  const askers = crowd(2000, RULE);
  const round = (subject) =>
    subject === clinic
      ? measure(clinic, nextPatients(), turns)
      : chat.driver.run(askers, { turns, atOnce: AT_ONCE });
  await alternate([clinic, chat], 1, round);
  const size = async () =>
    (await query(clinic.databaseUrl, 'select pg_database_size(current_database()) as bytes'))[0].bytes;
  const before = await size();
  const [ours, theirs] = await alternate([clinic, chat], ROUNDS, round);
  const [turno, sdk] = [figuresOf(ours), summarize(theirs)];
  const kilobytes = ((await size()) - before) / (ROUNDS * turns) / 1000;

  return {
    method: `${ROUNDS} rounds of ${each} bookings of ${TURNS_A_BOOKING} turns, ${AT_ONCE} at once in one diary. A booking's turns run at ${(turno.rate / sdk.rate).toFixed(2)} times the SDK's fixed answers, and each stores ${kilobytes.toFixed(1)} kB.`,
    columns: ['Subject', ...COLUMNS],
    rows: [
      [clinic.label, ...turno.cells],
      [`${chat.label}, fixed answers`, whole(sdk.rate), whole(sdk.p99), '', ''],
    ],
    targets: [],
  };
}

export async function processes(scope) {
  const counts = [1, 2, 4];
  const turns = 6000;
  const first = await startSubject(scope, 'turno');
  const all = [first];
  while (all.length < counts.at(-1)) all.push(await first.another());
  const customers = crowd(4000, RULE);
  const round = (count) => {
    first.driver.ports = all.slice(0, count).map(({ url }) => new URL(url).port);
    return measure(first, customers, turns, all.slice(1));
  };
  await alternate(counts, 2, round);
  const figures = (await alternate(counts, ROUNDS, round)).map(figuresOf);

  return {
    method: `${ROUNDS} rounds of ${whole(turns)} rule turns, ${AT_ONCE} at once, spread over that many of four processes on one database.`,
    columns: ['Processes', ...COLUMNS, 'To one process', 'Turns a second that fill one core of PostgreSQL'],
    rows: figures.map(({ cells, rate, postgresMs }, index) => [
      counts[index],
      ...cells,
      (rate / figures[0].rate).toFixed(2),
      whole(1000 / postgresMs),
    ]),
    targets: [],
  };
}

export async function businesses(scope) {
  const clinic = await startSubject(scope, 'clinic');
  const rows = [];
  for (const count of [100, BUSINESSES]) {
    const added = clinic.telegram.webhooks.size;
    const numbers = Array.from({ length: count - added }, (_, index) => added + index);
    const add = async () => {
      while (numbers.length > 0) await clinic.addClinic(numbers.shift());
    };
    await Promise.all([add(), add(), add(), add()]);

    const stopped = performance.now();
    clinic.telegram.webhooks.clear();
    await clinic.restart();
    const startSeconds = (performance.now() - stopped) / 1000;
    await scope.waitFor('every bot to be attached', () => clinic.telegram.webhooks.size === count, 300_000);

    // The same times are booked in each row.
    await query(clinic.databaseUrl, 'delete from bookings');
    const customers = patients(PATIENTS, count);
    const { cells } = figuresOf([await measure(clinic, customers, PATIENTS * TURNS_A_BOOKING)]);
    const rest = await withProcessorTime([clinic.child.pid], clinic.databaseUrl, () =>
      sleep(REST_SECONDS * 1000),
    );
    const atRest = (rest.turnoMs + rest.postgresMs) / (REST_SECONDS * 10);
    rows.push([
      whole(count),
      ...cells,
      whole(clinic.child.peakMegabytes()),
      startSeconds.toFixed(1),
      atRest.toFixed(1),
    ]);
  }

  return {
    method: `Each business has a bot, a booking node and four resources. After a restart, ${whole(PATIENTS)} customers book, ${AT_ONCE} at once, each at the next business.`,
    columns: ['Businesses', ...COLUMNS, 'Peak memory (MB)', 'Restart (s)', 'At rest (% of a core)'],
    rows,
    targets: [],
  };
}
