import { MIMEType } from 'node:util';
import { decodeBuffer } from 'encoding-sniffer';
import { isArchive, refuseOldOffice } from '../../../core/reading/archive.js';
import { refusal, TurnoError } from '../../../platform/errors.js';
import { type FileFormat, type Format, isFileFormat } from '../entities.js';

/** A document's content as it was given, before its text is extracted. */
export type DocumentSource =
  { format: FileFormat; bytes: Uint8Array } | { format: Exclude<Format, FileFormat>; text: string };

export const FORMAT_OF_MEDIA_TYPE = new Map<string, Format>([
  ['text/plain', 'text'],
  ['text/markdown', 'markdown'],
  ['text/x-markdown', 'markdown'],
  ['text/html', 'html'],
  ['application/xhtml+xml', 'html'],
  ['application/pdf', 'pdf'],
  ['application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'docx'],
  ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'xlsx'],
]);

/** Decodes a file as the format that its media type names. A `stated` format overrules the media type. */
export function sourceOf(
  bytes: Buffer,
  contentType: string | null | undefined,
  stated?: Format | null,
): DocumentSource {
  const type = parseMediaType(contentType);
  if (type?.type === 'multipart') {
    throw refusal(
      'invalid_input',
      'multipart_upload',
      'Send the file itself as the body, and not a form that holds it.',
    );
  }
  refuseOldOffice(bytes);
  const own = fileFormatOf(bytes);
  const format = stated ?? FORMAT_OF_MEDIA_TYPE.get(type?.essence ?? '') ?? own;
  if (!format) {
    const text = `The Content-Type is ${type ? '{type}' : 'missing'}, and Turno reads text/plain, text/markdown, text/html, PDF, .docx and .xlsx. If the file is one of those, give its format.`;
    throw refusal('invalid_input', 'unknown_file_type', text, { type: type?.essence.slice(0, 100) ?? null });
  }
  if (bytes.length === 0) throw refusal('invalid_input', 'empty_file', 'The file is empty.');
  if (isFileFormat(format)) return { format, bytes };
  if (own === 'pdf') {
    const text = 'The file is a PDF, and not {format}. Give its format as pdf.';
    throw refusal('invalid_input', 'file_is_pdf', text, { format });
  }
  const charset = type?.params.get('charset') ?? undefined;
  if (format !== 'html' || own) return { format, text: decode(bytes, charset ?? 'utf-8') };
  // As a browser does. Its reader warns of the letters that come out garbled.
  return {
    format,
    text: decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' }),
  };
}

/** What a file says that it is, for the many servers that call every download `application/octet-stream`. */
function fileFormatOf(bytes: Buffer): FileFormat | undefined {
  if (bytes.toString('latin1', 0, 5) === '%PDF-') return 'pdf';
  if (!isArchive(bytes)) return undefined;
  if (bytes.includes('word/document')) return 'docx';
  return bytes.includes('xl/workbook') ? 'xlsx' : undefined;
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
  const name = charset.slice(0, 40);
  const message = `The file is not text in the charset ${JSON.stringify(name)}. Save it as UTF-8, or name its charset in the Content-Type, as in "text/plain; charset=windows-1252".`;
  throw new TurnoError('invalid_input', { code: 'wrong_charset', params: { charset: name }, message });
}
