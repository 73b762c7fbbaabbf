import { refusal } from '../../../platform/errors.js';
import { type Metadata, type PreparedDocument, prepareDocument } from '../prepare.js';
import { type Reading, textOf } from './content/blocks.js';
import { Doubts } from './content/doubts.js';
import type { DocumentSource } from './source.js';

/** Runs in a reader process. */
export async function read({
  source,
  metadata,
}: {
  source: DocumentSource;
  metadata: Metadata;
}): Promise<PreparedDocument> {
  if (source.format === 'text') return prepareDocument(source, metadata);
  const doubts = new Doubts();
  try {
    const { blocks, title } = await readingOf(source, metadata, doubts);
    return prepareDocument({ text: textOf(blocks, doubts), title, warnings: doubts.warnings }, metadata);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    const text = 'The document is nested too deeply to read. Add it as plain text.';
    throw refusal('too_large', 'document_too_deep', text);
  }
}

/** Each library is loaded when it is first needed, since most processes read one file. */
async function readingOf(source: DocumentSource, metadata: Metadata, doubts: Doubts): Promise<Reading> {
  switch (source.format) {
    case 'pdf':
      return (await import('./pdf/pdf.js')).readPdf(source.bytes, doubts);
    case 'docx':
      return (await import('./word.js')).readWord(source.bytes, doubts);
    case 'xlsx':
      return (await import('./workbook.js')).readWorkbook(source.bytes, metadata, doubts);
    default: {
      const links = source.format === 'markdown';
      const html = links ? (await import('./markdown.js')).markdownToHtml(source.text) : source.text;
      return (await import('./html/html.js')).readHtml(html, doubts, { links });
    }
  }
}
