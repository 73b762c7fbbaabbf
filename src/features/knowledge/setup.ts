import { z } from 'zod';
import { withoutTokens } from '../../core/setup/hidden.js';
import { type SetupPart, setupPart, type Thing } from '../../core/setup/part.js';
import type { Database } from '../../platform/database.js';
import { problem } from '../../sdk/problem.js';
import type { Documents } from './documents.js';
import { Document } from './entities.js';
import { documentInput } from './inputs.js';

const schema = z.strictObject({ ...documentInput.shape, title: documentInput.shape.title.unwrap().unwrap() });

/** A document's file has its address, or else its text as it was read. An uploaded PDF or workbook is not kept. */
export function documentsPart(database: Database, documents: Documents): SetupPart {
  const thingOf = ({
    id,
    title,
    language = null,
    format,
    url,
    content,
    sheet,
    refreshHours,
  }: Document): Thing => {
    if (url && withoutTokens(url) === url)
      return {
        id,
        data: {
          title,
          language,
          url,
          ...(sheet && { sheet }),
          ...(refreshHours && { refresh_hours: refreshHours }),
        },
      };
    const text = 'Its address seems to hold a token, so the file has its text instead.';
    return {
      id,
      data: { title, language, format: format === 'markdown' ? format : 'text', content },
      notes: url ? [problem('setup_document_as_text', text)] : [],
    };
  };

  return setupPart({
    kind: 'documents',
    layout: 'list',
    schema,
    texts: ['content'],
    nameOf: ({ title }) => title,
    repeatsNames: true,
    async read({ tenantId }) {
      const options = { orderBy: { id: 'asc' }, populate: ['content'] } as const;
      return (await database.em().find(Document, { tenantId }, options)).map(thingOf);
    },
    save: (data, { caller, outside }, old) =>
      outside('read', () => documents.prepare(caller, { refresh_hours: null, ...data }))(old?.id),
    remove: ({ id }, { caller }) => documents.delete(caller, id),
  });
}
