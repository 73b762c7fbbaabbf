import { END_OF_DAY } from '../calendar.js';
import type { Span } from '../sentence.js';
import { type Bound, boundOf, gap, OR, spans } from './links.js';
import type { ClockMention, PartMention, Scan } from './mention.js';

const NOON = 12 * 60;

/** A time with its readings, or a stretch of hours, in minutes from midnight. */
export type Hours = Span & ({ times: number[] } | { from: number; to: number });

/** A time's readings, the likelier first. A business is more often open at 16:00 than at 04:00. */
function readingsOf({ hour, minutes, half }: ClockMention, part?: PartMention): number[] {
  const at = (hours: number): number => (hours * 60 + minutes + END_OF_DAY) % END_OF_DAY;
  const [am, pm] = [at(hour % 12), at((hour % 12) + 12)];
  if (half === 'exact') return [at(hour)];
  // Those who ask for an appointment at "12 am" mean noon.
  if (half) return [half === 'am' && hour !== 12 ? am : pm];
  if (hour === 12) return [part && part.from >= 19 * 60 ? am : pm];
  if (!part) return hour < 8 ? [pm, am] : [am, pm];
  const distance = (time: number): number => Math.max(part.from - time, time - part.to, 0);
  return [distance(am) <= distance(pm) ? am : pm];
}

/** A time with the part of the day that was said with it, or a part of the day alone, which has no `times`. */
type Item = Span & { times: number[]; part: PartMention | undefined };

function itemsOf(scan: Scan, run: (ClockMention | PartMention)[]): Item[] {
  const belongs = (clock: ClockMention, part: PartMention): boolean => {
    const between = gap(scan, clock, part);
    const isRange = spans(scan, clock, part) || (spans(scan, part, clock) && !/^ a las? $/.test(between));
    return !OR.test(between) && !isRange;
  };
  const parts = run.map((one, at) =>
    one.kind === 'part'
      ? undefined
      : [run[at + 1], run[at - 1]]
          .filter((other) => other?.kind === 'part')
          .find((part) => belongs(one, part)),
  );
  return run.flatMap((one, at): Item[] => {
    const { start, end } = one;
    if (one.kind === 'part') return parts.includes(one) ? [] : [{ start, end, times: [], part: one }];
    return [
      { start, end: Math.max(end, parts[at]?.end ?? 0), times: readingsOf(one, parts[at]), part: parts[at] },
    ];
  });
}

/** The first pair of readings that makes a range of under twelve hours: "de 9 a 1" ends at 13:00. */
function rangeOf(first: Item, last: Item): { from: number; to: number } | undefined {
  const starts = first.times.length > 0 || !first.part ? first.times : [first.part.from];
  const isMidday = last.part?.from === NOON && last.part.to < 15 * 60;
  const ends = last.times.length > 0 || !last.part ? last.times : [isMidday ? NOON : last.part.to];
  return starts
    .flatMap((from) => ends.map((to) => ({ from, to })))
    .find(({ from, to }) => from < to && to - from < NOON);
}

/** An item on its own. `next` settles "3 or 4 pm", where the first is the reading nearest to the second. */
function hoursOfOne({ start, end, times, part }: Item, bound: Bound, next?: Item): Hours {
  const [time] = times;
  const edge = time ?? part?.from ?? 0;
  // A part that comes first also limits the open end: "a la tarde, después de las 5".
  const outer = part && part.start < start ? part : { from: 0, to: END_OF_DAY };
  if (bound === 'after' && time === undefined && part && part.from !== NOON)
    return { start, end, from: part.to % END_OF_DAY || part.from, to: END_OF_DAY };
  if (bound === 'from' || bound === 'after')
    return { start, end, from: edge, to: outer.to > edge ? outer.to : END_OF_DAY };
  if (bound) return { start, end, from: outer.from < edge ? outer.from : 0, to: edge || END_OF_DAY };
  if (time === undefined) return { start, end, from: edge, to: part?.to ?? END_OF_DAY };
  const [other, ambiguous] = next?.times ?? [];
  if (other === undefined || ambiguous !== undefined) return { start, end, times };
  return {
    start,
    end,
    times: times.toSorted((a, b) => Math.abs(a - other) - Math.abs(b - other)).slice(0, 1),
  };
}

/** What a stretch and the hours after it have in common, if the second narrows the first and is no alternative. */
function narrowed(scan: Scan, first: Hours, second: Hours): Hours | null {
  if ('times' in first) return null;
  const between = gap(scan, first, second);
  if ('times' in second) {
    const times = second.times.filter((time) => time >= first.from && time <= first.to);
    return times.length > 0 && !OR.test(between) ? { ...second, times } : null;
  }
  const [from, to] = [Math.max(first.from, second.from), Math.min(first.to, second.to)];
  return from < to && !/ (?:o|or|ni) /.test(between) ? { ...second, from, to } : null;
}

/** The alternatives in a run of times and parts of the day. Unless `bounded`, a "from" opens no range. */
export function hoursOf(scan: Scan, run: (ClockMention | PartMention)[], bounded: boolean): Hours[] {
  const waiting = itemsOf(scan, run);
  const hours: Hours[] = [];
  for (let item = waiting.shift(); item; item = waiting.shift()) {
    const [next] = waiting;
    if (next && spans(scan, item, next)) {
      waiting.shift();
      const [span, range] = [{ start: item.start, end: next.end }, rangeOf(item, next)];
      if (range) hours.push({ ...span, ...range });
      else scan.unread.push(span);
      continue;
    }
    const found = hoursOfOne(item, bounded ? boundOf(scan, item) : null, next);
    const last = hours.at(-1);
    const both = last && narrowed(scan, last, found);
    if (both) hours.pop();
    hours.push(both ?? found);
  }
  return hours;
}
