// A process that reads documents, one at a time. A thread does the work, so that this one can watch it.
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { type ErrorCode, type Issue, messageOf, TurnoError } from '../../../platform/errors.js';
import type { Extract, Labels, Prepared } from '../prepare.js';
import type { Source } from './source.js';

const MAX_MEMORY_MIB = 768;

export interface Task {
  source: Source;
  labels: Labels;
}

export type Outcome =
  | { prepared: Prepared }
  | { fault: string }
  | { refusal: { code: ErrorCode; message: string; issues: Issue[] } };

if (isMainThread) {
  const worker = new Worker(new URL(import.meta.url));
  const die = (): void => void process.kill(process.pid, 'SIGKILL');
  process.on('message', (task) => worker.postMessage(task)).on('disconnect', die);
  worker.on('message', (outcome) => process.send?.(outcome)).on('error', die);
  // A heap limit would miss the buffers that a small compressed stream can unpack into.
  setInterval(() => process.memoryUsage.rss() > MAX_MEMORY_MIB * 2 ** 20 && die(), 25);
} else {
  parentPort?.on('message', async (task: Task) => parentPort?.postMessage(await outcomeOf(task)));
}

async function outcomeOf({ source, labels }: Task): Promise<Outcome> {
  try {
    const { prepare } = await import('../prepare.js');
    return { prepared: prepare(await extract(source), labels) };
  } catch (error) {
    if (error instanceof RangeError) {
      const message = 'The document is nested too deeply to read. Add it as plain text.';
      return { refusal: { code: 'too_large', message, issues: [] } };
    }
    if (!(error instanceof TurnoError)) return { fault: messageOf(error) };
    return { refusal: { code: error.code, message: error.message, issues: error.issues } };
  }
}

/** Each library is loaded when it is first needed, since most processes read one file. */
async function extract(source: Source): Promise<Extract> {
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
