import { fold } from '../../engine/text.js';
import { notFound, refusal, TurnoError } from '../../platform/errors.js';

/** A resource or a service. */
interface Named {
  id: string;
  name: string;
  aliases: string[];
}
type Noun = 'resource' | 'service';

const wordsOf = (text: string): string[] => fold(text).whole.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];

export const quotedNames = (things: Named[]): string[] => things.map(({ name }) => JSON.stringify(name));

/** Picks by id, or by the whole name in any case and with any accents. A deletion takes nothing less. */
export function exactlyNamed<Thing extends Named>(things: Thing[], wanted: string): Thing | undefined {
  const key = fold(wanted).whole;
  return things.find(({ id }) => id === key) ?? things.find(({ name }) => fold(name).whole === key);
}

/** Refuses a name that one of the `others` has, in any case and with any accents. */
export function refuseTakenName(noun: Noun, others: Named[], wanted: string): void {
  const name = exactlyNamed(others, wanted)?.name;
  if (!name) return;
  const text = `There already is a ${noun} "{name}". Choose another name.`;
  throw noun === 'resource'
    ? refusal('conflict', 'resource_name_taken', text, { name })
    : refusal('conflict', 'service_name_taken', text, { name });
}

/** The best fit first. "Room 2" is not a part of "Room 12". */
const WORD_FITS: ((own: string, word: string) => boolean)[] = [
  (own, word) => own === word,
  (own, word) => own.startsWith(word),
  (own, word) => !/\d/.test(word) && own.includes(word),
];

/**
 * The one rule by which a resource or a service is named: its id, its name, another of its names, or a part of one,
 * as "lópez" for "Dra. Ana López". Throws unless one fits best.
 */
export function named<Thing extends Named>(noun: Noun, things: Thing[], wanted: string): Thing {
  const exact = exactlyNamed(things, wanted);
  if (exact) return exact;
  const words = wordsOf(wanted);
  const tests = [
    (own: string[]) => own.join() === words.join(),
    ...WORD_FITS.map((fits) => (own: string[]) => words.every((word) => own.some((one) => fits(one, word)))),
  ];
  const spelled = things.map((thing) => ({ thing, names: [thing.name, ...thing.aliases].map(wordsOf) }));
  for (const test of words.length > 0 ? tests : []) {
    const found = spelled.filter(({ names }) => names.some(test)).map(({ thing }) => thing);
    if (found.length > 1) throw ambiguous(noun, found);
    if (found[0]) return found[0];
  }
  const { problem, message } = notFound(noun, wanted);
  const hint = things.length > 0 ? ` Name one of ${quotedNames(things).join(', ')}.` : '';
  throw new TurnoError('not_found', { ...problem, message: message + hint });
}

function ambiguous(noun: Noun, found: Named[]): TurnoError {
  const [text, names] = [`${noun}: more than one fits. Name one of {names}.`, quotedNames(found)];
  return noun === 'resource'
    ? refusal('invalid_input', 'ambiguous_resource', text, { names })
    : refusal('invalid_input', 'ambiguous_service', text, { names });
}
