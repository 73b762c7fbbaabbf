// A Markdown library alone would take up the widget's 20 KB. This reads what models write in a chat, into a
// tree whose tags come from this file only. HTML stays text, and an image becomes a link, so nothing is fetched.

/** Parsed Markdown: a text, or an element with its children. */
export type Markup = string | { tag: string; attributes?: Record<string, string>; children: Markup[] };

const MAX_DEPTH = 8;
const MAX_COLUMNS = 20;

const FENCE = /^\s*(`{3,}|~{3,})[^`~]*$/;
const RULE = /^ {0,3}([-*_])( ?\1){2,} *$/;
const HEADING = /^#{1,6} +(.*)/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)(?:[-*+•]|(\d{1,9})[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const INLINE =
  /\\(?<escaped>[!-/:-@[-`{-~])|`(?<code>[^`\n]+)`|!?\[(?<label>[^[\]\n]*)\]\((?<target>(?:[^\s()]|\([^\s()]*\)){1,2000})(?: "[^"\n]*")?\)|<(?<angled>https?:\/\/[^\s<>]+)>|(?<bare>https?:\/\/(?:[^\s<>()*]|\([^\s<>()]*\))*(?:[^\s<>()*_~.,;:!?'"]|\([^\s<>()]*\)))|(?<marks>\*+|_+|~~)|\n/g;
const SAFE_TARGET = /^(https?:\/\/|mailto:|tel:)/i;
const WORD = /[\p{L}\p{N}]/u;

const node = (tag: string, children: Markup[] = [], attributes?: Record<string, string>): Markup => ({
  tag,
  children,
  attributes,
});

export function parseMarkdown(text: string): Markup[] {
  return blocks(text.split(/\r\n?|[\n\u2028\u2029]/), 0);
}

function blocks(lines: string[], depth: number): Markup[] {
  if (depth > MAX_DEPTH) return [node('p', inline(lines.join('\n')))];
  const found: Markup[] = [];
  let at = 0;
  const line = (ahead = 0): string => lines[at + ahead] ?? '';
  /** The lines from here on, while they belong. */
  const take = (belongs: (line: string) => unknown): string[] => {
    const from = at;
    while (at < lines.length && belongs(line())) at++;
    return lines.slice(from, at);
  };
  const atTable = (): boolean => line().includes('|') && TABLE_RULE.test(line(1));
  const atBlock = (): boolean =>
    [FENCE, RULE, HEADING, QUOTE, ITEM].some((start) => start.test(line())) || atTable();

  const list = (numbered: boolean): Markup[] => {
    const items: Markup[] = [];
    for (let item = ITEM.exec(line()); item && Boolean(item[2]) === numbered; item = ITEM.exec(line())) {
      const indent = ' '.repeat((item[1] ?? '').length + 2);
      const first = line().slice(item[0].length);
      at++;
      const rest = take((next) => !next.trim() || next.startsWith(indent));
      items.push(node('li', blocks([first, ...rest.map((next) => next.slice(indent.length))], depth + 1)));
    }
    return items;
  };

  while (at < lines.length) {
    const first = line();
    const fence = FENCE.exec(first)?.[1];
    const heading = HEADING.exec(first)?.[1];
    const item = ITEM.exec(first);
    if (!first.trim()) {
      at++;
    } else if (fence) {
      at++;
      found.push(node('pre', [take((next) => !next.trim().startsWith(fence)).join('\n')]));
      at++;
    } else if (RULE.test(first) || heading !== undefined) {
      at++;
      found.push(heading === undefined ? node('hr') : node('p', [node('strong', inline(heading))]));
    } else if (QUOTE.test(first)) {
      const quoted = take((next) => QUOTE.test(next)).map((next) => next.replace(QUOTE, ''));
      found.push(node('blockquote', blocks(quoted, depth + 1)));
    } else if (item) {
      found.push(item[2] ? node('ol', list(true), { start: item[2] }) : node('ul', list(false)));
    } else if (atTable()) {
      at += 2;
      const rows = take((next) => next.includes('|')).map((next) => row(next, 'td'));
      found.push(node('table', [row(first, 'th'), ...rows]));
    } else {
      at++;
      found.push(node('p', inline([first, ...take((next) => next.trim() && !atBlock())].join('\n'))));
    }
  }
  return found;
}

function row(line: string, tag: string): Markup {
  const cells = line
    .trim()
    .replace(/^\||\|$/g, '')
    .split('|');
  const overflow = cells.splice(MAX_COLUMNS).join('|');
  return node(
    'tr',
    (overflow ? [...cells, overflow] : cells).map((cell) => node(tag, inline(cell.trim()))),
  );
}

function link(href: string, children: Markup[]): Markup[] {
  const attributes = { href, target: '_blank', rel: 'noopener noreferrer nofollow' };
  return SAFE_TARGET.test(href) ? [node('a', children, attributes)] : children;
}

function inline(text: string, inLink = false): Markup[] {
  const found: Markup[] = [];
  /** Marks that wait for their closing one. Each stands in `found` as text until that comes. */
  const open: { mark: string; at: number }[] = [];

  const emphasis = (run: string, before: string, after: string): void => {
    const isSnakeCase = run[0] === '_' && WORD.test(before) && WORD.test(after);
    const isProduct = /\d/.test(before) && /\d/.test(after);
    const usable = !isSnakeCase && !isProduct;
    let rest = run;
    while (usable && /\S/.test(before) && rest) {
      const index = open.findLastIndex(({ mark }) =>
        rest.length > 2 ? rest.startsWith(mark) : rest === mark,
      );
      const [opener] = index < 0 ? [] : open.splice(index);
      if (!opener) break;
      const tag = opener.mark === '~~' ? 's' : opener.mark.length > 1 ? 'strong' : 'em';
      found.push(node(tag, found.splice(opener.at).slice(1)));
      rest = rest.slice(opener.mark.length);
    }
    const opens = usable && /\S/.test(after) && rest.length <= 3 && open.length < MAX_DEPTH;
    for (const mark of rest.length === 3 ? [rest.slice(2), rest.slice(1)] : [rest]) {
      if (opens && mark) open.push({ mark, at: found.length });
      found.push(mark);
    }
  };

  let end = 0;
  for (const match of text.matchAll(INLINE)) {
    const { escaped, code, label, target, angled, bare, marks } = match.groups ?? {};
    const url = angled ?? bare;
    found.push(text.slice(end, match.index));
    end = match.index + match[0].length;
    if (escaped) found.push(escaped);
    else if (code) found.push(node('code', [code]));
    else if (target) found.push(...link(target, label ? inline(label, true) : [target]));
    else if (url) found.push(...(inLink ? [url] : link(url, [url])));
    else if (marks) emphasis(marks, text.charAt(match.index - 1), text.charAt(end));
    else found.push(node('br'));
  }
  return [...found, text.slice(end)];
}
