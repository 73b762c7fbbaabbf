import type { ReaderPool } from '../../../core/reading/reader-pool.js';
import { refusal } from '../../../platform/errors.js';
import { MAX_CHARACTERS } from '../limits.js';
import {
  type ExtractedText,
  type Metadata,
  type PreparedDocument,
  prepareDocument,
  tooMuchText,
} from '../prepare.js';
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
  if (source.format !== 'pdf' && source.format !== 'html' && source.text.length > MAX_CHARACTERS)
    throw tooMuchText();
  return readers.run<typeof read>(new URL(import.meta.url), { source, metadata });
}

/** Runs in a reader process. */
export async function read({
  source,
  metadata,
}: {
  source: DocumentSource;
  metadata: Metadata;
}): Promise<PreparedDocument> {
  try {
    return prepareDocument(await extract(source), metadata);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const text = 'The document is nested too deeply to read. Add it as plain text.';
    throw refusal('too_large', 'document_too_deep', text);
  }
}

/** Each library is loaded when it is first needed, since most processes read one file. */
async function extract(source: DocumentSource): Promise<ExtractedText> {
  switch (source.format) {
    case 'text':
      return { text: source.text };
    case 'markdown': {
      const [{ marked }, { readHtml }] = await Promise.all([import('marked'), import('./html.js')]);
      return readHtml(await marked(source.text, { breaks: true }), { links: true });
    }
    case 'html':
      return (await import('./html.js')).readHtml(source.text, { links: false });
    case 'pdf':
      return (await import('./pdf.js')).readPdf(source.bytes);
  }
}
