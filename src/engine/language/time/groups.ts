import { weekdayOf } from '../calendar.js';
import type { Span } from '../sentence.js';
import { narrowed, THAT_IS } from './combine-days.js';
import { gap, isStartOf } from './links.js';
import { isHabit, type Mention, type Scan } from './mention.js';

/** Words that tie mentions into one expression. */
export const TIES =
  /^(?: (?:a|al|de|del|el|la|las|los|en|por|para|dia|tipo|como|eso|sobre|entre|desde|hasta|partir|antes|despues|o|y|ni|the|at|on|in|of|around|about|after|before|between|from|to|until|through|or|and|nor|-|\/))* ?$/;
/** The small words between a verb and the day or time that it is about. */
export const LEAD = `(?: (?:a|al|de|del|el|la|las|los|en|por|para|dia|este|esta|todo|toda|todos|todas|entre|desde|hasta|antes|despues|the|at|on|in|for|this|all|any|between|from|until|before|after))*`;
/** What comes before the new time of a move. */
export const TOWARDS = /(?:^| )(?:al|a|para|por|to|for|until)(?: (?:el|las?|the|este|esta|dia))* $/;

/** Mentions that make one expression, such as "el martes o el jueves a la tarde". */
export interface Group extends Span {
  mentions: Mention[];
  hasDay: boolean;
  /** It is in the plural, or a list with "ni". A bare "no" before it is then no answer to a question. */
  takesBareNo: boolean;
  /** The words on either side, and those up to the next group. */
  before: string;
  after: string;
  toNext: string;
  /** The rest of its own clause, before and after it. */
  clause: [before: string, after: string];
  /** Whether it would do, would not, says which booking is meant, or is none of these. */
  role: 'when' | 'not' | 'old' | 'dropped';
}

/** Whether a mention goes on with those before it. In a move, "del martes al jueves" is two groups. */
function continues(scan: Scan, earlier: Mention[], mention: Mention, moving: boolean): boolean {
  const last = earlier.at(-1);
  if (!last) return false;
  if (isStartOf(scan, earlier, mention)) return true;
  const between = gap(scan, last, mention);
  const days = earlier.filter((one) => one.kind === 'day');
  if (mention.kind === 'day' && mention.date && THAT_IS.test(between))
    return days.some(({ weekday }) => weekday === weekdayOf(mention.from));
  const inList = /^ (?:y|o|ni|and|or|,) (?:el |on )?[DTP]/.test(
    scan.sentence.rest.slice(mention.end, mention.end + 12),
  );
  if (!TIES.test(between) && !(between === ' , ' && inList)) return false;

  const twin = earlier.findLast(({ kind }) => kind === mention.kind);
  if (!twin) return !(moving && /^ (?:to|al|para (?:el|las?)) /.test(between));
  const isRange = /(?:entre|between) (?:\w+ )?$/.test(scan.sentence.before(twin.start));
  if (moving && TOWARDS.test(between) && !/ (?:o|or) /.test(between) && !isRange) return false;
  // With nothing between them, as in "no puedo el lunes el martes sí", two weekdays are in two clauses.
  const clash =
    twin.kind === 'day' &&
    mention.kind === 'day' &&
    twin.weekday &&
    mention.weekday &&
    !narrowed(twin, mention);
  return !(clash && /^ (?:el |on )?$/.test(between) && !inList);
}

const CLAUSE_EDGE = /(?:^| )(?:[,.?]|y|and|pero|but|asi que|so)(?: |$)/;

/** A message's mentions in groups, in order. Each starts as a time that would do. */
export function groupsOf(scan: Scan, moving: boolean): Group[] {
  const { sentence } = scan;
  const runs: Mention[][] = [];
  for (const mention of scan.mentions.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const run = runs.at(-1);
    if (run && continues(scan, run, mention, moving)) run.push(mention);
    else runs.push([mention]);
  }
  return runs.map((mentions, at) => {
    const [start, end] = [mentions[0]?.start ?? 0, mentions.at(-1)?.end ?? 0];
    const [before, after] = [sentence.before(start), sentence.after(end)];
    return {
      mentions,
      start,
      end,
      hasDay: mentions.some(({ kind }) => kind === 'day'),
      takesBareNo: isHabit(scan, { start, end }) || / (?:ni|nor) /.test(sentence.text.slice(start, end)),
      before,
      after,
      toNext: sentence.text.slice(end, runs[at + 1]?.[0]?.start ?? end),
      clause: [before.split(CLAUSE_EDGE).at(-1) ?? '', after.split(CLAUSE_EDGE)[0] ?? ''],
      role: 'when',
    };
  });
}
