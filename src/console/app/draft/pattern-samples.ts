const MAX_SAMPLES = 5;
/** An escape, a class, the start of a group, a count, or one character. */
const TOKEN =
  /\\[pP]\{[^}]*\}|\\.|\[(?:\\.|[^\]])*\]|\((?:\?P?<\w+>|\?[a-z-]*:?)?|\{\d+(?:,\d*)?\}\??|[?*+]\??|./gsu;

/** The first of each list, then the second of each, and so on. */
function inTurns(lists: string[][]): string[] {
  const turns = Array.from({ length: MAX_SAMPLES }, (_, index) => lists.flatMap((list) => list[index] ?? []));
  return [...new Set(turns.flat())].slice(0, MAX_SAMPLES);
}

function sampleOf(token: string): string {
  if (/^(\^|\$|\\[bBAz])$/.test(token)) return '';
  if (/^(\\[sW]|\[\^|\[\\[sW])/.test(token)) return ' ';
  if (/^\[?\\d/.test(token)) return '0';
  if (/^(\.|\[?\\[a-zA-Z])/.test(token)) return '…';
  return token.replace(/^\[?\\?(.).*/su, '$1');
}

/** What stands for an optional part: an ending as in "un(a)", an ellipsis for words, or a letter that spells its word. */
function leftOut(token: string, sample: string, before: string, next = ''): string {
  if (token === '.' || (before.trim() && /\S $/.test(sample))) return ' … ';
  if (token === "'") return token;
  if (!/^\p{L}$/u.test(token)) return '';
  if (!/\p{L}$/u.test(before)) return token;
  return /^[\p{L}[]/u.test(next) ? '' : `(${token})`;
}

/** Reads alternatives from the front of `tokens`, up to the end of their group. */
function readGroup(tokens: string[]): string[] {
  const alternatives: string[][] = [];
  let texts = [''];
  for (let token = tokens.shift(); token && token !== ')'; token = tokens.shift()) {
    if (token === '|') {
      alternatives.push(texts);
      texts = [''];
      continue;
    }
    const parts = token.startsWith('(') ? readGroup(tokens) : [sampleOf(token)];
    const count = /^([?*+]|\{\d)/.test(tokens[0] ?? '') ? (tokens.shift() ?? '') : '+';
    const times = count.startsWith('+') ? 1 : Math.min(Number.parseInt(count.slice(1), 10) || 0, 20);
    const [first = ''] = texts;
    const added =
      times > 0
        ? parts.map((part) => part.repeat(times))
        : [leftOut(token, parts[0] ?? '', first, tokens[0])];
    // Only the last choice of a phrase varies. Words from several choices at once seldom agree with each other.
    texts = (added.length > 1 ? added.map((part) => first + part) : texts.map((text) => text + added[0])).map(
      (text) => text.slice(0, 80),
    );
  }
  const samples = inTurns([...alternatives, texts]);
  // A group that may be empty, such as a greeting before the request, is left out.
  return samples[0]?.trim() === '' ? samples.slice(0, 1) : samples;
}

/** The gist of a few messages that these regular expressions fit, for people who do not read them. */
export function samplesOf(patterns: string[]): string[] {
  const samples = patterns.map((pattern) =>
    readGroup([...(pattern.match(TOKEN) ?? [])])
      .map((text) => text.replace(/\s+/g, ' ').replace(/(… )+/g, '… ').trim())
      .filter(Boolean),
  );
  const found = inTurns(samples);
  return found.length > 0 ? found : patterns;
}
