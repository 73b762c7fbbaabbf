import { ending, opening, type Span } from '../sentence.js';
import { isHabit, type Mention, type Scan } from './mention.js';

const THE = `(?: (?:el|las?|los|the|dia|de|del|eso|about|around|like|a|al))*`;
const FROM = ending`(?:a partir|apartir|desde|no antes|recien a partir|from|starting|not before|no earlier than|on or after|como (?:muy )?(?:pronto|temprano)|minimo|nunca antes)${THE}
  (?<!(?:have|has|need|needs|got) to (?:be )?)(?:salgo|termino|me desocupo|me libero|acabo|get off|get out|finish|done|off work)(?: [a-z]+){0,3}${THE}`;
const AFTER = ending`(?:despues|despuesito|luego|pasad(?:it)?[oa]s?|pasando|mas de|arriba de|mas tarde (?:de|que)|after|past|later than)${THE}`;
const UNTIL = ending`(?:hasta|a mas tardar|como (?:muy )?tarde|lo mas tarde|maximo|no (?:despues|mas tarde)|until|by|no later than|not after|up to)${THE}`;
const BEFORE = ending`(?:antes|ante[sc]ito|mas temprano (?:de|que)|before|earlier than|sooner than)${THE}`;
const ONWARDS = opening`en a?delante|para (?:arriba|adelante)|o (?:despues|mas tarde)(?! del?\b)|onwards?|or (?:later|after)(?! \d)|on(?=$| [,.?])|at the earliest|\+`;
const AT_LATEST = opening`o antes(?! del?\b)|a mas tardar|como (?:muy )?tarde|or (?:earlier|before|sooner)(?! \d)|at the latest`;
const BETWEEN = ending`(?:entre|between)${THE}`;
const TO = /^ (?:a|al|hasta|to|until|through|-)(?: (?:el|las?|the))* $/;
/** What makes a day stand for its week. */
export const WEEK_OF = ending`(?:semana del?|week of|week (?:starting|commencing|beginning))${THE}`;
/** What leads from a day or a time straight to the day on which it starts to hold. */
const STARTING = ending`[DTP]+( ,)?( pero| but)? (?:a partir|desde|(?:despues|luego)(?= de)|(?:starting )?(?:from|after)|starting(?: on| in)?|on or after)${THE}`;
const IN_THAT_WEEK = /[DTP] (?:(?:de|en) la|(?:(?:of|in) )?the) $/;
const ENDS_CLAUSE =
  /^(?:$| (?:[,.?]|por favor|please|si (?:puede|se puede)|if|en adelante|onwards?|on$|(?:a|por|en) la P|in the P))/;
const ANY_SUCH = ending`los|cualquier|algun|un|any|every|a`;
/** What makes two mentions alternatives. */
export const OR = /(?:^| )(?:o|or|y|and|ni|nor|sino|si no|\/)(?: |$)/;

/** Which end of an open range a mention is. `from` and `until` include it. */
export type Bound = 'from' | 'after' | 'until' | 'before' | null;

/** The unread words before a mention, or before the "week of" that it stands for. */
function leadOf({ sentence }: Scan, { start }: Span): string {
  return sentence.rest.slice(Math.max(start - 80, 0), start).replace(WEEK_OF, '');
}

/** Whether weekdays are meant for any week: "Fridays", "any Friday", "martes o jueves". */
export function repeat(scan: Scan, days: Span[]): boolean {
  return (
    days.length > 1 ||
    days.some((day) => isHabit(scan, day) || ANY_SUCH.test(scan.sentence.before(day.start)))
  );
}

/** Whether a mention is the day or the week from which those before it hold: "Tuesday mornings, from the 20th". */
export function isStartOf(scan: Scan, earlier: Mention[], mention: Mention): boolean {
  const days = earlier.filter((one) => one.kind === 'day');
  if (mention.kind !== 'day' || days.length === 0 || !days.every(({ weekday }) => weekday)) return false;
  const { sentence } = scan;
  const [before, lead] = [sentence.before(mention.start), leadOf(scan, mention)];
  const [starts, comma, but] = STARTING.exec(lead) ?? [];
  if (!starts) return WEEK_OF.test(before) && IN_THAT_WEEK.test(lead);
  const refuses = /\b(?:no|not|cant)\b[^,.]* wd\d/.test(before);
  // "No puedo el lunes a partir del 16 sí" refuses one Monday.
  if (!comma && !but) return !refuses || repeat(scan, days);
  // "I can't on Fridays, after the 20th" and "Fridays, from the 20th I'm away" say two things.
  return repeat(scan, days) && !refuses && ENDS_CLAUSE.test(sentence.rest.slice(mention.end));
}

/** Reads the bound from the words on either side. */
export function boundOf(scan: Scan, span: Span): Bound {
  const [before, after] = [leadOf(scan, span), scan.sentence.after(span.end)];
  if (FROM.test(before) || ONWARDS.test(after)) return 'from';
  if (UNTIL.test(before) || AT_LATEST.test(after)) return 'until';
  if (AFTER.test(before)) return 'after';
  return BEFORE.test(before) ? 'before' : null;
}

/** The words between two mentions, in either order, with a space at each end. */
export function gap({ sentence }: Scan, a: Span, b: Span): string {
  return sentence.text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start));
}

/** Whether two mentions are the ends of one range. */
export function spans(scan: Scan, a: Span, b: Span): boolean {
  if (a.start > b.start) return false;
  const between = gap(scan, a, b).replace(/^ (?:de la|in the) \w+/, '');
  return TO.test(between) || (/^ (?:y|and) /.test(between) && BETWEEN.test(scan.sentence.before(a.start)));
}
