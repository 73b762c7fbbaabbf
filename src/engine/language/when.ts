import { combine, narrowed, OR } from './combine.js';
import type { Mention, Scan } from './mention.js';
import type { Reading, Want, When } from './reading.js';
import { ending, oneOf, opening } from './sentence.js';
import { BOOKING } from './wants.js';

/** Words that tie mentions into one expression. */
const TIES =
  /^(?: (?:a|al|de|del|el|la|las|los|en|por|para|dia|tipo|como|eso|sobre|entre|desde|hasta|partir|antes|despues|o|y|ni|the|at|on|in|of|around|about|after|before|between|from|to|until|through|or|and|nor|-|\/))* ?$/;
const LEAD = `(?: (?:a|al|de|del|el|la|las|los|en|por|para|dia|este|esta|todo|toda|todos|todas|entre|desde|hasta|antes|despues|the|at|on|in|for|this|all|any|between|from|until|before|after))*`;

const CANNOT = oneOf`
  no (?:me |le |nos |lo |la )?(?:voy a |va a |vamos a )?(?:pued[oe]|podemos|podr[ea]|podria|poder|sirven?|viene|vienen|va|queda|conviene|funciona|acomoda|cuadra|llego|llegar|alcanzo|da|es posible|estoy|estare|voy|quiero)
  (?:me (?:es|resulta|queda) )?imposible|se me (?:complica|dificulta|hace \w+)|me (?:viene|va|queda) (?:muy )?(?:mal|fatal|dificil|complicado)|complicado
  (?<!del |de |el |mi )(?:trabajo|laburo|curro)|trabaja|curso|viajo|tengo (?:clases?|que trabajar|trabajo|facultad|un compromiso|una reunion)|estoy (?:ocupad[oa]|de viaje|de vacaciones|fuera|trabajando|liad[oa])
  cant|couldnt|wont|unable|(?:doesnt|dont|does not|do not|will not|wouldnt) (?:work|suit|want)|(?:not|isnt|arent|no) (?:free|available|good|possible|great|ideal|able|an option|going to work)
  busy|away|unavailable|impossible|out of town|(?:i|im|at|to) (?:work|working)|have (?:work|class|school|a meeting)`;
const ATTEND = `(?: (?:ir|venir|asistir|llegar|acudir|bien|ya|mas|nada|do|make|come|be|able|to|it|in|there|really|attend|go|for me|mi|my|${BOOKING}))*`;

const EXCEPT = ending`(?:(?<!(?:mas o|al|lo) )menos|excepto|salvo|que no sea|no sea|evitar|nada de|tampoco|ni|pero no|y no|except|not|other than|apart from|avoid|besides|never|(?:any\w*|every\w*|whenever) ~but|but no|nothing(?= (?:before|after)))${LEAD}`;
const CANNOT_BEFORE = ending`${CANNOT}${ATTEND}${LEAD}`;
const CANNOT_AFTER = opening`
  (?:(?:yo|ya|justo|la verdad|i|im|i am|is|are|es|really|just|still|ill be|al final) )*(?:${CANNOT}(?! (?:ser|haber|you|we)\b)|tampoco)
  no(?=$| [,.]| (?:mejor|pero|porque|que|no|el|la|a|por|wd\d|manana|gracias|sino)\b)|es (?:feriado|festivo)|(?:is|are) (?:a (?:bank )?holiday|out|bad|hard|tough|difficult|a no)
  (?:is|es|me queda|seria) (?:a bit |way |un poco )?(?:too|muy|demasiado) \w+`;
const INSISTS = ending`(?:sea|mejor|quiero|queria|prefiero|dije|pedi|era|es|seria|ponme|dame)${LEAD}`;
const CORRECTS =
  /^ (?:[,.] )?(?:(?:no|ay|uy|oh|wait) (?:[,.] )?)*(?:digo|perdon|quise decir|mejor dicho|o mejor|mejor|i mean|i meant|sorry|actually|no wait|scratch that|make that|, no ,)(?: |$)/;

/** A clause about what has happened: "me sacaron la muela el lunes". */
const HAPPENED =
  /(?:^| )(?:fui|estuve|vine|tuve|hice|falte|llame|hable|[a-z]{3,}(?:aron|ieron)|went|came|saw|missed|was in|had)(?: (?!que|si|para|y|and|to)[^ ,.?]+){0,5} $/;

const INSTEAD_OF = ending`(?:en (?:vez|lugar) del?|instead of|rather than)${LEAD}`;
const HAS_ONE = ending`
  (?<!no )(?:tengo|tenia|tenemos|tiene mi \w+|saque|pedi|ya reserve|ya agende) (?:\w+ )?(?:\w+ )?(?:${BOOKING}|hora|agendad[oa]|reservad[oa])(?: \w+ad[oa])?(?: con (?:\w+ ){0,2}\w+)?${LEAD}
  (?:i|we|ive|she|he) (?:\w+ )?(?:have|had|has|got|booked|made) (?:an?|my|one) (?:\w+ )?${BOOKING}(?: \w+ed)?(?: with (?:\w+ )?\w+)?${LEAD}
  (?:im|i am|were) (?:booked|scheduled|down)${LEAD}|(?:mi|my) ${BOOKING} (?:es|era|is|was)${LEAD}|que (?:tengo|tenia)${LEAD}|(?:lo|la) (?:tengo|tenia)${LEAD}`;
const THE_ONE_OF = ending`
  (?:mi|el|la|lo|al|del)(?: (?:${BOOKING}|hora|\w+))? del?(?: (?:las?|el|este|esta|dia))*
  (?:my|our)(?: \w+)?(?: ${BOOKING})?(?: (?:on|at|of|from|this|the))*|the (?:${BOOKING}|one) (?:on|at|of|from)(?: the)?
  (?:del?|desde|from)(?: (?:las?|el|the))*`;
const ITS_BOOKING = opening`${BOOKING}|one`;
const TOWARDS = /(?:^| )(?:al|a|para|por|to|for|until)(?: (?:el|las?|the|este|esta|dia))* $/;

type Role = 'when' | 'not' | 'old' | 'dropped';
interface Group {
  mentions: Mention[];
  start: number;
  end: number;
  role: Role;
}

/** Whether a mention goes on with the group before it. In a move, "del martes al jueves" is two groups. */
function continues(
  { sentence }: Scan,
  group: Group,
  mention: Mention,
  next: Mention | undefined,
  moving: boolean,
): boolean {
  const between = sentence.text.slice(group.end, mention.start);
  const listed =
    between === ' , ' && next && /^ (?:y|o|ni|and|or|,) /.test(sentence.text.slice(mention.end, next.start));
  if (!TIES.test(between) && !listed) return false;
  const twin = group.mentions.findLast(({ kind }) => kind === mention.kind);
  if (!twin) return !(moving && /^ (?:to|al|para el) /.test(between));
  if (
    moving &&
    TOWARDS.test(between) &&
    !/ (?:o|or) /.test(between) &&
    !/(?:entre|between) (?:\w+ )?$/.test(sentence.before(twin.start))
  )
    return false;
  const bare = /^ (?:el |on )?$/.test(between) && !/^ (?:y|o|ni|and|or) /.test(sentence.after(mention.end));
  return !(
    bare &&
    twin.kind === 'day' &&
    mention.kind === 'day' &&
    twin.weekday &&
    mention.weekday &&
    !narrowed(twin, mention)
  );
}

function groupsOf(scan: Scan, moving: boolean): Group[] {
  const groups: Group[] = [];
  const mentions = scan.mentions.toSorted((a, b) => a.start - b.start || a.end - b.end);
  for (const [at, mention] of mentions.entries()) {
    const group = groups.at(-1);
    if (group && continues(scan, group, mention, mentions[at + 1], moving)) {
      group.mentions.push(mention);
      group.end = mention.end;
    } else groups.push({ mentions: [mention], start: mention.start, end: mention.end, role: 'when' });
  }
  return groups;
}

const hasDay = ({ mentions }: Group): boolean => mentions.some(({ kind }) => kind === 'day');

/** Marks the groups that will not do. One "no puedo" serves one group: the one before it, if there is one. */
function markRefused({ sentence }: Scan, groups: Group[]): void {
  let spentUntil = -1;
  for (const [at, group] of groups.entries()) {
    const [previous, next] = [groups[at - 1], groups[at + 1]];
    const before = sentence.before(group.start);
    const cue = CANNOT_BEFORE.exec(before) ?? EXCEPT.exec(before);
    const following = CANNOT_AFTER.exec(sentence.after(group.end));
    const fresh = cue && group.start - cue[0].length >= spentUntil;
    const welcome = /^ (?:si|mejor|yes|is|works)\b/.test(sentence.after(group.end));
    // "Que sea el 19 no el 18" wants the first, and "el 19 no el 18" the second.
    const contrasts =
      next &&
      INSISTS.test(before) &&
      /^ no (?:el |la |a las? )?$/.test(sentence.text.slice(group.end, next.start));
    if (contrasts) next.role = 'not';
    if (contrasts || group.role === 'not') continue;
    const completes = cue && previous && hasDay(previous) && !hasDay(group) && !welcome;
    if (
      next &&
      CORRECTS.test(sentence.text.slice(group.end, next.start)) &&
      !cue &&
      hasDay(group) === hasDay(next) &&
      next.start - group.end < 30
    )
      group.role = 'dropped';
    else if (
      fresh ||
      completes ||
      (previous && /, no (?:el |la |a las? )?$/.test(before) && previous.role === 'when') ||
      (/(?:^| )no (?:\w+ ){0,2}$/.test(before) && /^ (?:, )?sino\b/.test(sentence.after(group.end)))
    )
      group.role = 'not';
    else if (following) {
      group.role = 'not';
      spentUntil = group.end + following[0].length;
    }
  }
}

/** Marks the groups that say which booking is meant. */
function markOld({ sentence }: Scan, groups: Group[], wants: Want[]): void {
  const moving = wants.includes('move');
  const aboutOne =
    !moving &&
    !wants.includes('book') &&
    wants.some((want) => /cancel|late|confirm|list$/.test(want) && want !== 'waitlist');
  const changing = moving || wants.includes('cancel');
  for (const [at, group] of groups.entries()) {
    const [before, next] = [sentence.before(group.start), groups[at + 1]];
    if (INSTEAD_OF.test(before)) group.role = moving ? 'old' : 'not';
    else if (aboutOne || HAS_ONE.test(before)) group.role = 'old';
    else if (next && hasDay(next) && HAPPENED.test(before)) group.role = moving ? 'old' : 'dropped';
    else if (!changing) continue;
    else if (group.role === 'not')
      group.role =
        at === 0 && groups.every(({ role }) => role !== 'old') && !EXCEPT.test(before) ? 'old' : 'not';
    else if (/(?:partir|despues|antes) del? (?:\w+ )?$/.test(before)) continue;
    else if (/(?:cancel|anul)\w* (?:(?:el|la|mi|my|the|for|on) )*$/.test(before)) group.role = 'old';
    else if (THE_ONE_OF.test(before) && !/ (?:to|al) (?:\w+ )?$/.test(before)) group.role = 'old';
    else if (TOWARDS.test(before) && !next) continue;
    else if (ITS_BOOKING.test(sentence.after(group.end))) group.role = 'old';
    else if (
      at === 0 &&
      next?.role === 'when' &&
      TOWARDS.test(sentence.before(next.start)) &&
      !/ (?:o|or) /.test(sentence.text.slice(group.end, next.start)) &&
      (hasDay(next) === hasDay(group) || (next.start - group.end < 12 && !TOWARDS.test(before)))
    )
      group.role = 'old';
  }
}

const REASON = /^ (?:, )?(?:porque|ya que|es que|que|antes que|because|since|as|than|over)(?: |$)/;
const TURN =
  /(?:^| )(?:mejor|asi que|entonces|por eso|no|perdon|digo|diga|so|actually|rather|how about|what about)(?: |$)/;
const REQUEST =
  /\b(?:turno|cita|hora|lugar|hueco|quiero|queria|quisiera|necesito|puede ser|puedo|podria|hay|tienen|tenes|appointment|book|can|could|available|like|need)\b/;

/**
 * Two days with a story between them are seldom alternatives: in "vuelvo el 18, así que el 19" only one is wanted.
 * Both are kept unless the words show which.
 */
function dropBackground({ sentence }: Scan, groups: Group[]): void {
  const clauseOf = ({ start }: Group): string =>
    sentence
      .before(start)
      .split(/ (?:[,.?]|y|and|pero|but) /)
      .at(-1) ?? '';
  const wanted = groups.filter(({ role }) => role === 'when');
  for (const [at, group] of wanted.entries()) {
    const next = wanted[at + 1];
    if (!next || hasDay(group) !== hasDay(next)) continue;
    const between = sentence.text.slice(group.end, next.start);
    const offersBoth =
      /\b(?:si no|sino|tambien|also|too|otherwise|else|if not|failing)\b/.test(between) ||
      /(?:^| )(?:si|if) /.test(clauseOf(group));
    if (offersBoth || / (?:o|or) (?!mejor)/.test(between) || (OR.test(between) && between.length < 12))
      continue;
    // "A la tarde, mejor a las 5" narrows, and does not replace.
    if (
      !hasDay(group) &&
      group.mentions.every(({ kind }) => kind === 'part') &&
      next.mentions.some(({ kind }) => kind === 'clock')
    )
      continue;
    const [asks, nextAsks] = [group, next].map((one) => REQUEST.test(clauseOf(one)));
    if (REASON.test(between) && !TURN.test(between.replace(/^ que no/, ''))) next.role = 'dropped';
    else if (TURN.test(between) || (nextAsks && !asks)) group.role = 'dropped';
    else if (asks && !nextAsks && between.length > 16) next.role = 'dropped';
  }
}

/** "No puedo antes de las 5" says when they can. */
function opposite({ days, hours }: When): When['hours'] {
  if (days || !hours) return null;
  if (hours.from === '00:00') return { from: hours.to, to: '24:00' };
  return hours.to === '24:00' && hours.from !== '17:00' && hours.from !== '19:00'
    ? { from: '00:00', to: hours.from }
    : null;
}

/** The most alternatives that a reading holds of each kind. */
const MAX_WHENS = 20;

/** Sorts what was found into the times that would do, those that would not, and that of an existing booking. */
export function readWhen(scan: Scan, wants: Want[]): Pick<Reading, 'when' | 'not' | 'old'> {
  const groups = groupsOf(scan, wants.includes('move'));
  markRefused(scan, groups);
  markOld(scan, groups, wants);
  dropBackground(scan, groups);
  const of = (wanted: Role): When[] =>
    combine(
      scan,
      groups.flatMap(({ role, mentions }) => (role === wanted ? mentions : [])),
      wanted !== 'old',
    ).slice(0, MAX_WHENS);
  let [when, not] = [of('when'), of('not')];
  const [refused] = not;
  const hours =
    refused &&
    not.length === 1 &&
    when.every((one) => !one.hours && one.times.length === 0) &&
    opposite(refused);
  if (refused && hours)
    [when, not] = [(when.length > 0 ? when : [refused]).map((one) => ({ ...one, hours })), []];
  return { when, not, old: of('old') };
}
