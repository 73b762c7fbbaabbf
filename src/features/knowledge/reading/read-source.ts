import type { ReaderPool } from '../../../core/reading/reader-pool.js';
import { MAX_CHARACTERS } from '../limits.js';
import { type Metadata, type PreparedDocument, prepareDocument, tooMuchText } from '../prepare.js';
import type { read } from './extract.js';
import type { DocumentSource } from './source.js';

/** Plain text up to this length takes a few milliseconds, and is not worth a process. */
const SHORT_TEXT = 10_000;

/** Extracts a document's text and cuts it into passages, in a reader process unless it is short. */
export async function readSource(
  readers: ReaderPool,
  source: DocumentSource,
  metadata: Metadata,
): Promise<PreparedDocument> {
  if (source.format === 'text' && source.text.length <= SHORT_TEXT) return prepareDocument(source, metadata);
  if ('text' in source && source.format !== 'html' && source.text.length > MAX_CHARACTERS)
    throw tooMuchText();
  return readers.run<typeof read>(new URL('./extract.js', import.meta.url), { source, metadata });
}
