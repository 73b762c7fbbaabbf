import { SaxesParser } from 'saxes';
import { refusal } from '../../platform/errors.js';
import { type Archive, damagedFile } from '../reading/archive.js';

const MAX_DEPTH = 100;
/** Of one text or tag. Excel holds 32,767 characters in a cell. */
const MAX_PIECE_MIB = 5;

export type Attributes = Record<string, string | undefined>;

/** What to do at each element. Names come without their prefix, and `text` is what stood since the last tag. */
export interface Visitor {
  open?(name: string, attributes: Attributes, parent: string | undefined): void;
  close?(name: string, text: string, parent: string | undefined): void;
  /** Asked after each chunk. */
  isDone?(): boolean;
}

/** Goes through one XML part of an archive as it is unpacked, so the part is never in memory whole. */
export async function visitXml(archive: Archive, path: string, visitor: Visitor): Promise<void> {
  const parser = new SaxesParser({ xmlns: false, position: false });
  const parents: string[] = [];
  let text = '';
  let bytesSinceTag = 0;
  const collect = (more: string): void => {
    text += more;
  };
  parser.on('text', collect);
  parser.on('cdata', collect);
  parser.on('opentag', (tag) => {
    const name = tag.name.slice(tag.name.indexOf(':') + 1);
    text = '';
    bytesSinceTag = 0;
    visitor.open?.(name, tag.attributes, parents.at(-1));
    if (parents.push(name) > MAX_DEPTH)
      throw refusal('too_large', 'workbook_too_deep', 'The workbook is nested too deeply to read.');
  });
  parser.on('closetag', () => {
    const name = parents.pop() ?? '';
    visitor.close?.(name, text, parents.at(-1));
    text = '';
  });
  parser.on('error', () => {
    throw damagedFile();
  });
  const decoder = new TextDecoder();
  for await (const chunk of archive.chunks(path)) {
    parser.write(decoder.decode(chunk, { stream: true }));
    if (visitor.isDone?.()) return;
    bytesSinceTag += chunk.length;
    if (bytesSinceTag > MAX_PIECE_MIB * 2 ** 20) {
      const text = 'The file has a single text of over {maximum} MiB. Shorten or split it.';
      throw refusal('too_large', 'piece_too_long', text, { maximum: MAX_PIECE_MIB });
    }
  }
  parser.close();
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === '1' || attribute === 'true';
}

/** Workbooks spell a character that XML cannot hold as `_x000B_`. NUL is dropped, since PostgreSQL stores none. */
export function unescapeText(text: string): string {
  if (!text.includes('_x')) return text;
  return text
    .replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll('\0', '')
    .toWellFormed();
}

/** A text as XML, in the spelling that `unescapeText` reads back. */
export function escapeText(text: string): string {
  const hex = (character: string): string =>
    character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return text
    .replace(/_(?=x[\dA-Fa-f]{4})|(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/gu, (character) => `_x${hex(character)}_`)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
