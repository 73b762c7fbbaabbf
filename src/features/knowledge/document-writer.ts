import type { EntityManager } from '@mikro-orm/postgresql';
import { Tenant } from '../../core/access/entities.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { invalidField, notFound } from '../../platform/errors.js';
import { idOrNothing } from '../../platform/slug.js';
import type { Embedder } from './embedder.js';
import { Document } from './entities.js';
import type { PassageStore } from './passage-store.js';
import type { Metadata, PreparedDocument } from './prepare.js';
import { readSource } from './reading/read-source.js';
import type { DocumentSource } from './reading/source.js';

export const REFRESH_JOB = 'refresh_document';

type Fields = Partial<Omit<Document, 'id' | 'tenantId' | 'content'>>;

/** A document that has been read, and is ready to be stored. */
export interface Draft {
  fields: Fields & Pick<Document, 'title' | 'format'>;
  content: string;
  passages: PreparedDocument['passages'];
}

/** What is known of a document beside its content. */
export interface About extends Pick<Metadata, 'title' | 'language' | 'sheet'> {
  url?: string | null;
}

/** When a document is next fetched, if it has a schedule. */
export function nextRefresh({ refreshHours }: Document, from: Date): Date | undefined {
  return refreshHours ? new Date(from.getTime() + refreshHours * 3_600_000) : undefined;
}

/** Reads documents and stores them with their passages, for the use cases and for the job that refreshes them. */
export class DocumentWriter {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly store: PassageStore,
    private readonly embedder: Embedder,
  ) {}

  async read(
    tenantId: string,
    source: DocumentSource,
    { title, language = null, sheet = null, url = null }: About,
  ): Promise<Draft> {
    const page = url ? new URL(url) : undefined;
    const tenant = source.format === 'xlsx' ? await this.needs.database.em().findOne(Tenant, tenantId) : null;
    const { text, passages, ...read } = await readSource(this.needs.readers, source, {
      title,
      language,
      sheet,
      country: tenant?.country,
      // Titles reach the model, and a query string may hold a secret.
      fallbackTitle: page && page.host + page.pathname,
    });
    const now = new Date();
    return {
      passages,
      content: source.format === 'markdown' ? source.text : text,
      fields: {
        ...read,
        warning: read.warnings.map(({ message }) => message).join(' ') || null,
        format: source.format,
        language,
        sheet: source.format === 'xlsx' ? sheet : null,
        url,
        ...(!url && { refreshHours: null }),
        fetchedAt: url ? now : null,
        refreshProblem: null,
        updatedAt: now,
      },
    };
  }

  /** Stores a draft as a new document, or in the place of `id`. */
  save(tenantId: string, draft: Draft, id?: string): Promise<Document> {
    return this.change(tenantId, async (em) => {
      const blank = { content: '', warnings: [], passageCount: 0, updatedAt: new Date() };
      const document = id
        ? await findDocument(em, tenantId, id)
        : em.create(Document, { ...blank, ...draft.fields, tenantId });
      await this.write(em, document, draft);
      await this.schedule(em, document);
      return document;
    });
  }

  /** A transaction in which no other changes the tenant's documents. */
  change<Result>(tenantId: string, work: (em: EntityManager) => Promise<Result>): Promise<Result> {
    return this.needs.database.transaction(async (em) => {
      await this.store.beginChange(em, tenantId);
      return work(em);
    });
  }

  async write(em: EntityManager, document: Document, { fields, content, passages }: Draft): Promise<void> {
    Object.assign(document, fields, { passageCount: passages.length });
    await em.flush();
    // The ORM would escape this much text on the event loop, a character at a time.
    await this.needs.database.query(
      'update documents set content = $3 where tenant_id = $1 and id = $2',
      [document.tenantId, document.id, content],
      em,
    );
    await this.store.replace(em, document, passages);
    await this.embedder.runNow(document.tenantId, em);
  }

  /** Makes the job that refreshes a document agree with its `refreshHours`. */
  async schedule(em: EntityManager, document: Document): Promise<void> {
    const job = { kind: REFRESH_JOB, key: document.id, tenantId: document.tenantId };
    const at = nextRefresh(document, document.fetchedAt ?? new Date());
    if (at && !document.url)
      throw invalidField('refresh_hours', 'refresh_needs_url', 'is only for a document that has a url');
    await (at ? this.needs.jobs.schedule(em, job, at) : this.needs.jobs.cancel(em, job));
  }

  async remove(em: EntityManager, document: Document): Promise<void> {
    await this.store.replace(em, document, []);
    await this.needs.jobs.cancel(em, { kind: REFRESH_JOB, key: document.id, tenantId: document.tenantId });
    em.remove(document);
  }
}

export async function findDocument(
  em: EntityManager,
  tenantId: string,
  id: string,
  content = false,
): Promise<Document> {
  const populate = content ? (['content'] as const) : [];
  const document = await em.findOne(Document, { tenantId, id: idOrNothing(id) }, { populate });
  if (!document) throw notFound('document', id);
  return document;
}
