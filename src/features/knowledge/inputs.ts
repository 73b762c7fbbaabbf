import { z } from 'zod';
import { filledText, languageTag, NOT_BLANK, says } from '../../platform/input.js';
import { FORMATS, isFileFormat } from './entities.js';
import { MAX_REFRESH_HOURS, MAX_TITLE_LENGTH } from './limits.js';

const title = filledText(MAX_TITLE_LENGTH).nullish();
const refreshHours = z
  .int()
  .min(1)
  .max(MAX_REFRESH_HOURS)
  .nullish()
  .describe('Fetch its url again this often, in hours. Null stops that.');

/** What can be said about an uploaded file. */
export const fileInput = z.strictObject({
  title,
  language: languageTag.nullish(),
  format: z.enum(FORMATS).nullish().describe('Of content, text if left out.'),
  sheet: z.string().max(100).nullish().describe('Of a workbook with several: the name of one, or "all".'),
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
    refresh_hours: refreshHours,
  })
  .refine(({ content, url }) => (content == null) !== (url == null), {
    path: ['content'],
    error: says('content_or_url', 'give either content or a url'),
  })
  .refine(({ format, url }) => url || !format || !isFileFormat(format), {
    path: ['format'],
    error: says('pdf_as_text', 'a PDF, Word or Excel file must be uploaded, or given by its url'),
  });

/** What can change without new content. */
export const documentChanges = z.strictObject({ title, refresh_hours: refreshHours });
