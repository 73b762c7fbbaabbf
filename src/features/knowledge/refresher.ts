import type { FeatureNeeds } from '../../core/feature.js';
import { refusal, TurnoError } from '../../platform/errors.js';
import type { Job } from '../../platform/jobs.js';
import type { Problem } from '../../sdk/problem.js';
import { type DocumentWriter, type Draft, findDocument, nextRefresh } from './document-writer.js';
import { Document } from './entities.js';
import { download } from './reading/download.js';

/** A page that shrinks to less than this share of its text is more likely a notice that the site is down. */
const LEAST_SHARE = 0.2;
const RETRY_MS = 3_600_000;

/** Fetches documents again from their URLs. A failure leaves the last text, and is noted on the document. */
export class Refresher {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly writer: DocumentWriter,
  ) {}

  /** The job of a document with a schedule. After a failure it tries again in an hour. */
  async run({ tenantId, key }: Job): Promise<Date | undefined> {
    const found = await this.needs.database
      .em()
      .findOne(Document, { tenantId, id: key }, { populate: ['content'] });
    if (!found?.refreshHours) return undefined;
    const document = await this.refresh(found, { watched: false });
    const next = nextRefresh(document, new Date());
    return next && document.refreshProblem ? new Date(Date.now() + RETRY_MS) : next;
  }

  /** `old` comes with its content. Where someone has `watched`, a page is taken however short it has become. */
  async refresh(old: Document, { watched }: { watched: boolean }): Promise<Document> {
    const { tenantId, id, url, format, content = '' } = old;
    if (!url) throw refusal('conflict', 'document_has_no_url', 'The document did not come from a URL.');
    try {
      const draft = await this.writer.read(tenantId, await download(this.needs.outbound, url, format), old);
      if (watched || draft.content.length >= content.length * LEAST_SHARE)
        return await this.store(old, draft);
      const text = 'The page has lost most of its text. If that is right, refresh it by hand.';
      throw refusal('conflict', 'page_shrank', text);
    } catch (error) {
      if (!(error instanceof TurnoError) || error.code === 'not_found') throw error;
      const { code, params, message }: Problem = error.issues[0] ?? {
        ...error.problem,
        message: error.message,
      };
      return this.needs.database.transaction(async (em) => {
        const document = await findDocument(em, tenantId, id);
        if (isAsBefore(document, old)) document.refreshProblem = { code, params, message };
        return document;
      });
    }
  }

  private store(old: Document, draft: Draft): Promise<Document> {
    return this.writer.change(old.tenantId, async (em) => {
      const document = await findDocument(em, old.tenantId, old.id);
      if (!isAsBefore(document, old)) return document;
      if (draft.content === old.content)
        Object.assign(document, draft.fields, { updatedAt: document.updatedAt });
      else await this.writer.write(em, document, draft);
      return document;
    });
  }
}

/** What an admin saved while the page was being fetched is newer, and stays. */
const isAsBefore = (document: Document, old: Document): boolean =>
  document.updatedAt.getTime() === old.updatedAt.getTime();
