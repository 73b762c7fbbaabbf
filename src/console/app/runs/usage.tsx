import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { share } from '../reports/figures.js';
import { SPENDING, SpendingTable } from '../reports/spending.js';
import { addDays, BROWSER_ZONE, startOfDay, today } from '../state/dates.js';
import { formatDay, formatNumber, t } from '../state/language.js';
import { Card } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import { pathNames } from './trace.js';

interface Series {
  name: string;
  color: string;
  of(usage: DayUsage): number;
}

const USAGE = gql(`query Usage($agent: ID, $from: DateTime, $timezone: String, $tests: Boolean) {
  usage(agent: $agent, from: $from, timezone: $timezone, tests: $tests) { day path runs tokens { input output } }
}`);
const SPENT = gql(
  `query TokensByPurpose($agent: ID, $from: DateTime!, $to: DateTime!) {
  report(agent: $agent, from: $from, to: $to) { spending { ...Spent } }
}`,
  [SPENDING],
);
type DayUsage = ResultOf<typeof USAGE>['usage'][number];

const COLORS: [DayUsage['path'], string][] = [
  ['RULE', '#0f766e'],
  ['FLOW', '#56b4e9'],
  ['LLM', '#6d3fd1'],
  ['FALLBACK', '#e69f00'],
  ['HUMAN', '#7b8a93'],
];

function total(usage: DayUsage[], of: Series['of']): number {
  return usage.reduce((sum, row) => sum + of(row), 0);
}

function Chart({
  title,
  days,
  usage,
  series,
}: {
  title: string;
  days: string[];
  usage: DayUsage[];
  series: Series[];
}): ReactNode {
  const bars = days.map((day) => ({
    day,
    parts: series
      .map((part) => ({
        ...part,
        value: total(
          usage.filter((row) => row.day === day),
          part.of,
        ),
      }))
      .filter(({ value }) => value > 0),
  }));
  const highest = Math.max(0, ...bars.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0)));
  const short = (day = ''): string => formatDay(day, { day: 'numeric', month: 'short' });
  return (
    <Card title={title}>
      <div>
        <small>{formatNumber(highest)}</small>
        <div className="bars" role="img" aria-label={title}>
          {bars.map(({ day, parts }) => (
            <div
              key={day}
              title={[short(day), ...parts.map(({ name, value }) => `${name}: ${formatNumber(value)}`)].join(
                '\n',
              )}
            >
              {parts.map(({ name, color, value }) => (
                <i key={name} style={{ background: color, height: `${(100 * value) / highest}%` }} />
              ))}
            </div>
          ))}
        </div>
        <div className="row spread">
          <small>{short(days[0])}</small>
          <small>{short(days.at(-1))}</small>
        </div>
      </div>
      <div className="legend">
        {series.map(({ name, color, of }) => (
          <span key={name}>
            <i className="swatch" style={{ background: color }} />
            {name} <b>{formatNumber(total(usage, of))}</b>
          </span>
        ))}
      </div>
    </Card>
  );
}

export function Usage({
  agent,
  length,
  tests,
}: {
  agent?: string;
  length: number;
  tests: boolean;
}): ReactNode {
  const first = addDays(today(), 1 - length);
  const days = Array.from({ length }, (_, index) => addDays(first, index));
  const query = useQuery(
    USAGE,
    { agent, tests, from: startOfDay(first), timezone: BROWSER_ZONE },
    { keepPrevious: true },
  );
  const spent = useQuery(SPENT, { agent, from: startOfDay(first), to: startOfDay(addDays(today(), 1)) });
  return (
    <>
      <Loaded query={query}>{({ usage }) => <Report usage={usage} days={days} />}</Loaded>
      <Loaded query={spent}>{({ report }) => <SpendingTable rows={report.spending} />}</Loaded>
    </>
  );
}

function Report({ usage, days }: { usage: DayUsage[]; days: string[] }): ReactNode {
  const turns = total(usage, ({ runs }) => runs);
  if (turns === 0) return null;
  const shareOf = (wanted: DayUsage['path']): string =>
    share(total(usage, ({ path, runs }) => (path === wanted ? runs : 0)) / turns);
  const figures = [
    [t('Runs', 'Ejecuciones'), formatNumber(turns)],
    [t('Answered by a rule', 'Respondidas por una regla'), shareOf('RULE')],
    [t('Left to a person', 'Dejadas a una persona'), shareOf('HUMAN')],
    ['Tokens', formatNumber(total(usage, ({ tokens }) => tokens.input + tokens.output))],
  ];
  return (
    <>
      <div className="figures">
        {figures.map(([name, figure]) => (
          <div key={name} className="card">
            <small>{name}</small>
            <strong>{figure}</strong>
          </div>
        ))}
      </div>
      <div className="charts">
        <Chart
          title={t('What answered, by day', 'Quién respondió, por día')}
          days={days}
          usage={usage}
          series={COLORS.map(([path, color]) => ({
            name: pathNames()[path],
            color,
            of: (row) => (row.path === path ? row.runs : 0),
          }))}
        />
        <Chart
          title={t('Tokens, by day', 'Tokens, por día')}
          days={days}
          usage={usage}
          series={[
            { name: t('Read', 'Leídos'), color: '#6d3fd1', of: ({ tokens }) => tokens.input },
            { name: t('Written', 'Escritos'), color: '#c4b0f0', of: ({ tokens }) => tokens.output },
          ]}
        />
      </div>
    </>
  );
}
