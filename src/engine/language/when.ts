import { weekdayOf } from './calendar.js';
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
  no (?:me |le |nos |lo |la )?(?:voy a |va a |vamos a )?(?:puedo|puede(?! \?)|podemos|podr[ea]|podria(?! \?)|poder|sirven?|conviene|funciona|llego|llegar|alcanzo|es posible|estoy|estare|voy|quiero|queria)
  no (?:me|le|nos) (?:viene|vienen|va|queda|acomoda|cuadra|encaja|cierra|da|late|es posible|dan? permiso|dejan)
  (?:me (?:es|resulta|queda) )?imposible|se me (?:complica|dificulta|hace \w+)|me (?:viene|va|queda) (?:muy )?(?:mal|fatal|dificil|complicado)|complicado
  (?<!del |de |el |mi )(?:trabajo|laburo|curro)|trabaja|curso|viajo|tengo (?:clases?|que trabajar|trabajo|facultad|un compromiso|una reunion)|(?:estoy|ando|estare|estar|andare|salgo|me voy) (?:muy |re )?(?:ocupad[oa]|de viaje|de vacaciones|de guardia|a?fuera|trabajando|liad[oa]|complicad[oa]|a full|a tope)|chambeo|entreno|estudio
  cant|couldnt|wont|unable|(?:doesnt|dont|does not|do not|will not|wouldnt) (?:work(?<!\bi (?:dont|do not) work)|suit|want)|(?:not|isnt|arent|no) (?:free|available|good|possible|great|ideal|able|an option|going to work)
  busy|away|unavailable|impossible|out of town|(?:i|im|at|to) (?:work|working)|have (?:work|class|school|a meeting)`;
const ATTEND = `(?: (?:ir|venir|asistir|llegar|acudir|bien|ya|mas|nada|do|make|come|be|able|to|it|in|there|really|attend|go|for me|mi|my|${BOOKING}))*`;

const EXCEPT = ending`(?:(?<!(?:mas o|al|lo) )menos|excepto|salvo|que no sea|no sea|no (?:es|era|dije)|evitar|nada de|tampoco|ni|pero no|y no|except|not(?! (?:before|after))|other than|apart from|avoid|scratch|scrap|forget|olvida|besides|never|(?:any\w*|every\w*|whenever) ~but|but no|nothing(?= (?:before|after)))${LEAD}`;
const CANNOT_BEFORE = ending`${CANNOT}${ATTEND}${LEAD}`;
const CANNOT_AFTER = opening`
  (?:(?:yo|ya|justo|la verdad|i|im|i am|is|are|es|really|just|still|ill be|al final) )*(?:${CANNOT}(?! (?:ser|haber|you|we)\b)|tampoco)
  no(?=$| [,.]| (?:mejor|pero|porque|que|no|el|la|a|por|wd\d|manana|gracias|sino)\b)|es (?:feriado|festivo)|(?:is|are) (?:a (?:bank )?holiday|out|bad|hard|tough|difficult|a no)
  (?:is|es|me queda|seria) (?:a bit |way |un poco )?(?:too|muy|demasiado) \w+`;
/** "No puedo hasta después de las 3" says when they can. */
const NOT_UNTIL = ending`(?:hasta|until) (?:despues|pasadas|after)${LEAD}`;
const OPENS_WITH_NO = /^no (?:(?:el|la|las|a|por|en) )*$/;
/** Being off work can be why they can come. */
const FREES = opening`(?:, )?(?:y|asi que|so|and) (?:puedo|podria|i can|i could|im free)(?! (?:ir )?(?:el|la|a|on|do)\b)`;
const INSISTS = ending`(?:sea|mejor|quiero|queria|prefiero|dije|pedi|era|es|seria|ponme|dame)${LEAD}`;
const CORRECTS =
  /^ (?:[,.] )?(?:(?:no|ay|uy|oh|wait) (?:[,.] )?)*(?:digo|perdon|quise decir|mejor dicho|o mejor|mejor|i mean|i meant|sorry|actually|no wait|scratch that|make that|, no ,)(?: |$)/;

/** A clause about what has happened: "me sacaron la muela el lunes". */
const HAPPENED =
  /(?:^| )(?:fui|estuve|vine|tuve|hice|falte|llame|hable|[a-z]{3,}(?:aron|ieron)|went|came|saw|missed|was in|had)(?: (?!que|si|para|y|and|to)[^ ,.?]+){0,5} $/;

const SURELY_PAST =
  /\b(?:fui|estuve|vine|tuve|falte|llame|levante|desperte|sacaron|hicieron|pusieron|atendieron|atendio|operaron|went|came|missed|woke|called)\b/;

/** The clause that a group stands in, without the group. */
function clauseAround({ sentence }: Scan, { start, end }: Group): [before: string, after: string] {
  const edge = /(?:^| )(?:[,.?]|y|and|pero|but|asi que|so)(?: |$)/;
  return [sentence.before(start).split(edge).at(-1) ?? '', sentence.after(end).split(edge)[0] ?? ''];
}

const INSTEAD_OF = ending`(?:en (?:vez|lugar) del?|instead of|rather than)${LEAD}`;
const HAS_ONE = ending`
  (?<!no )(?:tengo|tenia|tenemos|tiene mi \w+|saque|pedi|me dieron|ya reserve|ya agende) (?:\w+ )?(?:\w+ )?(?:${BOOKING}|hora|agendad[oa]|reservad[oa])(?: \w+ad[oa])?(?: con (?:\w+ ){0,2}\w+)?${LEAD}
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
  if (
    mention.kind === 'day' &&
    mention.date &&
    /^ , (?:o sea )?(?:el|the) $/.test(between) &&
    group.mentions.some((one) => one.kind === 'day' && one.weekday === weekdayOf(mention.from))
  )
    return true;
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
    if (contrasts || group.role === 'not' || NOT_UNTIL.test(before)) continue;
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
    else if (
      next &&
      OPENS_WITH_NO.test(before) &&
      /^ , /.test(sentence.after(group.end)) &&
      hasDay(group) === hasDay(next)
    )
      group.role = 'not';
    else if (following && !FREES.test(sentence.after(group.end + following[0].length))) {
      group.role = 'not';
      spentUntil = group.end + following[0].length;
    }
  }
}

/** Marks the groups that say which booking is meant. */
function markOld(scan: Scan, groups: Group[], wants: Want[]): void {
  const { sentence } = scan;
  const moving = wants.includes('move');
  const aboutOne =
    !moving &&
    !wants.includes('book') &&
    wants.some((want) => /cancel|late|confirm|list$/.test(want) && want !== 'waitlist');
  const changing = moving || wants.includes('cancel');
  for (const [at, group] of groups.entries()) {
    const [before, next] = [sentence.before(group.start), groups[at + 1]];
    const clause = clauseAround(scan, group).join(' ');
    if (INSTEAD_OF.test(before)) group.role = moving ? 'old' : 'not';
    else if (aboutOne || HAS_ONE.test(before)) group.role = 'old';
    else if (next && hasDay(next) && HAPPENED.test(before)) group.role = moving ? 'old' : 'dropped';
    else if (SURELY_PAST.test(clause) && !REQUEST.test(clause)) group.role = 'dropped';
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

const REASON =
  /^ (?:, )?(?:porque|ya que|es que|que|antes que|because|since|as|(?:is )?better than|than|over)(?: |$)/;
const TURN =
  /(?:^| )(?:mejor|asi que|entonces|por eso|que tal|no|perdon|digo|diga|pero|prefiero|era|meant|but|prefer|so|actually|rather|how about|what about)(?: |$)/;
const WILLING =
  /\b(?:si|hola|mejor|puedo|podria|ser|me|sirve|viene|va|bien|libre|estoy|quizas|por favor|gracias|maybe|works|is|fine|good|ok|estaria|seria|genial|perfecto|bueno|ideal|queda|comodo|conviene|cuadra|acomoda|tengo|great|perfect|would|be|best|suits?|im|free|please)\b/g;
const REQUEST =
  /\b(?:(?<!(?:del|mi) )(?:turno|cita)|hora|lugar|hueco|quiero|queria|quisiera|necesito|puede ser|puedo|podria|hay|tienen|tenes|a[gn][eo][nt]\w+|apunt\w+|reserv\w+|ponme|dame|appointment|book|can|could|available|like|need)\b/;

/**
 * Two days with a story between them are seldom alternatives: in "vuelvo el 18, así que el 19" only one is wanted.
 * Both are kept unless the words show which.
 */
function dropBackground(scan: Scan, groups: Group[]): void {
  const { sentence } = scan;
  const clauseOf = (group: Group): string => clauseAround(scan, group)[0];
  const tellsStory = (group: Group): boolean =>
    !TIES.test(` ${clauseAround(scan, group).join(' ')}`.replace(WILLING, '').replace(/ +/g, ' '));
  const wanted = groups.filter(({ role }) => role === 'when');
  for (const [at, group] of wanted.entries()) {
    const next = wanted[at + 1];
    if (!next || hasDay(group) !== hasDay(next)) continue;
    const between = sentence.text.slice(group.end, next.start);
    const offersBoth =
      /\b(?:si no|sino|tambien|also|too|otherwise|else|if not|failing)\b/.test(between) ||
      /(?:^| )(?:si|if) /.test(clauseOf(group));
    const adds =
      /^ (?:tambien|igual|too|as well|also)/.test(sentence.after(next.end)) ||
      (!hasDay(next) && /(?:antes|despues|hasta|before|after|until) (?:\w+ ){0,2}$/.test(between));
    if (
      adds ||
      offersBoth ||
      / (?:o|or) (?!mejor)/.test(between) ||
      (OR.test(between) && between.length < 12)
    )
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
    else if (!asks && tellsStory(group) && !/^ (?:y|and) /.test(sentence.after(group.end)))
      group.role = 'dropped';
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
  // In "mañana a las 10 no puedo, a las 11 sí", the day stands.
  if (refused?.days && (refused.hours || refused.times.length > 0) && when.every(({ days }) => !days))
    when = when.map((one) => ({ ...one, days: refused.days, weekday: refused.weekday }));
  return { when, not, old: of('old') };
}
