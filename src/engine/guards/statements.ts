import { withoutAccents } from '../text.js';

/** Of a longer reply, a sentence is read in pieces of this size, so that matching stays quick. */
const MAX_SENTENCE = 600;

const ABBREVIATION =
  /\b(dra?|mrs?|ms|sra?|lic|[ap]\. ?m|hs|av|aprox|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.(?= |$)/g;
/** They hold a "no" or an "and" that denies and divides nothing. */
const IDIOMS =
  /\b(no (?:problem|worries|hay problema|te preocupes|se preocupe)|not (?:a problem|to worry)|do not worry|sin problemas?|(?:gone|went) ahead and|como no)\b/g;
const COMMA_IN_A_DATE =
  /(?<=\d(?:st|nd|rd|th)?|day|[ap]m|hs|lunes|martes|miercoles|jueves|viernes|sabado|domingo),(?= (?:\d|[a-z]+ \d|(?:at|with|is|has|was|a las?|con|quedo|esta|fue|ha) ))/g;
const OPENS_A_QUESTION =
  /^\W*(?:do|does|did|is|are|was|were|has|have|would|will|shall|should|can|could|may|what|which|when|who|how|why|want|quier\w+|queres|desea\w*|prefi?er\w+|cual|que)\b/;

/** A reply in the one spelling that the guards' patterns are written in: lower case, no accents, no contractions. */
export function plain(text: string): string {
  const marked = text
    .toLowerCase()
    .normalize('NFC')
    .replace(/[*_`~]/g, '')
    .replace(/[‘’]/g, "'")
    // The accent is all that tells "yes" from "if", and "I booked" from "that I book".
    .replace(/(?<!\p{L})sí(?!\p{L})/gu, 'claro')
    .replace(/(?<!\p{L})(\p{L}{3,20})é(?!\p{L})/gu, (word, stem: string) =>
      /(?:[aei]r|dr|porqu)$/.test(stem) && !/^(?:liber|gener)$/.test(stem)
        ? word
        : `he ${stem.replace(/qu$/, 'c').replace(/gu$/, 'g')}ado`,
    )
    .replace(/(?<!\p{L})(mov|corr)í(?!\p{L})/gu, 'he $1ido');
  return withoutAccents(marked)
    .replace(ABBREVIATION, (word) => word.replace(/[. ]/g, ''))
    .replace(/\b(?:can't|cannot)\b/g, 'can not')
    .replace(/n't\b/g, ' not')
    .replace(/'ve\b/g, ' have')
    .replace(/'re\b/g, ' are')
    .replace(/'ll\b/g, ' will')
    .replace(/'d\b/g, ' would')
    .replace(/\b(it|that|everything|appointment|booking|order)'s\b/g, '$1 is')
    .replace(/\([^()\n]{1,80}\)/g, (aside) => aside.replace(/[(),]/g, ''))
    .replace(COMMA_IN_A_DATE, '')
    .replace(IDIOMS, '')
    .replace(/[^\S\n]+/g, ' ');
}

/** The part of a sentence that is not a question: "you are booked" of "You are booked, anything else?". */
function statedPart(sentence: string): string {
  if (sentence.includes('¿')) return sentence.replace(/¿[^?]*\??/g, ' ');
  if (!sentence.includes('?')) return sentence;
  if (OPENS_A_QUESTION.test(sentence)) return '';
  return /^.*(?=[,;—–]| - |\p{ExtPict}.*\p{L})/u.exec(sentence)?.[0] ?? '';
}

/** What a reply states, sentence by sentence, without what it only asks. */
export function statementsOf(text: string): string[] {
  return plain(text)
    .split(/(?<=[.!?…])\s+|\n+/)
    .flatMap((sentence) => sentence.match(new RegExp(`.{1,${MAX_SENTENCE}}`, 'gs')) ?? [])
    .map((sentence) => statedPart(sentence).trim())
    .filter(Boolean);
}
