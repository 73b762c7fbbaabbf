import { readFileSync } from 'node:fs';

/**
 * A set is a tab-separated file with the columns `text`, `date`, `time` and `answer`. Turno's own sets also have a
 * `locale`, and were written on one day; the Schema-Guided Dialogue sample has none, and was written on another.
 */
export function loadSet(path) {
  const [header, ...lines] = readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);
  const columns = header.split('\t');
  const own = columns.includes('locale');
  return lines.map((line) => {
    const cells = line.split('\t');
    const row = Object.fromEntries(columns.map((column, at) => [column, cells[at] ?? '']));
    return { locale: 'en-US', ...row, own, now: new Date(own ? '2027-03-10T11:00Z' : '2019-03-01T08:00Z') };
  });
}

/** The hours within which a reading counts as that part of the day. */
const PARTS = {
  morning: ['00:00', '13:00'],
  midday: ['11:00', '15:00'],
  afternoon: ['12:00', '21:00'],
  evening: ['16:00', '24:00'],
};

/** The labels that describe a reading's time. Of two readings, a clinic open from 8 to 20 takes one. */
function timeLabels({ times, hours }) {
  if (times.length > 0) return [times.find((time) => time >= '08:00' && time <= '20:00') ?? times[0]];
  if (!hours) return [''];
  const { from, to } = hours;
  return [
    `${from}..${to}`,
    ...(to === '24:00' || to === '20:00' ? [`>${from}`] : []),
    ...(from <= '06:00' ? [`<${to}`] : []),
    ...Object.keys(PARTS).filter((part) => from >= PARTS[part][0] && to <= PARTS[part][1]),
  ];
}

const dayLabel = ({ days }) => (!days ? '' : days.from === days.to ? days.from : `${days.from}..${days.to}`);

/** `right`, `missed` when the reader gave nothing or said that it was not sure, or `wrong`. */
function verdict(label, found, sure) {
  const wanted = label.split('|');
  const given = found.filter((labels) => labels[0] !== '');
  if (given.length === 0 || !sure) return label === '' ? 'right' : 'missed';
  const same =
    wanted.every((one) => given.some((labels) => labels.includes(one))) &&
    given.every((labels) => wanted.some((one) => labels.includes(one)));
  return same ? 'right' : 'wrong';
}

/**
 * Reads a row, and judges its date, time and answer. The sample labels a yes that goes on to ask something, so
 * there the leaning counts. A row is wrong if any of the three is, and right if all are.
 */
export function judge(read, row) {
  const reading = read(row.text, { now: row.now, timezone: 'UTC', locale: row.locale });
  const sure = reading.unread.length === 0;
  const days = reading.when.map((when) => [dayLabel(when)]);
  const date = verdict(row.date, days, sure);
  const time = verdict(row.time, reading.when.map(timeLabels), sure);
  const answer = verdict(row.answer, [[(row.own ? reading.answer : reading.leans) ?? '']], true);
  const all = ['wrong', 'missed'].find((worst) => [date, time, answer].includes(worst)) ?? 'right';
  return { row, reading, date, time, answer, all };
}

/** Counts of each verdict in a list. */
export function tally(verdicts) {
  const count = (wanted) => verdicts.filter((one) => one === wanted).length;
  return { of: verdicts.length, right: count('right'), missed: count('missed'), wrong: count('wrong') };
}
