import { codeOf, invalidInput, TurnoError } from '../../../platform/errors.js';
import { BlockedUrlError, type GuardedFetch } from '../../../platform/outbound.js';
import { readAtMost } from '../../../sdk/download.js';
import type { Format } from '../entities.js';
import { MAX_FILE_MIB } from '../limits.js';
import { FORMAT_OF_MEDIA_TYPE, type Source, sourceOf } from './source.js';

const LIMIT_SECONDS = 15;
const HEADERS = {
  accept: `${[...FORMAT_OF_MEDIA_TYPE.keys()].join(', ')}, */*;q=0.1`,
  'user-agent': 'Turno',
};

export async function download(outbound: GuardedFetch, url: string, format?: Format | null): Promise<Source> {
  const refuse = (message: string): TurnoError => invalidInput([{ path: 'url', message }]);
  const stop = new AbortController();
  const late = refuse(
    `the server did not send the whole document in ${LIMIT_SECONDS} s; try again, or upload it`,
  );
  const timer = setTimeout(() => stop.abort(late), LIMIT_SECONDS * 1000);
  try {
    const response = await outbound.fetch(url, { signal: stop.signal, headers: HEADERS });
    if (!response.ok) throw refuse(`the server answered ${response.status}; check that the page is public`);
    // The bytes are counted as they are after decompression.
    const body = await readAtMost(response.body, MAX_FILE_MIB * 2 ** 20);
    if (!body) throw new TurnoError('too_large', `The document at the URL is over ${MAX_FILE_MIB} MiB.`);
    return sourceOf(body, response.headers.get('content-type'), format);
  } catch (error) {
    if (error instanceof TurnoError) throw error;
    if (error instanceof BlockedUrlError) throw refuse(error.message);
    // Only the code: the message can name the address that the host resolved to.
    const code = codeOf(error instanceof Error ? error.cause : undefined);
    throw refuse(`the document could not be fetched${code ? ` (${code})` : ''}; check the address`);
  } finally {
    clearTimeout(timer);
    // Hangs up on a body that was not read to its end.
    stop.abort();
  }
}
