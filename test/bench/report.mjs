import { availableParallelism, cpus } from 'node:os';
import { SUBJECTS } from './subjects.mjs';
import { CHATS } from './workload.mjs';

/** The least that Turno's turns a second may be, as a multiple of the Chat SDK's. */
const TARGET = 2;

/** The figures as Markdown, and whether they pass. Without both Turno and the SDK, they always do. */
export function report(subjects, options, postgres) {
  const figures = new Map(subjects.map(({ name, rounds }) => [name, summarize(rounds)]));
  const turno = figures.get('turno');
  const chat = figures.get('chat');

  const rows = [...figures].map(([name, { rate, slowest, fastest, p50, p99, calls }]) => [
    SUBJECTS[name].label,
    whole(rate),
    `${whole(slowest)}–${whole(fastest)}`,
    p50.toFixed(1),
    p99.toFixed(1),
    calls.toFixed(1),
    turno && name !== 'turno' ? times(turno.rate / rate) : '–',
  ]);
  const table = [
    ['Subject', 'Turns/s (median)', 'Range', 'p50 (ms)', 'p99 (ms)', 'Bot API calls a turn', "Turno's ratio"],
    ['---', ...Array(6).fill('---:')],
    ...rows,
  ];

  const lines = [
    ...table.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    `- Rounds: ${options.rounds} of ${whole(options.turns)} turns, ${options.concurrency} in flight over ${whole(CHATS)} chats.`,
    '- Latency: from the webhook to its `sendMessage`, over the turns of all rounds.',
    `- Machine: Node ${process.version}, ${availableParallelism()} CPUs (${cpus()[0]?.model ?? 'unknown model'}).`,
    `- PostgreSQL ${postgres.version}: \`fsync\` ${postgres.fsync}, \`synchronous_commit\` ${postgres.synchronous_commit}.`,
  ];
  if (options.profile) lines.push(`- Turno ran under the profiler, which slows it: see ${options.profile}.`);

  if (!turno || !chat) return { markdown: lines.join('\n'), passed: true };

  const ratio = turno.rate / chat.rate;
  const passed = ratio >= TARGET;
  lines.push(
    '',
    `${passed ? 'Passed' : 'FAILED'}: Turno does ${times(ratio)} the Chat SDK's turns a second; the target is ${TARGET}×.`,
  );
  return { markdown: lines.join('\n'), passed };
}

function summarize(rounds) {
  const rates = Float64Array.from(rounds, (round) => round.rate).sort();
  const latencies = Float64Array.from(rounds.flatMap((round) => round.latencies)).sort();

  return {
    rate: quantile(rates, 0.5),
    slowest: rates[0],
    fastest: rates.at(-1),
    p50: quantile(latencies, 0.5),
    p99: quantile(latencies, 0.99),
    calls: rounds.reduce((sum, round) => sum + round.calls, 0) / latencies.length,
  };
}

function quantile(sorted, fraction) {
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below + (above - below) * (position % 1);
}

function whole(number) {
  return Math.round(number).toLocaleString('en-US');
}

/** Rounded down, so that a miss never prints as the target. */
function times(ratio) {
  return `${(Math.floor(ratio * 100) / 100).toFixed(2)}×`;
}
