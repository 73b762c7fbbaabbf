import { badRequest } from './telegram-refusal.js';

/** Returns what the user would see, or throws as `sendMessage` refuses it. */
export function checkText(raw: string, isHtml = true): string {
  if (!raw.isWellFormed()) throw badRequest('text must be encoded in UTF-8');
  if (Buffer.byteLength(raw) > 32_768) throw badRequest('text is too long');
  const text = (isHtml ? parseHtml(raw) : raw).trim();
  if (/^[\s\u200b-\u200f]*$/.test(text)) throw badRequest('message text is empty');
  if (text.length > 4096) throw badRequest('message is too long');
  return text;
}

const STYLES = ['b', 'strong', 'i', 'em', 'u', 'ins', 's', 'strike', 'del', 'span', 'tg-spoiler'];
const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"' };
const ATTRIBUTES = new Map([
  ...STYLES.map((name) => [name, /^$/]),
  ['span', /^ class="tg-spoiler"$/],
  ['a', /^ href="[^"]+"$/],
  ['tg-emoji', /^ emoji-id="\d+"$/],
  ['tg-time', /^ unix="\d+"( format="\w*")?$/],
  ['code', /^( class="language-[^"]+")?$/],
  ['pre', /^$/],
  ['blockquote', /^( expandable)?$/],
]);

function parseHtml(html: string): string {
  const open: string[] = [];
  const refuse = (why: string, index: number) =>
    badRequest(`can't parse entities: ${why} at byte offset ${Buffer.byteLength(html.slice(0, index))}`);

  const markup = /<(\/?)([\w-]+)([^<>]*)>|&(lt|gt|amp|quot|#\d+|#x[\da-fA-F]+);|[<>&]/g;
  const text = html.replace(markup, (found, closing, name, attributes, entity, index) => {
    if (entity) return ENTITIES[entity] ?? String.fromCodePoint(Number(`0${entity.slice(1)}`));
    if (!name) throw refuse(`Unescaped "${found}"`, index);

    if (closing) {
      if (open.pop() !== name) throw refuse(`Unmatched end tag "${name}"`, index);
    } else {
      if (!ATTRIBUTES.get(name)?.test(attributes)) throw refuse(`Unsupported start tag "${name}"`, index);
      const outer = open.find((tag) => !mayContain(tag, name));
      if (outer) throw refuse(`Tag "${name}" cannot be inside "${outer}"`, index);
      open.push(name);
    }
    return '';
  });

  if (open.length > 0)
    throw refuse(`Can't find end tag corresponding to start tag "${open[0]}"`, html.length);
  return text;
}

function mayContain(outer: string, inner: string): boolean {
  if (outer === 'pre') return inner === 'code';
  if (outer === 'code') return false;
  if (outer === 'blockquote') return inner !== 'blockquote';
  if (outer === 'a') return STYLES.includes(inner);
  return inner !== 'code' && inner !== 'pre';
}
