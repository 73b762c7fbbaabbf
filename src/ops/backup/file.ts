import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline as pipe } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { codeOf, messageOf, StartupError } from '../../platform/errors.js';
import { sequenceShape, tableShape } from './catalogue.js';

/**
 * A backup is gzipped lines of JSON: the label, the header, batches of rows, and the SHA-256 of the lines before.
 * The label keeps its shape in every version of the format.
 */
const LABEL = { format: 'turno-backup', version: 1 };
const MAX_LINE_BYTES = 256 * 1024 * 1024;
const NEWLINE = 0x0a;

const labelShape = z.object({ format: z.literal(LABEL.format), version: z.int() });

const headerShape = z.object({
  release: z.string(),
  createdAt: z.string(),
  /** Tells the secret key from another, without giving it away. Null if the key was not known. */
  keyPrint: z.string().nullable(),
  migrations: z.array(z.string()),
  tables: z.array(tableShape),
  sequences: z.array(sequenceShape),
});
/** What a backup file starts with: its release, migrations, tables and sequences. */
export type Header = z.infer<typeof headerShape>;

/** Each row is PostgreSQL's own text for it, so no value passes through a JavaScript number or date. */
const batchShape = z.object({ table: z.string(), rows: z.array(z.string()) });
/** Some rows of one table, each as PostgreSQL's text. */
export type Batch = z.infer<typeof batchShape>;

const entryShape = z.union([batchShape, headerShape, z.object({ sha256: z.string() })]);

/** Writes a backup file. It gets its name only once it is whole and on the disk. */
export async function writeBackup(
  file: string,
  header: Header,
  batches: AsyncIterable<Batch>,
): Promise<void> {
  const hash = createHash('sha256');
  const line = (entry: object): Buffer => {
    const bytes = Buffer.from(`${JSON.stringify(entry)}\n`);
    if (bytes.length > MAX_LINE_BYTES) throw new Error('a row is over 256 MB as text');
    hash.update(bytes);
    return bytes;
  };
  async function* lines(): AsyncGenerator<Buffer> {
    yield line(LABEL);
    yield line(header);
    for await (const batch of batches) yield line(batch);
    yield line({ sha256: hash.copy().digest('hex') });
  }

  const draft = `${file}.${process.pid}.unfinished`;
  try {
    await pipeline(lines, createGzip(), createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Reads the whole file, and throws unless all of it is sound. */
export async function verifyBackup(file: string): Promise<Header> {
  let header: Header | undefined;
  for await (const entry of readEntries(file)) if ('release' in entry) header = entry;
  if (!header) throw damaged(file, 'it has no header');
  return header;
}

export async function* readBatches(file: string): AsyncGenerator<Batch> {
  for await (const entry of readEntries(file)) if ('rows' in entry) yield entry;
}

function damaged(file: string, cause: string): StartupError {
  return new StartupError(`${file} is damaged, or is not a Turno backup: ${cause}. Use another copy.`);
}

async function* readEntries(file: string): AsyncGenerator<Header | Batch> {
  const hash = createHash('sha256');
  let labelled = false;
  let whole = false;
  try {
    // A failure of either stream reaches the loop, since it destroys the last one.
    for await (const line of linesOf(pipe(createReadStream(file), createGunzip(), () => {}))) {
      const json: unknown = JSON.parse(line.toString());
      if (labelled) {
        const entry = entryShape.parse(json);
        whole = 'sha256' in entry && entry.sha256 === hash.copy().digest('hex');
        if (!('sha256' in entry)) yield entry;
      } else if (labelShape.parse(json).version > LABEL.version) {
        throw new StartupError(`${file} is in the format of a newer release of Turno. Upgrade Turno.`);
      }
      labelled = true;
      hash.update(line);
    }
  } catch (error) {
    if (error instanceof StartupError) throw error;
    if (codeOf(error)?.startsWith('E')) throw new StartupError(`Cannot read ${file}: ${messageOf(error)}.`);
    // A parser's message would quote the data.
    throw damaged(file, codeOf(error) ? messageOf(error) : 'a line cannot be read');
  }
  if (!whole) throw damaged(file, 'its checksum is missing or wrong');
}

/** Readline would run up to a thousand batches ahead of the database. */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (let chunk of chunks) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end + 1)]);
      [parts, size, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    parts.push(chunk);
    size += chunk.length;
    if (size > MAX_LINE_BYTES) throw new Error('A line is too long');
  }
  if (size > 0) yield Buffer.concat(parts);
}
