import { languageOf } from '../short-words.js';
import { withoutAccents } from '../text.js';
import { corrected, isKnown } from './spelling.js';
import { MEANINGS } from './words.js';

/** One word, number or mark of a message. */
export interface Token {
  /** As the customer wrote it. */
  raw: string;
  /** In lower case, without accents or apostrophes. */
  plain: string;
  /** What the grammar sees: spelled right, and as `MEANINGS` has it. Marks are one of `, . ? - / $ % # + *`. */
  word: string;
}

const PIECE =
  /\d{1,2}[:;hH]\d\d(?::00)?(?!\d)|\d+(?:[.,']\d+)*(?:(?:st|nd|rd|th|ro|ra|er|ero|era|do|da|to|ta|mo|vo|no)(?!\p{L})|[°ºª])?|[\p{L}\p{M}]+(?:['’´`][\p{L}]+)*\d*|\p{Extended_Pictographic}|[^\s\p{M}\p{Cf}\p{EMod}]/giu;

const MARKS: [RegExp, string][] = [
  [/[?¿❓🤔]/u, '?'],
  [/[.!¡…\n]/, '.'],
  [/[,;:()]/, ','],
  [/[-–—]/, '-'],
  [/[$€£]/, '$'],
  [/[👍👌✅✔☑🆗💯🤝🙌]/u, 'ok'],
  [/[👎❌🚫✖⛔🙅]/u, 'no'],
  [/🙏/u, 'thanks'],
  [/👋/u, 'hi'],
  [/@/, 'at'],
  [/~/, 'around'],
  [/&/, 'and'],
];

/** A word of time that lost the space before it. */
const GLUED =
  /^(el|la|ala|y|de|del|por|para|este|esta|next|this|on)(lunes|martes|miercoles|jueves|viernes|sabado|domingo|manana|tarde|media|cuarto|semana|week|[a-z]{3,6}day)$/;

/** Spellings that are one word only because of their marks. */
function joined(text: string): string {
  return text
    .replace(/(?<!\p{L})([ap])\. ?m(?!\p{L})\.?/giu, '$1m')
    .replace(/(?<=\d ?)([ap]) m\b|(?<=\d)([ap])\b(?! ?\d)/gi, '$1$2m')
    .replace(/\bo ?['’"´`]? ?clock/gi, 'oclock')
    .replace(
      /\b(dra?|mrs?|ms|sra?|lic|hr?s|aprox|prox|jan|feb|aug|sept?|oct|nov|dec|mon|tues?|wed|thu(?:rs?)?|fri)\./gi,
      '$1 ',
    )
    .replace(
      /(week|weekend|month|morning|afternoon|evening|night|noon|[ap]m|\d(?:st|nd|rd|th)?)['’]s\b/gi,
      '$1 is',
    )
    .replace(/(?<!las )\bdie[zc] ?[iy] ?(seis|siete|ocho|nueve)\b/gi, 'dieci$1')
    .replace(/(?<=\b\d\d?) ?(?::|h(?:r?s|oras)?(?: con| y)?) ?(?=[0-5][05]\b(?! ?(?:de|[/-])))/gi, ':')
    .replace(/(?<=(?:\d:|\d y |\d con )\d\d) ?min(?:utos)?\b/gi, '')
    .replace(/ y 1\/4\b/g, ' y cuarto')
    .replace(/\bwe['’]d\b/gi, 'we would')
    .replace(/\bw\/c\b/gi, 'week of')
    .replace(/\bw\//gi, 'with ')
    .replace(/\b2(day|nite|mor+ow?|mrw)\b/gi, (all) => MEANINGS.get(all.toLowerCase()) ?? 'tomorrow')
    .replace(/\b(re|wait|check)-(?=\p{L})/giu, '$1')
    .replaceAll('\n', ' . ');
}

function tokensOf(raw: string): Token[] {
  const plain = withoutAccents(raw.toLowerCase()).replace(/(?<!\d)['’´`]/g, '');
  const token = (word: string): Token => ({ raw, plain, word });
  if (/^\d/.test(plain))
    return [
      token(
        plain
          .replace(/[;h'](?=\d\d)/, ':')
          .replace(/(?<=:\d\d):00$/, '')
          .replace(/\D+$/, 'th'),
      ),
    ];
  if (!/^\p{L}/u.test(plain)) {
    const mark = MARKS.find(([pattern]) => pattern.test(raw))?.[1] ?? ('/%#+*'.includes(raw) ? raw : '');
    return mark ? [token(mark)] : [];
  }
  // "jan3" and "las5" lack a space, but "SKU15" is one word.
  const [, letters = '', digits] = /^(\D+)(\d+)$/.exec(plain) ?? [];
  if (digits && !MEANINGS.has(plain))
    return isKnown(letters)
      ? [...tokensOf(letters), ...tokensOf(digits)]
      : [token(plain.replace(/^(wd|mo)/, 'x'))];
  const word = corrected(plain);
  const [, lead, glued] = (!isKnown(word) && GLUED.exec(plain)) || [];
  if (lead && glued) return [...tokensOf(lead), ...tokensOf(glued)];
  return (MEANINGS.get(word) ?? word)
    .split(' ')
    .map((part, index) => ({ raw: index ? '' : raw, plain, word: part }));
}

/** What a word with two meanings has here, going by the words around it. */
function settled(word: string, before: string, after: string, english: boolean): string {
  const afterNumber = /\d(th)?( de| of)?$/.test(before) && !/wd\d$/.test(before);
  const beforeNumber = /^(the )?\d/.test(after);
  switch (word) {
    case 'may':
      return (afterNumber && !/^(be|i|work)\b/.test(after)) ||
        beforeNumber ||
        /\b(in|of|early|late|mid)$/.test(before)
        ? 'mo5'
        : word;
    case 'mar':
      if (afterNumber || (english && beforeNumber)) return 'mo3';
      return /(^|\bel|\bo|\by|[,/-])$/.test(before) && !after.startsWith('del ') ? 'wd2' : word;
    case 'ago':
      return afterNumber ? 'mo8' : word;
    case 'once':
      return (english && !/\blas$/.test(before)) ||
        /^(i|you|we|a|more|again|its?)\b/.test(after.replace(/^a las?/, ''))
        ? word
        : '11';
    case 'u':
      return /\d$/.test(before) && !english ? 'o' : 'you';
    case 'sat':
      return /\b(i|he|she|we)$/.test(before) ? word : 'wd6';
    case 'k':
      return english || (before + after).replace(/[ .,]|thanks|gracias/g, '') === '' ? 'ok' : 'que';
    case 'medio':
      return /\d y$/.test(before) && !/^(dia|mes)/.test(after) ? 'media' : word;
    case 'dose':
      return english ? word : '12';
    case 'vienes':
      return /\b(el|este|proximo)$/.test(before) ? 'wd5' : word;
    case 'sep':
      return afterNumber || beforeNumber ? 'mo9' : 'si';
    default:
      return word;
  }
}

/** Splits a message into tokens. The locale gives its language when its words do not. */
export function tokenize(text: string, locale: string): Token[] {
  const pieces = (joined(text).match(PIECE) ?? []).flatMap(tokensOf);
  const isEnglish = (): boolean => (languageOf(text) ?? locale.slice(0, 2)) === 'en';
  const words = (from: number, to: number): string =>
    pieces
      .slice(Math.max(from, 0), to)
      .map(({ word }) => word)
      .join(' ');
  const tokens: Token[] = [];
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at];
    if (!piece) continue;
    // "treinta y uno", "twenty-first": only in words, since "20 y 5" is two numbers.
    const units =
      /^[2-9]0$/.test(piece.word) &&
      /^\D/.test(piece.plain) &&
      /^(y |- )?([1-9](?:th)?|un[oa]?|one)(?: |$)/.exec(words(at + 1, at + 3));
    if (units) {
      at += units[1] ? 2 : 1;
      tokens.push({ ...piece, word: `${piece.word[0]}${units[2]?.replace(/^\D+/, '1')}` });
    } else if (/^(may|mar|ago|once|u|k|sat|medio|dose|vienes|sep)$/.test(piece.plain))
      tokens.push({
        ...piece,
        word: settled(piece.plain, words(at - 2, at), words(at + 1, at + 3), isEnglish()),
      });
    else if (!/^[.,?]$/.test(piece.word) || piece.word !== tokens.at(-1)?.word) tokens.push(piece);
  }
  return tokens;
}
