import { createHash } from 'node:crypto';
import { invalidInput, TurnoError } from '../../platform/errors.js';
import { storableText } from '../../sdk/storable.js';
import { cutIntoPassages, type Piece } from './cut.js';
import { MAX_CHARACTERS, MAX_DOCUMENT_PASSAGES, MAX_TITLE_LENGTH } from './limits.js';
import { type Language, languageOf, termsOf, wordsOf } from './terms.js';

/** What a reader gets out of a file. */
export interface Extract {
  /** As `cutIntoPassages` takes it. */
  text: string;
  title?: string;
  warning?: string;
}

export interface Labels {
  title?: string | null;
  /** For a document that is given no title, and has none of its own. */
  spareTitle?: string;
  language?: string | null;
}

export interface NewPassage extends Piece {
  language: Language;
  terms: Int32Array;
  /** The same for passages whose vectors would be. */
  digest: string;
}

export interface Prepared {
  title: string;
  text: string;
  warning: string | null;
  passages: NewPassage[];
}

/** All that a passage is found by. */
export function searchedText({ title, heading, content }: Piece & { title: string }): string {
  return [title, heading === title ? '' : heading, content].filter(Boolean).join('\n');
}

export function tooMuchText(): TurnoError {
  return new TurnoError(
    'too_large',
    `The document has over ${MAX_CHARACTERS} characters. Split it into several.`,
  );
}

export function prepare(extract: Extract, labels: Labels): Prepared {
  if (extract.text.length > MAX_CHARACTERS) throw tooMuchText();
  const text = storableText(extract.text);
  const pieces = piecesOf(text);
  const title = labels.title ?? ownTitle(extract.title, /^# +(\S.*)/m.exec(text)?.[1], labels.spareTitle);

  const stated = (['es', 'en'] as const).find(
    (code) => code === labels.language?.toLowerCase().split(/[-_]/)[0],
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
  return { title, text, warning: extract.warning ?? null, passages };
}

function piecesOf(text: string): Piece[] {
  const pieces: Piece[] = [];
  for (const piece of cutIntoPassages(text)) {
    if (pieces.push(piece) > MAX_DOCUMENT_PASSAGES) {
      throw new TurnoError(
        'too_large',
        `The document has over ${MAX_DOCUMENT_PASSAGES} passages. Split it into several.`,
      );
    }
  }
  if (pieces.length > 0) return pieces;
  throw new TurnoError('invalid_input', 'The document has no text.');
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
  const issue = { path: 'title', message: 'is required, since the document has none of its own' };
  throw invalidInput([issue]);
}
