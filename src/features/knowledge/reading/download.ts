import { codeOf, invalidField, invalidInput, refusal, TurnoError } from '../../../platform/errors.js';
import { BlockedUrlError, type GuardedFetch } from '../../../platform/outbound.js';
import { readAtMost } from '../../../sdk/download.js';
import type { Format } from '../entities.js';
import { MAX_FILE_MIB } from '../limits.js';
import { type DocumentSource, FORMAT_OF_MEDIA_TYPE, sourceOf } from './source.js';

const LIMIT_SECONDS = 15;
const HEADERS = {
  accept: `${[...FORMAT_OF_MEDIA_TYPE.keys()].join(', ')}, */*;q=0.1`,
  'user-agent': 'Turno',
};

/** Fetches a document from a public URL, within limits of time and size. */
export async function download(
  outbound: GuardedFetch,
  url: string,
  format?: Format | null,
): Promise<DocumentSource> {
  const stop = new AbortController();
  const slow = 'the server did not send the whole document in {seconds} s; try again, or upload it';
  const late = invalidField('url', 'download_too_slow', slow, { seconds: LIMIT_SECONDS });
  const timer = setTimeout(() => stop.abort(late), LIMIT_SECONDS * 1000);
  try {
    const response = await outbound.fetch(url, { signal: stop.signal, headers: HEADERS });
    const { ok, status } = response;
    if (!ok)
      throw invalidField(
        'url',
        'download_refused',
        'the server answered {status}; check that the page is public',
        { status },
      );
    // The bytes are counted as they are after decompression.
    const body = await readAtMost(response.body, MAX_FILE_MIB * 2 ** 20);
    if (!body)
      throw refusal('too_large', 'download_too_large', 'The document at the URL is over {maximum} MiB.', {
        maximum: MAX_FILE_MIB,
      });
    return sourceOf(body, response.headers.get('content-type'), format);
  } catch (error) {
    if (error instanceof TurnoError) throw error;
    if (error instanceof BlockedUrlError)
      throw invalidInput([{ path: 'url', code: 'download_blocked', params: {}, message: error.message }]);
    // Only the code: the message can name the address that the host resolved to.
    const cause = codeOf(error instanceof Error ? error.cause : undefined) ?? null;
    const text = `the document could not be fetched${cause ? ' ({cause})' : ''}; check the address`;
    throw invalidField('url', 'download_failed', text, { cause });
  } finally {
    clearTimeout(timer);
    // Hangs up on a body that was not read to its end.
    stop.abort();
  }
}
