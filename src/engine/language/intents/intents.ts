import { LRUCache } from 'lru-cache';
import { Pace, type Work } from '../../pace.js';
import { workerQueue } from '../../worker-queue.js';
import { classify } from './classify.js';
import { type Classifier, learn } from './learn.js';

/** Something that customers want, taught by examples of how they say it. */
export interface Intent {
  name: string;
  examples: string[];
}

const MAX_KEPT_BYTES = 128 * 2 ** 20;
/** Fewer characters of examples than this are learned on the event loop, in slices, and wait for no thread. */
const SMALL = 30_000;

const learnInWorker = workerQueue<string[][], Classifier>(new URL('./learn-thread.js', import.meta.url));

/** For the whole process, by a digest of the examples, so that versions, drafts and dry runs share them. */
const classifiers = new LRUCache<string, Classifier, string[][]>({
  maxSize: MAX_KEPT_BYTES,
  sizeCalculation: ({ places, intents, taught }) =>
    2000 + 12 * places.length + 9 * intents.length + 40 * taught.size,
  ignoreFetchAbort: true,
  fetchMethod: (_digest, _stale, { context: lists }) =>
    lists.flat().reduce((sum, { length }) => sum + length, 0) < SMALL
      ? new Pace().run(learn(lists))
      : learnInWorker(lists),
});

/** An agent's intents. They are learned when first needed, and only the turns that need them wait for that. */
export class Intents {
  private digest: string | undefined;
  /** A turn's rules and conditions all ask about the same message. */
  private last: { text: string; name: string | null } | undefined;

  constructor(private readonly intents: Intent[] = []) {}

  /** Learns them now, so that no message has to wait. */
  async prepare(): Promise<void> {
    if (this.intents.length > 0) await this.load();
  }

  /** The name of the intent that a message has, or null. For a `Work` that is under way, such as a condition's. */
  *find(text: string): Work<string | null> {
    if (this.intents.length === 0) return null;
    if (this.last?.text === text) return this.last.name;
    let classifier = this.digest === undefined ? undefined : classifiers.get(this.digest);
    while (!classifier) {
      yield this.load().then((loaded) => {
        classifier = loaded;
      });
    }
    const { intent, sure } = classify(classifier, text);
    this.last = { text, name: (sure && this.intents[intent]?.name) || null };
    return this.last.name;
  }

  /** As `find`, for code that awaits. */
  of(text: string): Promise<string | null> {
    return new Pace().run(this.find(text));
  }

  private async load(): Promise<Classifier> {
    const lists = this.intents.map(({ examples }) => examples);
    this.digest ??= Buffer.from(
      await crypto.subtle.digest('SHA-256', Buffer.from(JSON.stringify(lists))),
    ).toString('hex');
    return classifiers.forceFetch(this.digest, { context: lists });
  }
}
