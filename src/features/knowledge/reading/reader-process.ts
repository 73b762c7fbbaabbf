// A process that reads documents, one at a time. A thread does the work, so that this one can watch it.

import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { codeOf, refusal, TurnoError } from '../../../platform/errors.js';
import type { ExtractedText, Metadata, PreparedDocument } from '../prepare.js';
import type { DocumentSource } from './source.js';

const MAX_MEMORY_MIB = 768;

/** A document that the gateway sends to a reader process. */
export interface Task {
  source: DocumentSource;
  metadata: Metadata;
}

/** The reply to a task. Any other error crashes the process, whose stderr the gateway then logs. */
export type Outcome = { prepared: PreparedDocument } | { refused: ReturnType<TurnoError['toJSON']> };

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  const die = (): void => void process.kill(process.pid, 'SIGKILL');
  process.on('message', (task) => worker.postMessage(task)).on('disconnect', die);
  worker.on('message', (outcome) => process.send?.(outcome));
  worker.on('error', (error) => {
    if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') die();
    else throw error;
  });
  // A heap limit would miss the buffers that a small compressed stream can unpack into.
  setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_MIB * 2 ** 20 && die(), 25);
} else {
  parentPort?.on('message', async (task: Task) => parentPort?.postMessage(await outcomeOf(task)));
}

async function outcomeOf({ source, metadata }: Task): Promise<Outcome> {
  try {
    const { prepareDocument } = await import('../prepare.js');
    return { prepared: prepareDocument(await extract(source), metadata) };
  } catch (error) {
    if (error instanceof TurnoError) return { refused: error.toJSON() };
    if (!(error instanceof RangeError)) throw error;
    const text = 'The document is nested too deeply to read. Add it as plain text.';
    return { refused: refusal('too_large', 'document_too_deep', text).toJSON() };
  }
}

/** Each library is loaded when it is first needed, since most processes read one file. */
async function extract(source: DocumentSource): Promise<ExtractedText> {
  switch (source.format) {
    case 'text':
      return { text: source.text };
    case 'markdown': {
      const [{ marked }, { readHtml }] = await Promise.all([import('marked'), import('./html.js')]);
      return readHtml(await marked(source.text, { breaks: true }), { links: true });
    }
    case 'html':
      return (await import('./html.js')).readHtml(source.text, { links: false });
    case 'pdf':
      return (await import('./pdf.js')).readPdf(source.bytes);
  }
}
