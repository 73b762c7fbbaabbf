// A month's free times for 20 resources, with 5,000 bookings in the diary and with 50,000.
import { isDeepStrictEqual } from 'node:util';
import { createDatabase, query } from './postgres.mjs';
import { inScope } from './scope.mjs';
import { startTurno } from './turno.mjs';

const RESOURCES = 20;
const SIZES = [5000, 50_000];
const ROUNDS = 25;
const WARM_UP = 3;
const WEEK = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];

const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
const MONTH = `{ ${Array.from(
  { length: RESOURCES },
  (_, index) =>
    `r${index}: availableSlots(resource: "Room ${index}", service: "Visit", from: "${day(1)}", to: "${day(30)}", limit: 500) { startsAt }`,
).join(' ')} }`;

/**
 * Each resource has five bookings a day. Those of the searched month come first, and the rest spread from it into the
 * past and the future, so both diaries have the same month and must give the same answer.
 */
const fill = (count) => `
  insert into bookings (id, tenant_id, resource_id, resource_serial, name, starts_at, ends_at, buffer_minutes, status, language, created_at, updated_at)
  select gen_random_uuid(), tenant_id, id, serial, 'Patient', start, start + interval '30 minutes', 10, 'confirmed', 'en', now(), now()
  from resources, generate_series(0, ${count / RESOURCES - 1}) n,
    lateral (select n / 5 as nth) days,
    lateral (select timestamptz '${day(15)} 09:00Z' + make_interval(
      hours => 24 * (case when nth % 2 = 0 then -nth / 2 else (nth + 1) / 2 end), mins => n % 5 * 95) as start) placed;
  analyze`;

async function diaryWith(scope, count) {
  const url = await createDatabase(scope);
  const turno = await startTurno(scope, { DATABASE_URL: url });
  const hours = WEEK.map((weekday) => ({ weekday, from: '09:00', to: '17:00' }));
  for (let index = 0; index < RESOURCES; index++) {
    const input = { name: `Room ${index}`, timezone: 'UTC', hours };
    await turno.graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
      input,
    });
  }
  await turno.graphql(
    'mutation { createService(input: { name: "Visit", minutes: 30, bufferMinutes: 10 }) { id } }',
  );
  await query(url, fill(count));
  const stored = (await turno.graphql('{ bookings { totalCount } }')).bookings.totalCount;
  if (stored !== count) throw new Error(`The diary has ${stored} bookings, and not ${count}.`);
  return { turno, count, times: [] };
}

await inScope(async (scope) => {
  const diaries = [];
  for (const count of SIZES) diaries.push(await diaryWith(scope, count));

  // In turns, so that both meet the same load on the machine.
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const diary of diaries) {
      const start = performance.now();
      diary.answer = await diary.turno.graphql(MONTH);
      if (round >= 0) diary.times.push(performance.now() - start);
    }
  }

  const [small, large] = diaries;
  const free = Object.values(small.answer).flat().length;
  if (free === 0 || !isDeepStrictEqual(small.answer, large.answer))
    throw new Error('The two diaries must give the same free times, and some.');
  const median = ({ times }) => times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
  console.log(`30 days of ${RESOURCES} resources, ${free} free times; the median of ${ROUNDS} searches`);
  for (const diary of diaries)
    console.log(`${String(diary.count).padStart(6)} bookings: ${median(diary).toFixed(0)} ms`);
  console.log(`ratio ${(median(large) / median(small)).toFixed(2)}`);
});
