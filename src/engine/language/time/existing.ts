import type { Want } from '../reading.js';
import { ending, opening } from '../sentence.js';
import { BOOKING } from '../wants.js';
import { type Group, LEAD, TOWARDS } from './groups.js';
import { EXCEPT } from './refusals.js';

const INSTEAD_OF = ending`(?:en (?:vez|lugar) del?|instead of|rather than)${LEAD}`;
/** "Tengo turno el…", "I'm booked for…". */
const HAS_ONE = ending`
  (?<!no )(?:tengo|tenia|tenemos|tiene mi \w+|saque|pedi|me dieron|ya reserve|ya agende) (?:\w+ )?(?:\w+ )?(?:${BOOKING}|hora|agendad[oa]|reservad[oa])(?: \w+ad[oa])?(?: con (?:\w+ ){0,2}\w+)?${LEAD}
  (?:i|we|ive|she|he) (?:\w+ )?(?:have|had|has|got|booked|made) (?:an?|my|one) (?:\w+ )?${BOOKING}(?: \w+ed)?(?: with (?:\w+ )?\w+)?${LEAD}
  (?:im|i am|were) (?:booked|scheduled|down)${LEAD}|(?:mi|my) ${BOOKING} (?:es|era|is|was)${LEAD}|que (?:tengo|tenia)${LEAD}|(?:lo|la) (?:tengo|tenia)${LEAD}`;
/** "El del…", "my…", "from…", which name a booking only when it is to be changed. */
const THE_ONE_OF = ending`
  (?:mi|el|la|lo|al|del)(?: (?:${BOOKING}|hora|\w+))? del?(?: (?:las?|el|este|esta|dia))*
  (?:my|our)(?: \w+)?(?: ${BOOKING})?(?: (?:on|at|of|from|this|the))*|the (?:${BOOKING}|one) (?:on|at|of|from)(?: the)?
  (?:del?|desde|from)(?: (?:las?|el|the))*`;
const ITS_BOOKING = opening`${BOOKING}|one`;
const CANCELS = /(?:cancel|anul)\w* (?:(?:el|la|mi|my|the|for|on) )*$/;
const ABOUT_ONE: Want[] = ['cancel', 'late', 'confirm', 'list'];

/** In a message that moves or cancels, whether a group is the time that the booking has now. */
function isGivenUp({ before, after, toNext, role, hasDay }: Group, first: boolean, next?: Group): boolean {
  if (role === 'not') return first && !EXCEPT.test(before);
  if (/(?:partir|despues|antes) del? (?:\w+ )?$/.test(before)) return false;
  if (CANCELS.test(before) || (THE_ONE_OF.test(before) && !/ (?:to|al) (?:\w+ )?$/.test(before))) return true;
  if (!next) return !TOWARDS.test(before) && ITS_BOOKING.test(after);
  // "Move Tuesday to Thursday".
  const leadsOn = first && next.role === 'when' && TOWARDS.test(next.before) && !/ (?:o|or) /.test(toNext);
  return (
    ITS_BOOKING.test(after) ||
    (leadsOn && (next.hasDay === hasDay || (toNext.length < 12 && !TOWARDS.test(before))))
  );
}

/** Marks the groups that say which booking is meant. */
export function markExisting(groups: Group[], wants: Want[]): void {
  const moving = wants.includes('move');
  const onlyAboutOne = !moving && !wants.includes('book') && wants.some((want) => ABOUT_ONE.includes(want));
  for (const [at, group] of groups.entries()) {
    if (group.role === 'dropped') continue;
    if (INSTEAD_OF.test(group.before)) group.role = moving ? 'old' : 'not';
    else if (onlyAboutOne || HAS_ONE.test(group.before)) group.role = 'old';
    else if ((moving || wants.includes('cancel')) && isGivenUp(group, at === 0, groups[at + 1]))
      group.role = 'old';
  }
}
