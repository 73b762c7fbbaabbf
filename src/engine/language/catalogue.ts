import { findNamed, type Naming } from './named.js';
import type { Reading, ReadingContext } from './reading.js';
import { ending, has, opening, phrase, type Sentence } from './sentence.js';

const ANY_RESOURCE = phrase`
  con (?:cualquiera|quien sea|(?:el|la) que (?:sea|este|haya|pueda|tenga)|quien (?:este|pueda|haya|tenga))|cualquier (?:doctor|dentista|profesional|medic[oa]|odontolog[oa])|cualquiera de l[oa]s 2|(?:igual|mismo|importa) (?:con )?(?:quien|el doctor|el profesional)
  (?:any|either|whichever) (?:doctor|dentist|stylist|provider|therapist|of them)|whoever|with anyone|anyone (?:is|will|works)|^anyone$|(?:mind|care|matter) who`;
const NOT_WITH = ending`(?:menos|excepto|salvo|que no sea|no quiero|pero no|y no|ni|except|not|anyone but|other than|dont want|instead of|en (?:vez|lugar) del?)(?: (?:con|el|la|a|al|with|doctor|to|see|una?))*`;
const NOT_AFTER = opening`no(?=$| [,.]| (?:me gusta|por favor|quiero|con)\b)`;
/** "Una consulta" opens a question more often than it names a service. */
const A_QUESTION = phrase`(?<=(?:hago|tengo|hacerte|hacerle|hacerles) )(?:una|otra) consulta|(?<=^|(?:hola|buenas|dias?|tarde|,) )(?:una |otra )?consulta(?= , (?!por favor|gracias|el|con|manana|para))`;

function isRefused(sentence: Sentence, { spans }: Naming): boolean {
  const [start, end] = [
    Math.min(...spans.map((span) => span.start)),
    Math.max(...spans.map((span) => span.end)),
  ];
  return NOT_WITH.test(sentence.before(start)) || NOT_AFTER.test(sentence.after(end));
}

/** Reads the resources and services that a message asks for or rules out, and masks their names. */
export function readCatalogue(
  sentence: Sentence,
  context: ReadingContext,
): Pick<Reading, 'resources' | 'services' | 'notResources' | 'anyResource'> {
  sentence.take(A_QUESTION, '_');
  const resources = findNamed(sentence, context.resources ?? []);
  const services = findNamed(sentence, context.services ?? []);
  for (const span of new Set([...resources, ...services].flatMap(({ spans }) => spans)))
    sentence.cover(span, 'N');
  const ids = (namings: Naming[], refused: boolean): string[] =>
    namings.filter((one) => isRefused(sentence, one) === refused).map(({ id }) => id);
  return {
    resources: ids(resources, false),
    services: ids(services, false),
    notResources: ids(resources, true),
    anyResource: has(sentence.text, ANY_RESOURCE),
  };
}
