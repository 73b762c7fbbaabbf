import { getDocumentProxy, getMeta, getResolvedPDFJS } from 'unpdf';
import { refusal } from '../../../../platform/errors.js';
import { MAX_CHARACTERS, MAX_PAGES } from '../../limits.js';
import { tooMuchText } from '../../prepare.js';
import type { Reading } from '../content/blocks.js';
import type { Doubts } from '../content/doubts.js';
import { drawingOf } from './drawing.js';
import { layOut, type PageText } from './layout.js';
import { phrasesOf } from './phrases.js';
import { sightOf } from './visible.js';

// PDF.js needs this to load a font, and Node 20 lacks it. Only reader processes import this file.
if (!('transferToFixedLength' in ArrayBuffer.prototype))
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this).subarray(0, length));
      return copy.buffer;
    },
  });

/** A PDF's text as a viewer shows it, placed by its position on the page. */
export async function readPdf(bytes: Uint8Array, doubts: Doubts): Promise<Reading> {
  // Apart, so that a library that cannot load is not blamed on the file.
  await getResolvedPDFJS();
  // Pictures are passed over, since decoding them would take most of the time.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    maxImageSize: 0,
    disableFontFace: true,
  }).catch(unreadable);
  try {
    if (pdf.numPages > MAX_PAGES) {
      const text = 'The PDF has over {maximum} pages. Split it into several.';
      throw refusal('too_large', 'too_many_pages', text, { maximum: MAX_PAGES });
    }
    const { Title: title } = (await getMeta(pdf).catch(unreadable)).info;
    const layers = await pdf.getOptionalContentConfig().catch(unreadable);
    const pages: PageText[] = [];
    let lostText = false;
    let letters = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number).catch(unreadable);
      const commands = await page.getOperatorList().catch(unreadable);
      const drawing = await drawingOf(page, commands, (layer) => layers.isVisible(layer));
      page.cleanup();
      letters += drawing.letters.length;
      if (letters > MAX_CHARACTERS) throw tooMuchText();
      const { letters: seen, recognised, ...sight } = sightOf(drawing);
      const phrases = phrasesOf(seen, sight.down, doubts);
      if (drawing.lostText) doubts.add('font', number);
      else if (phrases.length === 0) doubts.add('scanned', number);
      if (recognised) doubts.add('recognised', number);
      lostText ||= drawing.lostText;
      pages.push({ ...sight, phrases, height: drawing.height });
    }
    if (pages.some(({ phrases }) => phrases.length > 0))
      return { blocks: layOut(pages, doubts), title: typeof title === 'string' ? title : undefined };
    throw lostText
      ? refusal(
          'invalid_input',
          'pdf_font',
          "The PDF's text is in a font that cannot be read. Export it again with its fonts embedded.",
        )
      : refusal(
          'invalid_input',
          'pdf_scanned',
          'The PDF has no text, so it is probably scanned. Run text recognition (OCR) on it, and add the result.',
        );
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function unreadable(error: unknown): never {
  throw error instanceof Error && error.name === 'PasswordException'
    ? refusal(
        'invalid_input',
        'pdf_encrypted',
        'The PDF is encrypted. Save a copy without the password, and add that.',
      )
    : refusal(
        'invalid_input',
        'pdf_damaged',
        'The file is not a PDF, or is damaged. Export it again, and add the new copy.',
      );
}
