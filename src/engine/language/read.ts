import { readAnswer } from './answer.js';
import { dayNumber, localNow } from './calendar.js';
import { findClocks, findParts, findTimesFromNow } from './clocks.js';
import { findDays, findDaysFromNow } from './days.js';
import { readDetails } from './details.js';
import type { Scan } from './mention.js';
import { findNamed, type Naming } from './named.js';
import { hideNoise } from './noise.js';
import { leftOver, numberOf } from './numbers.js';
import { readName } from './person-name.js';
import { described, labelled, namedAmong, readPlace, readPreference, refusesAll } from './pick.js';
import { fits, type Reading, type ReadingContext } from './reading.js';
import { ending, has, opening, phrase, Sentence } from './sentence.js';
import { desires, readWants } from './wants.js';
import { readWhen } from './when.js';

/** Of a longer message, only this many characters are read: its start and its end. */
export const MAX_READ = 1200;

const QUESTION = phrase`
  \?|(?<=^|[,.] |(?:hola|y|pero|and|but|hi|ok|si) )(?:(?:a|de|en|con|hasta|desde|para|por) )?(?:cuant[oa]s?(?! antes)|donde|cual(?:es)?|quien(?! sea)|que (?:hora|horarios?|dias?|precio|tengo|incluye|necesito)|como (?:es|se|llego|hago|puedo|pago)|cuando (?:es|abren|hay|tengo|atiende\w*))
  (?<=^|[,.] |(?:hola|y|pero) )(?:hay|tienen|tenes|teneis|aceptan|atienden|hacen|abren|cierran|trabajan|cobran|se puede)|cuanto (?:sale|cuesta|vale|cobran|dura|es)|(?:saber|consultar|preguntar) (?:si|el|la|cuanto|donde|que)
  (?<=^|[,.] |(?:hi|and|but|ok|yes) )(?:what|whats|where|wheres|when(?= (?:is|are|do|can))|whens|which|who|why(?! not)|how|(?:do|does|did|are|is|can|could|will|would) (?:you|i|we|they|there|the|he|she|doctor)|is (?:it|that))|how much`;
const ANY_RESOURCE = phrase`
  con (?:cualquiera|quien sea|(?:el|la) que (?:sea|este|haya|pueda|tenga)|quien (?:este|pueda|haya|tenga))|cualquier (?:doctor|dentista|profesional|medic[oa]|odontolog[oa])|cualquiera de l[oa]s 2|(?:igual|mismo|importa) (?:con )?(?:quien|el doctor|el profesional)
  (?:any|either|whichever) (?:doctor|dentist|stylist|provider|therapist|of them)|whoever|with anyone|anyone (?:is|will|works)|^anyone$|(?:mind|care|matter) who`;
const NOT_WITH = ending`(?:menos|excepto|salvo|que no sea|no quiero|pero no|y no|ni|except|not|anyone but|other than|dont want|instead of|en (?:vez|lugar) del?)(?: (?:con|el|la|a|al|with|doctor|to|see|una?))*`;
/** "Una consulta" opens a question more often than it names a service. */
const A_QUESTION = phrase`(?<=(?:hago|tengo|hacerte|hacerle|hacerles) )(?:una|otra) consulta|(?<=^|(?:hola|buenas|dias?|tarde|,) )(?:una |otra )?consulta(?= , (?!por favor|gracias|el|con|manana|para))`;
const NOT_AFTER = opening`no(?=$| [,.]| (?:me gusta|por favor|quiero|con)\b)`;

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

function isRefused(sentence: Sentence, { spans }: Naming): boolean {
  const [start, end] = [
    Math.min(...spans.map((span) => span.start)),
    Math.max(...spans.map((span) => span.end)),
  ];
  return NOT_WITH.test(sentence.before(start)) || NOT_AFTER.test(sentence.after(end));
}

/**
 * Reads a customer's message, in Spanish or English. It is pure, and each step hides the words that it has read
 * from those after it, so the order matters: names come before days, since Abril may be a daughter.
 */
export function read(message: string, context: ReadingContext): Reading {
  const { expects, offered = [] } = context;
  const cut = message.length > MAX_READ;
  const text = cut ? `${message.slice(0, MAX_READ / 2)} . ${message.slice(-MAX_READ / 2)}` : message;
  const { email, phone, rest } = readDetails(text);
  const sentence = new Sentence(rest, context.locale);
  const { wants: stated, declines, cannotCome } = readWants(sentence);
  let wants = stated;
  const question = has(sentence.text, QUESTION);

  const catalogue = [...(context.resources ?? []), ...(context.services ?? [])];
  const { name, whose } = readName(
    sentence,
    expects === 'name' && !question && wants.every((want) => /thanks|greeting|book|confirm/.test(want)),
    ({ start }) =>
      findNamed(sentence, catalogue).some(({ spans }) => spans.some((span) => span.start === start)),
  );
  sentence.take(A_QUESTION, '_');
  const named = namedAmong(sentence, offered);
  const resources = findNamed(sentence, context.resources ?? []);
  const services = findNamed(sentence, context.services ?? []);
  for (const span of [...resources, ...services].flatMap(({ spans }) => spans)) sentence.cover(span, 'N');
  const refused = resources.filter((one) => isRefused(sentence, one));

  const scan = scanOf(sentence, context);
  if (!wants.includes('late')) findTimesFromNow(scan);
  findDaysFromNow(scan);
  const measures = hideNoise(sentence);
  const prefers = wants.includes('late') ? null : readPreference(sentence);
  const label = offered.length > 0 ? labelled(text, offered) : null;
  const place = offered.length > 0 ? readPlace(sentence, offered) : null;
  if (expects !== 'number') {
    findParts(scan, wants.includes('late'));
    findDays(scan);
    findClocks(scan);
  }
  // Somebody who cannot come and names another time wants to move their booking.
  const asMove = cannotCome && readWhen({ ...scan, unread: [] }, ['move']);
  if (asMove && asMove.when.length > 0 && (question || asMove.old.length > 0))
    wants = wants.map((want) => (want === 'cancel' ? 'move' : want));
  const idle = declines.length === 0 && wants.every((want) => want === 'thanks' || want === 'greeting');
  if (idle && resources.length + services.length > refused.length && desires(sentence))
    wants = ['book', ...wants];
  const { when, not, old } = readWhen(scan, wants);
  const left = leftOver(sentence);
  const unread = [
    ...scan.unread.map((span) => sentence.written(span)),
    ...(expects === 'number' || wants.includes('late') ? [] : left.unread),
    ...(cut ? ['…'] : []),
  ];

  const said = old.length > 0 ? old : when;
  // A question about a day asks for its times. It does not take the one of them that was shown.
  const browsing = question && old.length === 0 && when.every(({ times }) => times.length === 0);
  const elsewhere = named.length === 0 && resources.length > 0 && offered.some(({ names }) => names?.length);
  const chosen =
    label ??
    place ??
    (unread.length > 0 || browsing || elsewhere || refused.length > 0
      ? null
      : described(offered, said, named));

  const [proposal] = offered.length === 1 ? offered : [];
  const restates =
    said.every((one) => proposal && fits(one, proposal.day, proposal.time, true)) &&
    (resources.length + services.length === 0 || (named.length > 0 && !elsewhere));
  const departs =
    question ||
    !restates ||
    not.length + unread.length + measures.length > 0 ||
    name !== null ||
    whose === 'other';
  const { answer, leans } = readAnswer(sentence, {
    backsOut: wants.includes('back_out') && !wants.includes('cancel'),
    confirming: context.confirming ?? 'book',
    departs,
    refusesTime: not.length + old.length > 0,
  });

  return {
    wants,
    declines,
    when,
    not,
    old,
    prefers,
    answer,
    leans,
    pick:
      chosen ??
      (offered.length > 0 && refusesAll(sentence) ? 'none' : proposal && answer === 'yes' ? 0 : null),
    resources: resources.filter((one) => !refused.includes(one)).map(({ id }) => id),
    services: services.filter((one) => !isRefused(sentence, one)).map(({ id }) => id),
    notResources: refused.map(({ id }) => id),
    anyResource: has(sentence.text, ANY_RESOURCE),
    number: numberOf(sentence, [...measures, ...left.figures], expects === 'number'),
    email,
    phone,
    name,
    whose,
    question,
    unread,
  };
}
