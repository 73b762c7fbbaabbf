import { ending, oneOf, opening } from '../sentence.js';
import { BOOKING } from '../wants.js';
import { type Group, LEAD } from './groups.js';

const CANNOT = oneOf`
  no (?:me |le |nos |lo |la )?(?:voy a |va a |vamos a )?(?:puedo|puede(?! \?)|podemos|podr[ea]|podria(?! \?)|poder|sirven?|conviene|funciona|llego|llegar|alcanzo|es posible|estoy|estare|voy|quiero|queria)
  no (?:me|le|nos) (?:viene|vienen|va|queda|acomoda|cuadra|encaja|cierra|da|late|es posible|dan? permiso|dejan)
  (?:me (?:es|resulta|queda) )?imposible|se me (?:complica|dificulta|hace \w+)|me (?:viene|va|queda) (?:muy )?(?:mal|fatal|dificil|complicado)|complicado
  (?<!del |de |el |mi )(?:trabajo|laburo|curro)|trabaja|curso|viajo|tengo (?:clases?|que trabajar|trabajo|facultad|un compromiso|una reunion)|(?:estoy|ando|estare|estar|andare|salgo|me voy) (?:muy |re )?(?:ocupad[oa]|de viaje|de vacaciones|de guardia|a?fuera|trabajando|liad[oa]|complicad[oa]|a full|a tope)|chambeo|entreno|estudio
  cant|couldnt|wont|unable|(?:doesnt|dont|does not|do not|will not|wouldnt) (?:work(?<!\bi (?:dont|do not) work)|suit|want)|(?:not|isnt|arent|no) (?:free|available|good|possible|great|ideal|able|an option|going to work)
  busy|away|unavailable|impossible|out of town|(?:i|im|at|to) (?:work|working)|have (?:work|class|school|a meeting)`;
const ATTEND = `(?: (?:ir|venir|asistir|llegar|acudir|bien|ya|mas|nada|do|make|come|get|arrive|be|able|to|it|in|there|really|attend|go|for me|mi|my|${BOOKING}))*`;

/** What rules out the time after it without saying that they cannot come. */
export const EXCEPT = ending`(?:(?<!(?:mas o|al|lo) )menos|excepto|salvo|que no sea|no sea|no (?:es|era|dije)|evitar|nada de|tampoco|ni|pero no|y no|except|not(?! (?:before|after))|other than|apart from|avoid|scratch|scrap|forget|olvida|besides|never|(?:any\w*|every\w*|whenever) ~(?:but|bar)|but no|nothing(?= (?:before|after)))${LEAD}`;
const CANNOT_BEFORE = ending`${CANNOT}${ATTEND}${LEAD}`;
const CANNOT_AFTER = opening`
  (?:(?:yo|ya|justo|la verdad|i|im|i am|is|are|es|really|just|still|ill be|al final) )*(?:${CANNOT}(?! (?:ser|haber|you|we)\b)|tampoco)
  no(?=$| [,.]| (?:mejor|pero|porque|que|no|el|la|a|por|wd\d|manana|gracias|sino)\b)|es (?:feriado|festivo)|(?:is|are) (?:a (?:bank )?holiday|out|bad|hard|tough|difficult|a no)
  (?:is|es|me queda|seria) (?:a bit |way |un poco )?(?:too|muy|demasiado) \w+`;
/** "No puedo hasta después de las 3" says when they can. */
const NOT_UNTIL = ending`(?:hasta|until) (?:despues|pasadas|after)${LEAD}`;
/** Being off work can be why they can come. */
const FREES = opening`(?:, )?(?:y|asi que|so|and) (?:puedo|podria|i can|i could|im free)(?! (?:ir )?(?:el|la|a|on|do)\b)`;
const INSISTS = ending`(?:sea|mejor|quiero|queria|prefiero|dije|pedi|era|es|seria|ponme|dame)${LEAD}`;
/** What stands between a time and the one that corrects it. */
const CORRECTS =
  /^ (?:[,.] )?(?:(?:no|ay|uy|oh|wait) (?:[,.] )?)*(?:digo|perdon|quise decir|mejor dicho|o mejor|mejor|i mean|i meant|sorry|actually|no wait|scratch that|make that|, no ,)(?: |$)/;
const BARE_NO = /(?:^| )no (?:(?:el|la|las|los|a|por|en) )*$/;
const THEY_LACK = ending`(?:you|there) (?:\w+ )?no`;
const PRAISED = opening`(?:is|are|would|works?|suits?|mejor|me|si|only|available|left|\?)`;

/** Whether a "no" with no verb rules a group out. Alone, "no el jueves" is more often "no, el jueves". */
function contrasted(group: Group, previous?: Group, next?: Group): boolean {
  const no = BARE_NO.exec(group.before);
  // "No este viernes sino el otro".
  if (/(?:^| )no (?:\w+ ){0,2}$/.test(group.before) && /^ (?:, )?sino\b/.test(group.after)) return true;
  if (!no) return false;
  // "No mornings" and "no lunes ni martes", but neither "no mornings are better" nor "you have no mornings?".
  if (group.takesBareNo && !PRAISED.test(group.after) && !THEY_LACK.test(group.before)) return true;
  // "No a las 9, a las 19".
  if (no.index === 0) return next?.hasDay === group.hasDay && group.after.startsWith(' , ');
  // "El jueves, no el martes", and "que sea el 19 no el 18".
  return (
    previous?.role === 'when' &&
    (previous.toNext.startsWith(' , no ') ||
      (previous.toNext.startsWith(' no ') && INSISTS.test(previous.before)))
  );
}

/** Marks the groups that will not do. One "no puedo" serves one group: the one before it, if there is one. */
export function markRefused(groups: Group[]): void {
  let spentUntil = -1;
  for (const [at, group] of groups.entries()) {
    const [previous, next] = [groups[at - 1], groups[at + 1]];
    const { before, after, toNext } = group;
    if (NOT_UNTIL.test(before)) continue;
    const leading = CANNOT_BEFORE.exec(before) ?? EXCEPT.exec(before);
    const unspent = leading && group.start - leading[0].length >= spentUntil;
    // In "el lunes no puedo a la tarde" it serves both, unless a "sí" follows.
    const shared =
      leading && previous?.hasDay && !group.hasDay && !/^ (?:si|mejor|yes|is|works)\b/.test(after);
    const following = !(next && contrasted(next, group)) && CANNOT_AFTER.exec(after);

    if (!leading && next?.hasDay === group.hasDay && toNext.length < 30 && CORRECTS.test(toNext))
      group.role = 'dropped';
    else if (unspent || shared || contrasted(group, previous, next)) group.role = 'not';
    else if (following && !FREES.test(after.slice(following[0].length))) {
      group.role = 'not';
      spentUntil = group.end + following[0].length;
    }
  }
}
