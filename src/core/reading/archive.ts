import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { refusal, TurnoError } from '../../platform/errors.js';

const MAX_UNPACKED_MIB = 150;
const MAX_PARTS = 5000;
/** The time that XML takes follows its elements more than its size. A workbook has up to six for each cell. */
const MAX_ELEMENTS = 10_000_000;
/** Longer than anything that `hasOver` looks for. */
const OVERLAP = 40;

/** Matches where an XML element starts. */
export const ELEMENT = /<[^/]/g;

/** Whether the bytes start as a zip archive does. A `.docx` and an `.xlsx` are such archives. */
export function isArchive(bytes: Uint8Array): boolean {
  return Buffer.from(bytes.subarray(0, 4)).toString('hex') === '504b0304';
}

/** Refuses an `.xls`, a `.doc`, and any Office file with a password. They all start with the same bytes. */
export function refuseOldOffice(bytes: Uint8Array): void {
  if (Buffer.from(bytes.subarray(0, 4)).toString('hex') !== 'd0cf11e0') return;
  const text =
    'The file has a password, or is an old .xls or .doc. Save it as .xlsx or .docx, with no password.';
  throw refusal('invalid_input', 'old_office_file', text);
}

export function damagedFile(): TurnoError {
  const text = 'The file is damaged or incomplete. Open it, save it again, and send that copy.';
  return refusal('invalid_input', 'damaged_file', text);
}

/** A zip archive within the limits. A part that unpacks to more than it states is broken off there, as damaged. */
export class Archive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(bytes: Uint8Array): Promise<Archive> {
    refuseOldOffice(bytes);
    try {
      const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      const parts = new Map<string, Entry>();
      let size = 0;
      for await (const entry of zip.eachEntry()) {
        // Another library might choose the other of two parts with one name.
        if (parts.has(entry.fileName.toLowerCase())) throw damagedFile();
        parts.set(entry.fileName.toLowerCase(), entry);
        size += entry.uncompressedSize;
        if (size > MAX_UNPACKED_MIB * 2 ** 20 || zip.entryCount > MAX_PARTS) {
          const text = 'The file unpacks to over {maximum} MiB, or to over {parts} parts. Split it.';
          throw refusal('too_large', 'archive_too_large', text, {
            maximum: MAX_UNPACKED_MIB,
            parts: MAX_PARTS,
          });
        }
      }
      const archive = new Archive(zip, parts);
      if (await archive.hasOver(MAX_ELEMENTS, ELEMENT, ...parts.keys())) {
        const text =
          'The file has too many cells, paragraphs or formats, empty ones included. Copy its content to a new one.';
        throw refusal('too_large', 'too_many_xml_elements', text);
      }
      return archive;
    } catch (error) {
      throw error instanceof TurnoError ? error : damagedFile();
    }
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  /**
   * Whether these parts have over `most` matches of a short, global pattern of two characters or more. Counting is far
   * quicker than parsing, so a part that is past a limit can be refused before it is read.
   */
  async hasOver(most: number, pattern: RegExp, ...paths: string[]): Promise<boolean> {
    const sizeOf = (path: string): number => this.parts.get(path.toLowerCase())?.uncompressedSize ?? 0;
    if (paths.reduce((sum, path) => sum + sizeOf(path), 0) <= 2 * most) return false;
    const countIn = (text: string): number => text.match(pattern)?.length ?? 0;
    let found = 0;
    for (const path of paths) {
      let tail = '';
      for await (const chunk of this.chunks(path)) {
        const text = tail + chunk.toString('latin1');
        found += countIn(text) - countIn(tail);
        if (found > most) return true;
        tail = text.slice(-OVERLAP);
      }
    }
    return false;
  }

  /** A part's bytes, as they are unpacked. */
  async *chunks(path: string): AsyncGenerator<Buffer> {
    const entry = this.parts.get(path.toLowerCase());
    if (!entry) throw damagedFile();
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry)) yield chunk;
    } catch {
      throw damagedFile();
    }
  }
}
