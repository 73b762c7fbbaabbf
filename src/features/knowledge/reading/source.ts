import { MIMEType } from 'node:util';
import { TurnoError } from '../../../platform/errors.js';
import type { Format } from '../entities.js';

export type Source = { format: 'pdf'; bytes: Uint8Array } | { format: Exclude<Format, 'pdf'>; text: string };

export const FORMAT_OF_MEDIA_TYPE = new Map<string, Format>([
  ['text/plain', 'text'],
  ['text/markdown', 'markdown'],
  ['text/x-markdown', 'markdown'],
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
  ['application/pdf', 'pdf'],
]);

/** A file, by what its sender says that it is. A `format` overrules the media type. */
export function sourceOf(
  bytes: Buffer,
  contentType: string | null | undefined,
  stated?: Format | null,
): Source {
  const type = parseMediaType(contentType);
  if (type?.type === 'multipart') {
    throw new TurnoError('invalid_input', 'Send the file itself as the body, and not a form that holds it.');
  }
  const format = stated ?? FORMAT_OF_MEDIA_TYPE.get(type?.essence ?? '');
  if (!format) {
    throw new TurnoError(
      'invalid_input',
      `The Content-Type is ${type?.essence.slice(0, 100) ?? 'missing'}, and Turno reads text/plain, text/markdown, text/html and application/pdf. If the file is one of those, give its format.`,
    );
  }
  if (bytes.length === 0) throw new TurnoError('invalid_input', 'The file is empty.');
  if (format === 'pdf') return { format, bytes };

  const head = bytes.toString('latin1', 0, 1024);
  if (head.startsWith('%PDF-')) {
    throw new TurnoError('invalid_input', `The file is a PDF, and not ${format}. Give its format as pdf.`);
  }
  const inPage = format === 'html' ? /<meta\s[^>]*charset\s*=\s*["']?([\w-]+)/i.exec(head)?.[1] : undefined;
  return { format, text: decode(bytes, type?.params.get('charset') ?? inPage ?? 'utf-8') };
}

function parseMediaType(contentType: string | null | undefined): MIMEType | null {
  try {
    return new MIMEType(contentType ?? '');
  } catch {
    return null;
  }
}

function decode(bytes: Buffer, charset: string): string {
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, and loses € and curly quotes.
    const text = decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
    if (!text.includes('\0')) return text;
  } catch {
    // An unknown charset and bytes that do not fit it have the same remedy.
  }
  throw new TurnoError(
    'invalid_input',
    `The file is not text in the charset ${JSON.stringify(charset.slice(0, 40))}. Save it as UTF-8, or name its charset in the Content-Type, as in "text/plain; charset=windows-1252".`,
  );
}
