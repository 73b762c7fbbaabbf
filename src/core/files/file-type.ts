import { imageFrom } from '../../model/images.js';
import type { Attachment } from '../../sdk/message.js';
import { cutText, storableText } from '../../sdk/storable.js';

export const UNKNOWN_TYPE = 'application/octet-stream';
const MAX_NAME_LENGTH = 200;
const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** The types that a browser or a service would display, so a file has one only if its bytes say so. */
const PROVED: Record<string, string> = {
  jpg: 'image/jpeg',
  png: 'image/png',
  gif: 'image/gif',
  webp: 'image/webp',
  heic: 'image/heic',
  pdf: 'application/pdf',
};

/** The types that a name or a sender may claim. A browser runs none of them: HTML, SVG, XML and scripts are absent. */
const HARMLESS: Record<string, string> = {
  ogg: 'audio/ogg',
  oga: 'audio/ogg',
  opus: 'audio/ogg',
  mp3: 'audio/mpeg',
  m4a: 'audio/mp4',
  wav: 'audio/wav',
  flac: 'audio/flac',
  aac: 'audio/aac',
  amr: 'audio/amr',
  weba: 'audio/webm',
  mp4: 'video/mp4',
  mov: 'video/quicktime',
  webm: 'video/webm',
  '3gp': 'video/3gpp',
  txt: 'text/plain',
  csv: 'text/csv',
  ics: 'text/calendar',
  vcf: 'text/vcard',
  zip: 'application/zip',
  doc: 'application/msword',
  xls: 'application/vnd.ms-excel',
  ppt: 'application/vnd.ms-powerpoint',
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
};

const SIGNATURES: [type: string, start: RegExp][] = [
  ['image/heic', /^.{4}ftyp(hei[cx]|mif1)/s],
  ['audio/ogg', /^OggS/],
  ['audio/wav', /^RIFF.{4}WAVE/s],
  ['audio/flac', /^fLaC/],
  // Readers let a PDF begin with a byte order mark or blank lines.
  ['application/pdf', /^(\xef\xbb\xbf)?\s*%PDF-/],
];

/** The type to store and serve a file under: by its bytes, else by its name, else as `stated`, if that is harmless. */
export function typeOf(bytes: Buffer, name: string, stated = ''): string {
  const start = bytes.toString('latin1', 0, 1024);
  const claimed = stated.split(';')[0]?.trim().toLowerCase();
  const extension = /\.(\w+)$/.exec(name)?.[1]?.toLowerCase();
  const harmless = Object.entries(HARMLESS);
  // The same container holds a recording or a film, and only its sender knows which.
  const audio = claimed?.startsWith('audio/') ? harmless.find(([, type]) => type === claimed) : undefined;
  return (
    imageFrom(bytes)?.mimeType ??
    SIGNATURES.find(([, signature]) => signature.test(start))?.[0] ??
    (audio ??
      harmless.find(([known]) => known === extension) ??
      harmless.find(([, type]) => type === claimed))?.[1] ??
    UNKNOWN_TYPE
  );
}

/** Images that every browser shows, and audio. Any other file is a download. */
export function isShownInline(type: string): boolean {
  return /^(image\/(jpeg|png|gif|webp)|audio\/\w+)$/.test(type);
}

/** What a file of this type is, as a message's attachment. */
export function kindOf(type: string): Attachment['kind'] {
  if (type.startsWith('video/')) return 'video';
  if (!isShownInline(type)) return 'document';
  return type.startsWith('audio/') ? 'audio' : 'image';
}

/** A name without its folders, and without the invisible marks that could disguise its ending. It may be empty. */
export function cleanName(given: string): string {
  const last = storableText(given).normalize().split(/[/\\]/).at(-1) ?? '';
  const name = last.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, '').trim();
  if (name.length <= MAX_NAME_LENGTH) return name;
  const ending = /\.\w{1,10}$/.exec(name)?.[0] ?? '';
  return cutText(name, MAX_NAME_LENGTH - ending.length) + ending;
}

/** Gives a name that has no ending the one of its type, so that the saved file opens. */
export function withEnding(name: string, type: string): string {
  const [extension] = Object.entries({ ...PROVED, ...HARMLESS }).find(([, known]) => known === type) ?? [];
  return extension && !/\.\w{1,10}$/.test(name) ? `${name}.${extension}` : name;
}
