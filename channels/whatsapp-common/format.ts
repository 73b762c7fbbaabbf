import type { MarkedToken, Token, Tokens } from 'marked';
import { gapAfter, isVisible, known, lex, spacedBlocks } from '../../src/sdk/markdown.js';

const MAY_HOLD_MARKUP = /[*_~`[\\#<>|]|^[ \t]*[-+]|-:|:-/m;
const ENDS_IN_WORD = /[\p{L}\p{N}]$/u;
const STARTS_WORD = /^[\p{L}\p{N}]/u;

type Mark = '*' | '_' | '~';

const MARK_OF = { strong: '*', em: '_', del: '~' } as const;

/** Turns Markdown into WhatsApp's own marks. The result is never blank. */
export function toWhatsApp(source: string): string {
  const markdown = source.toWellFormed().trim();
  const tokens = MAY_HOLD_MARKUP.test(markdown) ? lex(markdown) : null;
  const formatted = tokens ? blocks(tokens).trim() : '';

  if (isVisible(formatted)) return formatted;
  return isVisible(markdown) ? markdown : '…';
}

export function oneLine(label: string): string {
  return label.toWellFormed().replace(/\s+/g, ' ').trim();
}

function blocks(tokens: Token[]): string {
  return spacedBlocks(tokens)
    .map((spaced) => spaced.gap + block(spaced.block))
    .join('');
}

function block(token: MarkedToken): string {
  switch (token.type) {
    case 'heading':
      return bold(token.tokens);
    case 'paragraph':
      return inlines(token.tokens, []);
    case 'blockquote':
      // WhatsApp has one level of quote, and each line needs the mark.
      return blocks(token.tokens).replace(/^(?:> )?(?=.)/gm, '> ');
    case 'code':
      return codeBlock(token);
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'hr':
      return '———';
    default:
      return inline(token, []);
  }
}

function codeBlock({ text, lang = '' }: Tokens.Code): string {
  // WhatsApp would show a language's name. Other words on the fence's line are part of the message.
  const isLanguage = text !== '' && /^[\w+#.-]{1,32}$/.test(lang);
  const code = [isLanguage ? '' : lang, text].filter(Boolean).join('\n');
  return code.trim() === '' ? '' : `\`\`\`${code}\`\`\``;
}

function list({ items, ordered }: Tokens.List): string {
  let text = '';
  let gap = '';
  for (const item of items) {
    // Numbers stay as written: "2024. A good year" is not the start of a count.
    const written = /\d+[.)]|[-+*]/.exec(item.raw)?.[0] ?? '';
    const content = blocks(item.tokens).replace(/\n(?=.)/g, '\n   ');
    text += gap + (content === '' ? written : `${ordered ? written : '-'} ${content}`);
    gap = gapAfter(item);
  }
  return text;
}

/** Aligned columns would wrap in a chat bubble, so a row is one line of text. */
function table({ header, rows }: Tokens.Table): string {
  const lines = [
    header.map(({ tokens }) => bold(tokens)),
    ...rows.map((row) => row.map(({ tokens }) => inlines(tokens, []))),
  ];
  return lines.map((cells) => cells.join(' | ').trim()).join('\n');
}

function bold(tokens: Token[]): string {
  return marked('*', inlines(tokens, ['*']));
}

/** A mark works only within one line, and only when it touches the words. */
function marked(mark: Mark, text: string): string {
  const lines = text.split('\n').map((line) => {
    const words = line.trim();
    return words === '' ? line : line.replace(words, () => mark + words + mark);
  });
  return lines.join('\n');
}

function inlines(tokens: Token[], open: Mark[]): string {
  const parts: string[] = [];
  for (const [index, token] of known(tokens).entries()) {
    if (token.type !== 'strong' && token.type !== 'em' && token.type !== 'del') {
      parts.push(inline(token, open));
      continue;
    }
    const mark = MARK_OF[token.type];
    // Inside a word, or inside the same mark, the reader would see the mark itself.
    const wouldShow =
      open.includes(mark) ||
      ENDS_IN_WORD.test(parts.at(-1)?.slice(-2) ?? '') ||
      STARTS_WORD.test(tokens[index + 1]?.raw ?? '');
    parts.push(
      wouldShow ? inlines(token.tokens, open) : marked(mark, inlines(token.tokens, [...open, mark])),
    );
  }
  return parts.join('');
}

function inline(token: MarkedToken, open: Mark[]): string {
  switch (token.type) {
    case 'codespan':
      return token.text.includes('`') ? token.text : `\`${token.text}\``;
    case 'link':
    case 'image':
      return link(token, open);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'br':
      return '\n';
    case 'escape':
      return token.text;
    case 'text':
      return token.tokens ? inlines(token.tokens, open) : token.raw;
    default:
      return token.raw;
  }
}

/** WhatsApp links only an address that is written out. */
function link({ type, href, text, tokens, raw }: Tokens.Link | Tokens.Image, open: Mark[]): string {
  if (type === 'link' && !raw.startsWith('[')) return raw.startsWith('<') ? text : raw;

  const label = inlines(tokens, open);
  const address = href.replace(/^(mailto|tel):/i, '');
  if (label.trim() === '' || address === text) return address;
  return address === '' ? label : `${label} (${address})`;
}
