import { type Caller, requireRole } from '../../core/access/caller.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { refusal } from '../../platform/errors.js';
import { type Input, parseInput } from '../../platform/input.js';
import { findPage, type Page, type PageRequest } from '../../platform/page.js';
import { type DocumentWriter, type Draft, findDocument } from './document-writer.js';
import { Document, isFileFormat } from './entities.js';
import { documentChanges, documentInput, fileInput } from './inputs.js';
import { download } from './reading/download.js';
import { sourceOf } from './reading/source.js';
import type { Refresher } from './refresher.js';

type DocumentInput = Input<typeof documentInput>;

export interface Upload {
  bytes: Buffer;
  contentType: string | undefined;
}

/** The use cases that add, read, change and delete the documents that agents search. */
export class Documents {
  constructor(
    private readonly needs: FeatureNeeds,
    private readonly writer: DocumentWriter,
    private readonly refresher: Refresher,
  ) {}

  /** Its content is loaded only with `content`, since it can be large. */
  async get(caller: Caller, id: string, { content = false } = {}): Promise<Document> {
    requireRole(caller, 'operator');
    return findDocument(this.needs.database.em(), caller.tenantId, id, content);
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
    return this.writer.save(caller.tenantId, await this.read(caller, input, file));
  }

  /** The document keeps its id, and its title and language unless others are given. */
  async replace(caller: Caller, id: string, input: DocumentInput, file?: Upload): Promise<Document> {
    requireRole(caller, 'admin');
    const old = await this.get(caller, id, { content: true });
    const draft = await this.read(caller, input, file, old);
    // Its own text under another title is still the page that it came from.
    const isRetitled = old.url && !file && input.content === old.content;
    return this.writer.save(caller.tenantId, isRetitled ? withSourceOf(old, draft) : draft, id);
  }

  /** Downloads and reads a document now, and gives what stores it, as a new one or in the place of `id`. */
  async prepare(caller: Caller, input: DocumentInput): Promise<(id?: string) => Promise<Document>> {
    requireRole(caller, 'admin');
    const draft = await this.read(caller, input);
    return (id) => this.writer.save(caller.tenantId, draft, id);
  }

  /** Changes its title or its schedule, and fetches nothing. */
  async update(caller: Caller, id: string, input: Input<typeof documentChanges>): Promise<Document> {
    requireRole(caller, 'admin');
    const { title, refresh_hours: refreshHours } = parseInput(documentChanges, input);
    const old = await this.get(caller, id, { content: true });
    // Passages are found by their document's title too, so they are made again.
    const source = {
      format: old.format === 'markdown' ? old.format : 'text',
      text: old.content ?? '',
    } as const;
    const draft =
      title && title !== old.title && (await this.writer.read(caller.tenantId, source, { ...old, title }));
    return this.writer.change(caller.tenantId, async (em) => {
      const document = await findDocument(em, caller.tenantId, id);
      if (draft && document.updatedAt > old.updatedAt)
        throw refusal('conflict', 'document_changed', 'The document has just been changed. Try again.');
      if (draft) await this.writer.write(em, document, withSourceOf(document, draft));
      if (refreshHours !== undefined) document.refreshHours = refreshHours;
      await this.writer.schedule(em, document);
      return document;
    });
  }

  /** Fetches its URL again. If that fails it keeps its text, and `refreshProblem` says why. */
  async refresh(caller: Caller, id: string): Promise<Document> {
    requireRole(caller, 'admin');
    return this.refresher.refresh(await this.get(caller, id, { content: true }), { watched: true });
  }

  async delete(caller: Caller, id: string): Promise<Document> {
    requireRole(caller, 'admin');
    return this.writer.change(caller.tenantId, async (em) => {
      const document = await findDocument(em, caller.tenantId, id);
      await this.writer.remove(em, document);
      return document;
    });
  }

  private async read(
    { tenantId }: Caller,
    input: DocumentInput,
    file?: Upload,
    old?: Document,
  ): Promise<Draft> {
    const given: ReturnType<typeof documentInput.parse> = parseInput(file ? fileInput : documentInput, input);
    const { content, url, format, refresh_hours: refreshHours } = given;
    const text = { format: format && !isFileFormat(format) ? format : 'text', text: content ?? '' } as const;
    const fetched = url ? await download(this.needs.outbound, url, format) : undefined;
    const source = file ? sourceOf(file.bytes, file.contentType, format) : (fetched ?? text);
    const draft = await this.writer.read(tenantId, source, {
      language: old?.language,
      sheet: url && url === old?.url ? old.sheet : null,
      ...given,
      title: given.title ?? old?.title,
    });
    return refreshHours === undefined ? draft : { ...draft, fields: { ...draft.fields, refreshHours } };
  }
}

/** A draft that was made from a document's own text, and so says nothing new of where that came from. */
function withSourceOf({ format }: Document, draft: Draft): Draft {
  const { title, language, updatedAt } = draft.fields;
  return { ...draft, fields: { title, language, updatedAt, format } };
}
