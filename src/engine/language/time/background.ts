import { type Group, TIES } from './groups.js';
import { OR } from './links.js';
import type { Scan } from './mention.js';

/** Verbs that put a clause in the past, and those that do so only if another day follows. */
const SURELY_PAST =
  /\b(?:fui|estuve|vine|tuve|falte|llame|levante|desperte|sacaron|hicieron|pusieron|atendieron|atendio|operaron|went|came|missed|woke|called)\b/;
const HAPPENED =
  /(?:^| )(?:fui|estuve|vine|tuve|hice|falte|llame|hable|[a-z]{3,}(?:aron|ieron)|went|came|saw|missed|was in|had)(?: (?!que|si|para|y|and|to)[^ ,.?]+){0,5} $/;

/** What follows a time that is wanted, and leads to the reason. */
const REASON =
  /^ (?:, )?(?:porque|ya que|es que|que|antes que|because|since|as|(?:is )?better than|than|over)(?: |$)/;
/** What leaves one time behind for another. */
const TURN =
  /(?:^| )(?:mejor|asi que|entonces|por eso|que tal|no|perdon|digo|diga|pero|prefiero|era|meant|but|prefer|so|actually|rather|how about|what about)(?: |$)/;
/** Words that say no more than that a time would do. */
const WILLING =
  /\b(?:for me|para mi|si|hola|mejor|puedo|podria|ser|me|sirve|viene|va|bien|libre|estoy|quizas|por favor|gracias|maybe|works|is|fine|good|ok|estaria|seria|genial|perfecto|bueno|ideal|queda|comodo|conviene|cuadra|acomoda|tengo|great|perfect|would|be|best|suits?|im|free|please)\b/g;
const REQUEST =
  /\b(?:(?<!(?:del|mi) )(?:turno|cita)|hora|lugar|hueco|quiero|queria|quisiera|necesito|puede ser|puedo|podria|hay|tienen|tenes|a[gn][eo][nt]\w+|apunt\w+|reserv\w+|ponme|dame|appointment|book|can|could|available|like|need)\b/;
const ALSO = /\b(?:si no|sino|tambien|also|too|otherwise|else|if not|failing|or|o(?! mejor))\b/;

/** Whether two groups both stand: as alternatives, or because the second narrows the first. */
function bothStand(first: Group, second: Group, between: string): boolean {
  if (ALSO.test(between) || (OR.test(between) && between.length < 12)) return true;
  if (/(?:^| )(?:si|if) /.test(first.clause[0]) || /^ (?:tambien|igual|too|as well|also)/.test(second.after))
    return true;
  if (first.hasDay) return false;
  const namesTime =
    first.mentions.every(({ kind }) => kind === 'part') &&
    second.mentions.some(({ kind }) => kind === 'clock');
  const namesHalf =
    /(?:de la|in the) $/.test(between) && second.mentions.every(({ kind }) => kind === 'part');
  return namesTime || namesHalf || /(?:antes|despues|hasta|before|after|until) (?:\w+ ){0,2}$/.test(between);
}

/** Of two days or two times in different clauses, the one that only explains the other, if the words show which. */
function backgroundOf(first: Group, second: Group, between: string): Group | null {
  const [asks, secondAsks] = [first, second].map(({ clause }) => REQUEST.test(clause[0]));
  if (REASON.test(between) && !TURN.test(between.replace(/^ que no/, ''))) return second;
  if (TURN.test(between) || (secondAsks && !asks)) return first;
  if (asks) return !secondAsks && between.length > 16 ? second : null;
  const tellsStory = !TIES.test(` ${first.clause.join(' ')}`.replace(WILLING, '').replace(/ +/g, ' '));
  return tellsStory && !/^ (?:y|and) /.test(first.after) ? first : null;
}

/** Drops the days and times that only tell a story: in "vuelvo el 18, así que el 19" one day is wanted. */
export function dropBackground({ sentence }: Scan, groups: Group[]): void {
  for (const [at, group] of groups.entries()) {
    const clause = group.clause.join(' ');
    const isPast =
      (SURELY_PAST.test(clause) && !REQUEST.test(clause)) ||
      (groups[at + 1]?.hasDay && HAPPENED.test(group.before));
    if (isPast && group.role === 'when') group.role = 'dropped';
  }
  const wanted = groups.filter(({ role }) => role === 'when');
  for (const [at, first] of wanted.entries()) {
    const second = wanted[at + 1];
    if (!second) continue;
    const between = sentence.text.slice(first.end, second.start);
    // In "salgo a las 3, el lunes a las 4", the second says all.
    const isWhole = second.hasDay && second.mentions.some(({ kind }) => kind === 'clock');
    if (isWhole && !first.hasDay && !ALSO.test(between)) first.role = 'dropped';
    if (second.hasDay !== first.hasDay) continue;
    const background = !bothStand(first, second, between) && backgroundOf(first, second, between);
    if (background) background.role = 'dropped';
  }
}
