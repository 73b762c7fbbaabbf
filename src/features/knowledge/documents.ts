import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { notFound } from '../../platform/errors.js';
import { filledText, type Input, languageTag, NOT_BLANK, parseInput, says } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { idOrNothing } from '../../platform/slug.js';
import type { Embedder } from './embedder.js';
import { Document, FORMATS } from './entities.js';
import { MAX_TITLE_LENGTH } from './limits.js';
import type { PassageStore } from './passage-store.js';
import type { PreparedDocument } from './prepare.js';
import { download } from './reading/download.js';
import { readSource } from './reading/read-source.js';
import { type DocumentSource, sourceOf } from './reading/source.js';

/** What can be said about an uploaded file. */
const fileInput = z.strictObject({
  title: filledText(MAX_TITLE_LENGTH).nullish(),
  language: languageTag.nullish(),
  format: z.enum(FORMATS).nullish().describe('Of content, text if left out.'),
});

/** A document that is given as text or by its URL. */
export const documentInput = fileInput
  .extend({
    content: z.string().regex(/\S/, NOT_BLANK).nullish().describe('Its text. Give this or url.'),
    url: z
      .url({
        protocol: /^https?$/,
        error: says('bad_url', 'must be a URL that starts with https:// or http://'),
      })
      .max(2000)
      .nullish(),
  })
  .refine(({ content, url }) => (content == null) !== (url == null), {
    path: ['content'],
    error: says('content_or_url', 'give either content or a url'),
  })
  .refine(({ format, url }) => url || format !== 'pdf', {
    path: ['format'],
    error: says('pdf_as_text', 'a PDF must be uploaded, or given by its url'),
  });

type DocumentInput = Input<typeof documentInput>;

export interface Upload {
  bytes: Buffer;
  contentType: string | undefined;
}

interface ReceivedDocument extends z.infer<typeof fileInput> {
  source: DocumentSource;
  url?: string | null;
}

interface ReadDocument extends ReceivedDocument {
  read: PreparedDocument;
}

/** The use cases that add, read, replace and delete the documents that agents search. */
export class Documents {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly store: PassageStore,
    private readonly embedder: Embedder,
  ) {}

  /** Its content is loaded only with `content`, since it can be large. */
  async get(caller: Caller, id: string, { content = false } = {}): Promise<Document> {
    requireRole(caller, 'operator');
    return findDocument(this.needs.database.em(), caller, id, content);
  }

  async list(caller: Caller, page: PageRequest): Promise<Page<Document>> {
    requireRole(caller, 'operator');
    return findPage(this.needs.database.em(), Document, { tenantId: caller.tenantId }, page);
  }

  /** A document's content is read only when it is asked for. */
  async byIds(caller: Caller, ids: readonly string[], { content = false } = {}): Promise<Document[]> {
    requireRole(caller, 'operator');
    const where = { tenantId: caller.tenantId, id: { $in: [...ids] } };
    return this.needs.database.em().find(Document, where, { populate: content ? ['content'] : [] });
  }

  /** With a file, `input` is only what is said about it. */
  async add(caller: Caller, input: DocumentInput, file?: Upload): Promise<Document> {
    requireRole(caller, 'admin');
    return this.save(caller, await this.read(await this.receive(input, file)));
  }

  /** The document keeps its id, and its title and language unless others are given. */
  async replace(caller: Caller, id: string, input: DocumentInput, file?: Upload): Promise<Document> {
    requireRole(caller, 'admin');
    const { title, language } = await this.get(caller, id);
    const received = await this.receive(input, file);
    return this.save(caller, await this.read({ language, ...received, title: received.title ?? title }), id);
  }

  /** Downloads and reads a document now, and gives what stores it, as a new one or in the place of `id`. */
  async prepare(caller: Caller, input: DocumentInput): Promise<(id?: string) => Promise<Document>> {
    requireRole(caller, 'admin');
    const read = await this.read(await this.receive(input, undefined));
    return (id) => this.save(caller, read, id);
  }

  async delete(caller: Caller, id: string): Promise<Document> {
    requireRole(caller, 'admin');
    return this.needs.database.transaction(async (em) => {
      await this.store.beginChange(em, caller.tenantId);
      const document = await findDocument(em, caller, id);
      await this.store.replace(em, document, []);
      em.remove(document);
      return document;
    });
  }

  private async receive(input: DocumentInput, file: Upload | undefined): Promise<ReceivedDocument> {
    if (file) {
      const about = parseInput(fileInput, input);
      return { ...about, source: sourceOf(file.bytes, file.contentType, about.format) };
    }
    const { content, ...about } = parseInput(documentInput, input);
    const { url, format } = about;
    if (url) return { ...about, source: await download(this.needs.outbound, url, format) };
    return {
      ...about,
      source: { format: format && format !== 'pdf' ? format : 'text', text: content ?? '' },
    };
  }

  private async read(received: ReceivedDocument): Promise<ReadDocument> {
    const { source, url, language, title } = received;
    const page = url ? new URL(url) : undefined;
    // Titles reach the model, and a query string may hold a secret.
    const read = await readSource(this.needs.readers, source, {
      title,
      language,
      fallbackTitle: page && page.host + page.pathname,
    });
    return { ...received, read };
  }

  private async save(
    caller: Caller,
    { source, url = null, language = null, read }: ReadDocument,
    id?: string,
  ): Promise<Document> {
    const { tenantId } = caller;
    const fields = {
      title: read.title,
      format: source.format,
      language,
      url,
      warning: read.warning,
      passageCount: read.passages.length,
      updatedAt: new Date(),
    };
    return this.needs.database.transaction(async (em) => {
      await this.store.beginChange(em, tenantId);
      const document = id
        ? em.assign(await findDocument(em, caller, id), fields)
        : em.create(Document, { ...fields, tenantId, content: '' });
      await em.flush();
      // The ORM would escape this much text on the event loop, a character at a time.
      await this.needs.database.query(
        'update documents set content = $3 where tenant_id = $1 and id = $2',
        [tenantId, document.id, source.format === 'markdown' ? source.text : read.text],
        em,
      );
      await this.store.replace(em, document, read.passages);
      await this.embedder.runNow(tenantId, em);
      return document;
    });
  }
}

async function findDocument(
  em: EntityManager,
  { tenantId }: Caller,
  id: string,
  content = false,
): Promise<Document> {
  const populate = content ? (['content'] as const) : [];
  const document = await em.findOne(Document, { tenantId, id: idOrNothing(id) }, { populate });
  if (!document) throw notFound('document', id);
  return document;
}
