import { refusal } from '../../../platform/errors.js';
import { type ExtractedText, type Metadata, type PreparedDocument, prepareDocument } from '../prepare.js';
import type { DocumentSource } from './source.js';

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
      const [{ markdownToHtml }, { readHtml }] = await Promise.all([
        import('./markdown.js'),
        import('./html.js'),
      ]);
      return readHtml(markdownToHtml(source.text), { links: true });
    }
    case 'html':
      return (await import('./html.js')).readHtml(source.text, { links: false });
    case 'pdf':
      return (await import('./pdf.js')).readPdf(source.bytes);
  }
}
