import { FIRST_NAMES } from './first-names.js';
import { findNamed } from './named.js';
import type { Named, Reading } from './reading.js';
import { has, oneOf, phrase, type Sentence, type Span } from './sentence.js';
import { isKnown } from './spelling.js';
import type { Token } from './tokens.js';
import { listOf } from './words.js';

const RELATIVE = oneOf`
  hij[oa]s?|hijit[oa]|nen[ea]s?|nin[oa]s?|peques?|bebe|espos[oa]|marido|mujer|senora|pareja|novi[oa]|mama|papa|madre|padre|viej[oa]|herman[oa]|abuel[oa]|ti[oa]|sobrin[oa]|niet[oa]|suegr[oa]|prim[oa]|amig[oa]
  sons?|daughters?|kids?|child|children|boy|girl|baby|wife|husband|partner|girlfriend|boyfriend|mom|mum|mother|dad|father|brother|sister|grandma|grandpa|grandmother|grandfather|grandson|granddaughter|aunt|uncle|niece|nephew|friend`;

const FOR_OTHER = phrase`(?:para|de|(?<!(?:pregunt|consult|avis)\w* |digo )a|for|book|bring|bringing) (?:mi|mis|my|un|una|a|el|la|nuestr[oa]s?|our) (?:little |2 )?${RELATIVE}|(?:mi|my) ${RELATIVE} (?:necesita|quiere|needs|wants)|para otra persona|for someone else|no es para mi|not for me|^(?:mi|my) ${RELATIVE}|my ${RELATIVE}s`;
const FOR_SELF = phrase`
  (?:a|con|en) mi (?:propio )?nombre|a nombre mio|(?:el|al) mio|yo mism[oa]|soy yo|^yo(?=$| [,.])|para mi(?=$| [,.?]| (?:mism[oa]|por favor|nomas|gracias|el|para|y)\b)|^(?:a mi|mio|mi nombre|el mismo(?: nombre)?)$
  (?:under|in|use) my (?:own )?name|^(?:just |its |thats )?(?:me|mine|my name|same name)(?=$| [,.]| please| thanks)|myself|(?<!(?:works?|good|fine|ok|better|best|great|perfect|that|it|this|early|late|not) )for me`;

/** After these comes a name, however it is written. */
const SURE_LEAD = phrase`(?:me llamo|se llama|mi nombre(?: completo)? es|su nombre es|el nombre es|(?:a|al) nombre de|nombre ,|name is|names|name ,|(?:under|in) the name(?: of)?|named|called)(?: ,)?`;
/** After these may come anything, so a name must look like one. */
const LOOSE_LEAD = phrase`soy|habla|te escribe|le escribe|im|i am|this is|s?hes|its|under|(?:mi|my) (?:little )?${RELATIVE}(?: ,)?(?: es| is)?|para|for`;
/** What people put before a name that they were asked for. */
const PREAMBLE =
  /^(?:(?:[,.]|hola|buenas|si|ok|dale|vale|claro|bueno|perfecto|ah|es|seria|va|yo|soy|a|de|para|nombre|pon\w*|anot\w+|apunt\w+|agend\w+|reserv\w+|hi|yes|sure|oh|its|it|is|im|i am|this|put|under|for|name|please|senora?|sra?|mrs?|ms) )*/;
const POSTSCRIPT =
  /^(?: (?:[,.]|por favor|muchas|gracias|please|thanks|thank you|here|ok|is my name|es mi nombre))*$|^ (?:[,.] |y |and )?(?:dni|tel|mi|my|tiene|de _|email|phone|_)/;

const EVERYDAY_SURNAMES = new Set(
  listOf('bueno casa cuesta dias mayo segundo price day may good march call page'),
);
const PARTICLES = new Set(listOf('de del la las los van von der da di do y'));
/** The endings of Spanish verbs and of English participles, which few names have. */
const VERBAL = /(?:ando|iendo|ing|arme|arlo|arla|amos|emos|mente|cion)$/;

type Word = Token & Span;

function canBeName({ plain, word, raw }: Word, first: boolean): boolean {
  if (!/^\p{L}+$/u.test(plain) || plain.length > 30 || /^(?:link|phone|email)$/.test(plain)) return false;
  if (FIRST_NAMES.has(plain)) return true;
  if (plain.length === 1) return !first && /^\p{Lu}/u.test(raw);
  // A surname may be an everyday word, but then it is written with a capital.
  if (!first && EVERYDAY_SURNAMES.has(plain)) return true;
  if (isKnown(plain))
    return (
      !first &&
      /^\p{Lu}\p{Ll}/u.test(raw) &&
      !/^(?:wd\d|gracias|thanks|please|por|manana|tomorrow)$/.test(word)
    );
  if (first && (word !== plain || VERBAL.test(plain))) return false;
  return (
    !/^(?:wd\d|manana|gracias|turno|tomorrow|please|thanks)$/.test(word) &&
    !/(.)\1\1|[b-df-hj-np-tv-xz]{5}(?<!ght[a-z]*|sch[a-z]*)|^(?:j[aeij]|ha)+$/.test(plain) &&
    (!/^[a-z]+$/.test(plain) || /[aeiouy]/.test(plain))
  );
}

/** The words of a name that starts at a place. */
function nameFrom({ tokens }: Sentence, start: number): Word[] {
  const name: Word[] = [];
  let joiners: Word[] = [];
  for (const token of tokens.filter((one) => one.start >= start).slice(0, 8)) {
    if (name.length > 0 && (PARTICLES.has(token.plain) || token.word === '-')) joiners.push(token);
    else if (!canBeName(token, name.length === 0) || (joiners.at(-1)?.plain === 'y' && name.length < 2))
      break;
    else {
      name.push(...joiners, token);
      joiners = [];
    }
  }
  return name;
}

function spelledOut(name: Word[]): string {
  const text = name
    .map(({ raw }) => raw)
    .join(' ')
    .replaceAll(' - ', '-');
  if (text !== text.toLowerCase() && text !== text.toUpperCase()) return text;
  return text
    .toLowerCase()
    .replace(/\p{L}+/gu, (word, at) =>
      at > 0 && PARTICLES.has(word) ? word : word.charAt(0).toUpperCase() + word.slice(1),
    );
}

/** Reads a person's name, and masks it so that "soy Abril" names no month and "soy Ana" no doctor. */
export function readName(
  sentence: Sentence,
  expected: boolean,
  catalogue: readonly Named[],
): Pick<Reading, 'name' | 'whose'> {
  const { text } = sentence;
  let others: Span[] | undefined;
  const isOther = ({ start }: Word): boolean => {
    others ??= findNamed(sentence, catalogue).flatMap(({ spans }) => spans);
    return others.some((span) => span.start === start);
  };
  const whose = has(text, FOR_OTHER) ? 'other' : has(text, FOR_SELF) ? 'self' : null;
  const after = (lead: RegExp): { lead: string; name: Word[] }[] =>
    [...text.matchAll(lead)].map((match) => ({
      lead: match[0],
      name: nameFrom(sentence, match.index + match[0].length),
    }));

  const looksLikeOne = ({ lead, name: [first] }: { lead: string; name: Word[] }): boolean => {
    if (!first) return false;
    if (/^(?:para|for|its|under|s?hes)$/.test(lead))
      return FIRST_NAMES.has(first.plain) && !isKnown(first.plain) && !isOther(first);
    return FIRST_NAMES.has(first.plain) || /^\p{Lu}\p{Ll}/u.test(first.raw);
  };
  const found = [
    ...after(SURE_LEAD).filter(({ name }) => name.length > 0),
    ...after(LOOSE_LEAD).filter(looksLikeOne),
  ];
  // In "soy Ana, es para mi hijo Tomás", the booking is the son's.
  let name = (
    whose === 'other'
      ? found.findLast(({ lead }) => !/^(?:soy|habla|im|i am|this is|me llamo|mi nombre)/.test(lead))
      : found[0]
  )?.name;

  if (!name && expected && whose !== 'other') {
    const whole = nameFrom(sentence, PREAMBLE.exec(text)?.[0].length ?? 0);
    const [first, last] = [whole[0], whole.at(-1)];
    const alone = whole.length === 1 && first?.word.startsWith('wd');
    if (
      first &&
      last &&
      !alone &&
      (POSTSCRIPT.test(sentence.after(last.end)) ||
        (whole.length > 1 &&
          FIRST_NAMES.has(first.plain) &&
          /^ (?:[,.]|y|and) /.test(sentence.after(last.end)))) &&
      (FIRST_NAMES.has(first.plain) || !isOther(first))
    )
      name = whole;
  }
  if (!name?.[0]) return { name: null, whose };
  sentence.cover({ start: name[0].start, end: name.at(-1)?.end ?? 0 }, 'N');
  return { name: spelledOut(name), whose };
}
