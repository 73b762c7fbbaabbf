import { readAnswer } from './answer.js';
import { dayNumber, localNow } from './calendar.js';
import { readCatalogue } from './catalogue.js';
import { readDetails } from './details.js';
import { leftOver, numberOf } from './numbers.js';
import { readName } from './person-name.js';
import {
  AS_LATE,
  described,
  LATEST,
  labelled,
  namedAmong,
  readPlace,
  readPreference,
  refusesAll,
} from './pick.js';
import { fits, type Reading, type ReadingContext, type Want } from './reading.js';
import { has, phrase, Sentence } from './sentence.js';
import { findClocks, findTimesFromNow } from './time/clocks.js';
import { findDays, findDaysFromNow } from './time/days.js';
import type { Scan } from './time/mention.js';
import { hideNoise } from './time/noise.js';
import { findParts } from './time/parts.js';
import { readWhen } from './time/when.js';
import { readWants, SOME_OTHER_TIME, wantsOfNamed } from './wants.js';

/** Of a longer message, only this many characters are read: its start and its end. */
export const MAX_READ = 1000;

const QUESTION = phrase`
  \?|(?<=^|[,.] |(?:hola|y|pero|and|but|hi|ok|si) )(?:(?:a|de|en|con|hasta|desde|para|por) )?(?:cuant[oa]s?(?! antes)|donde|cual(?:es)?|quien(?! sea)|que (?:hora|horarios?|dias?|precio|tengo|incluye|necesito)|como (?:es|se|llego|hago|puedo|pago)|cuando (?:es|abren|hay|tengo|atiende\w*))
  (?<=^|[,.] |(?:hola|y|pero) )(?:hay|tienen|tenes|teneis|aceptan|atienden|hacen|abren|cierran|trabajan|cobran|se puede)|a que hora|cuanto (?:sale|cuesta|vale|cobran|dura|es)|(?:saber|consultar|preguntar) (?:si|el|la|cuanto|donde|que)
  (?<=^|[,.] |(?:hi|and|but|ok|yes) )(?:what|whats|where|wheres|when(?= (?:is|are|do|can))|whens|which|who|why(?! not)|how|(?:do|does|did|are|is|can|could|will|would) (?:you|i|we|they|there|the|he|she|doctor)|is (?:it|that))|how much`;

function scanOf(sentence: Sentence, context: ReadingContext): Scan {
  const { expects, offered = [] } = context;
  const asksTime = expects === 'time' || offered.some(({ time }) => time);
  return {
    sentence,
    ...localNow(context.now, context.timezone),
    focus: context.focus ? dayNumber(context.focus) : null,
    offered: offered.flatMap(({ day }) => (day ? [dayNumber(day)] : [])),
    locale: context.locale,
    bare: asksTime ? 'time' : expects === 'date' ? 'date' : null,
    mentions: [],
    unread: [],
  };
}

const ONE_MORE = phrase`otr[oa]|tambien|ademas|another|also|too`;
const isCourtesy = (want: Want): boolean => want === 'thanks' || want === 'greeting';

/** A reading before its yes or no and its pick, which depend on all the rest. */
type Contents = Omit<Reading, 'answer' | 'leans' | 'pick'>;

/** The entry that a message picks by its day, time or name. `named` are the entries whose names it has. */
function pickOf(contents: Contents, named: number[], { offered = [] }: ReadingContext): number | null {
  const { when, old, question, unread, resources, notResources } = contents;
  // A question about a day asks for its times. It does not take the one of them that was shown.
  const browses = question && old.length === 0 && when.every(({ times }) => times.length === 0);
  const wantsAnother =
    resources.length > 0 && named.length === 0 && offered.some(({ names }) => names?.length);
  if (browses || wantsAnother || unread.length + notResources.length > 0) return null;
  return described(offered, old.length > 0 ? old : when, named);
}

/** Whether a message asks or says anything that the proposal in question does not already hold. */
function departs(contents: Contents, named: number[], { offered = [] }: ReadingContext): boolean {
  const { when, old, not, unread, resources, services, notResources } = contents;
  const proposal = offered.length === 1 ? offered[0] : undefined;
  const sameTime = [...when, ...old].every((one) => proposal && fits(one, proposal.day, proposal.time, true));
  const sameNames = resources.length + services.length === 0 || named.length > 0;
  const adds =
    contents.question || contents.number !== null || contents.name !== null || contents.whose === 'other';
  return adds || !sameTime || !sameNames || not.length + unread.length + notResources.length > 0;
}

/**
 * Reads a customer's message, in Spanish or English. It is pure, and each step hides the words that it has read
 * from those after it, so the order matters: names come before days, since Abril may be a daughter.
 */
export function read(message: string, context: ReadingContext): Reading {
  const { expects, offered = [], confirming = 'book' } = context;
  const cut = message.length > MAX_READ;
  const text = cut ? `${message.slice(0, MAX_READ / 2)} . ${message.slice(-MAX_READ / 2)}` : message;
  const { email, phone, rest } = readDetails(text);
  const sentence = new Sentence(rest, context.locale);
  const question = has(sentence.text, QUESTION);
  sentence.take(SOME_OTHER_TIME, '_');
  let { wants, declines, cannotCome } = readWants(sentence.rest.replace(AS_LATE, '_'));
  const late = wants.includes('late');

  const changesSubject = question || wants.some((want) => !isCourtesy(want) && want !== 'book');
  const person = readName(sentence, expects === 'name' && !changesSubject, [
    ...(context.resources ?? []),
    ...(context.services ?? []),
  ]);
  const named = namedAmong(sentence, offered);
  const catalogue = readCatalogue(sentence, context);
  const namesOne = catalogue.resources.length + catalogue.services.length > 0;
  if (namesOne && declines.length === 0 && wants.every(isCourtesy))
    wants = [...wantsOfNamed(sentence), ...wants];

  const scan = scanOf(sentence, context);
  if (!late) findTimesFromNow(scan);
  findDaysFromNow(scan);
  const measures = hideNoise(sentence);
  const prefers = late || has(sentence.text, SOME_OTHER_TIME) ? null : readPreference(sentence);
  const place = offered.length > 0 ? readPlace(sentence, offered) : null;
  // After the place, since "the last one you have" also picks from a list.
  if (prefers === 'latest') sentence.take(LATEST, '_');
  if (expects !== 'number') {
    findParts(scan, late);
    findDays(scan);
    findClocks(scan);
  }
  // Somebody who cannot come and names another time wants to move their booking.
  const asMove = cannotCome && readWhen({ ...scan, unread: [] }, ['move']);
  if (asMove && asMove.when.length > 0 && (question || asMove.old.length > 0))
    wants = wants.map((want) => (want === 'cancel' ? 'move' : want));
  const times = readWhen(scan, wants);
  // So does somebody who tells of their booking and asks for another time, unless it is for one more.
  if (
    wants.every(isCourtesy) &&
    times.old.length > 0 &&
    times.when.length > 0 &&
    !has(sentence.text, ONE_MORE)
  )
    wants = ['move', ...wants];

  const left = leftOver(sentence);
  const unread = scan.unread.map((span) => sentence.written(span));
  if (expects !== 'number' && !late) unread.push(...left.unread);
  if (cut) unread.push('…');
  const number = numberOf(sentence, [...measures, ...left.figures], expects === 'number');
  const contents: Contents = {
    wants,
    declines,
    ...times,
    prefers,
    ...catalogue,
    number,
    email,
    phone,
    ...person,
    question,
    unread,
  };

  const agreement = readAnswer(sentence, {
    confirming,
    departs: departs(contents, named, context),
    refusesTime: times.not.length + times.old.length > 0,
    backsOut: wants.includes('back_out') && !wants.includes('cancel'),
  });
  const accepted = offered.length === 1 && agreement.answer === 'yes' ? 0 : null;
  const chosen = labelled(text, offered) ?? place ?? pickOf(contents, named, context) ?? accepted;
  return {
    ...contents,
    ...agreement,
    pick: chosen ?? (offered.length > 0 && refusesAll(sentence) ? 'none' : null),
  };
}
