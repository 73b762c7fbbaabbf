import { availableParallelism, cpus } from 'node:os';

export function machine() {
  return `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`;
}

export function quantile(values, fraction) {
  const sorted = Float64Array.from(values).sort();
  const position = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(position)];
  const above = sorted[Math.ceil(position)];
  return below + (above - below) * (position % 1);
}

export const median = (values) => quantile(values, 0.5);

/** The median of the rounds' rates, and the latencies of all their turns together. */
export function summarize(rounds) {
  const rates = rounds.map(({ rate }) => rate);
  const latencies = rounds.flatMap((round) => round.latencies);
  return {
    rate: median(rates),
    range: `${whole(Math.min(...rates))}–${whole(Math.max(...rates))}`,
    p50: median(latencies),
    p99: quantile(latencies, 0.99),
  };
}

export function whole(number) {
  return Math.round(number).toLocaleString('en-US');
}

// A figure is rounded away from its target, so that a miss never prints as a hit.

export function atLeast(what, figure, target) {
  return { met: figure >= target, text: `${what}: ${Math.floor(figure * 100) / 100} (at least ${target})` };
}

export function atMost(what, figure, target) {
  return { met: figure <= target, text: `${what}: ${Math.ceil(figure * 100) / 100} (at most ${target})` };
}

/** A trial's result as Markdown. */
export function report(name, { method, columns, rows, targets }) {
  const table = [columns, columns.map((_, index) => (index === 0 ? '---' : '---:')), ...rows];
  return [
    `## ${name}`,
    method,
    table.map((cells) => `| ${cells.join(' | ')} |`).join('\n'),
    targets.map(({ met, text }) => `- ${met ? 'Met' : 'MISSED'}. ${text}`).join('\n'),
  ].join('\n\n');
}
