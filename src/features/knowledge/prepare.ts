import { createHash } from 'node:crypto';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import type { Problem } from '../../sdk/problem.js';
import { storableText } from '../../sdk/storable.js';
import { cutIntoPassages, type PassageText } from './cut.js';
import { MAX_CHARACTERS, MAX_DOCUMENT_PASSAGES, MAX_TITLE_LENGTH } from './limits.js';
import { type Language, languageOf, termsOf, wordsOf } from './terms.js';

/** What a reader gets out of a file. */
interface ExtractedText {
  /** As `cutIntoPassages` takes it. */
  text: string;
  title?: string;
  warnings?: Problem[];
}

/** What the caller says about a document, beside its content. */
export interface Metadata {
  title?: string | null;
  /** For a document that is given no title, and has none of its own. */
  fallbackTitle?: string;
  language?: string | null;
  /** For a workbook: which sheet to read, and where the business is, which decides how its numbers are written. */
  sheet?: string | null;
  country?: string | null;
}

/** A passage with its search terms, ready to be stored. */
export interface NewPassage extends PassageText {
  language: Language;
  terms: Int32Array;
  /** The same for passages whose vectors would be. */
  digest: string;
}

/** A document that has been read and cut into passages, ready to be stored. */
export interface PreparedDocument {
  title: string;
  text: string;
  warnings: Problem[];
  passages: NewPassage[];
}

/** The text that a passage is indexed and embedded as: its document's title, its heading and its content. */
export function searchedText({ title, heading, content }: PassageText & { title: string }): string {
  return [title, heading === title ? '' : heading, content].filter(Boolean).join('\n');
}

export function tooMuchText(): TurnoError {
  const text = 'The document has over {maximum} characters. Split it into several.';
  return refusal('too_large', 'document_too_long', text, { maximum: MAX_CHARACTERS });
}

/** Settles a document's title, cuts it into passages, and works out each one's language and search terms. */
export function prepareDocument(extract: ExtractedText, metadata: Metadata): PreparedDocument {
  if (extract.text.length > MAX_CHARACTERS) throw tooMuchText();
  const text = storableText(extract.text);
  const pieces = piecesOf(text);
  const title =
    metadata.title ?? ownTitle(extract.title, /^# +(\S.*)/m.exec(text)?.[1], metadata.fallbackTitle);

  const stated = (['es', 'en'] as const).find(
    (code) => code === metadata.language?.toLowerCase().split(/[-_]/)[0],
  );
  const usual = languageOf(wordsOf(`${title} ${text.slice(0, 20_000)}`)) ?? 'es';
  const passages = pieces.map((piece) => {
    const searched = searchedText({ ...piece, title });
    const words = wordsOf(searched);
    const language = stated ?? languageOf(words, 2) ?? usual;
    return {
      ...piece,
      language,
      terms: Int32Array.from(termsOf(words, language)),
      digest: createHash('sha256').update(searched).digest('base64url').slice(0, 22),
    };
  });
  return { title, text, warnings: extract.warnings ?? [], passages };
}

function piecesOf(text: string): PassageText[] {
  const pieces: PassageText[] = [];
  for (const piece of cutIntoPassages(text)) {
    if (pieces.push(piece) > MAX_DOCUMENT_PASSAGES) {
      const fault = 'The document has over {maximum} passages. Split it into several.';
      throw refusal('too_large', 'too_many_passages', fault, { maximum: MAX_DOCUMENT_PASSAGES });
    }
  }
  if (pieces.length > 0) return pieces;
  throw refusal('invalid_input', 'empty_document', 'The document has no text.');
}

function ownTitle(...candidates: (string | undefined)[]): string {
  const title = candidates
    .map((text) =>
      storableText(text ?? '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .find(Boolean);
  if (title) return title.slice(0, MAX_TITLE_LENGTH).toWellFormed();
  throw invalidField('title', 'no_title', 'is required, since the document has none of its own');
}
