import { type ReactNode, useState } from 'react';
import { ApiError, requestFile } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate, refetchAll } from '../api/queries.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, FileField, SelectField, TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Notice } from '../ui/states.js';
import type { OpenedDocument } from './read-document.js';

const ADD = gql(`mutation AddDocument($input: DocumentInput!) { saved: addDocument(input: $input) { id } }`);
const REPLACE = gql(`mutation ReplaceDocument($id: ID!, $input: DocumentInput!) {
  saved: replaceDocument(document: $id, input: $input) { id }
}`);
const UPDATE = gql(`mutation UpdateDocument($id: ID!, $input: DocumentChanges!) {
  updateDocument(document: $id, input: $input) { id }
}`);

const FORMATS = new Map([
  ['pdf', 'pdf'],
  ['docx', 'docx'],
  ['xlsx', 'xlsx'],
  ['html', 'html'],
  ['htm', 'html'],
  ['md', 'markdown'],
  ['txt', 'text'],
]);

/** Gives the document's id. */
async function upload(file: File, title: string, sheet: string, id: string | undefined): Promise<string> {
  const query = new URLSearchParams({
    title: title || file.name.replace(/\.\w+$/, ''),
    ...(sheet && { sheet }),
  });
  const format = FORMATS.get(file.name.toLowerCase().split('.').at(-1) ?? '');
  if (format) query.set('format', format);
  const response = await requestFile(`/documents${id ? `/${id}` : ''}?${query}`, file);
  refetchAll();
  return (await response.json()).id;
}

/** How often a page is fetched again, by its number of hours. */
export function scheduleNames(hours?: number | null): Record<string, string> {
  return {
    ...(hours && { [hours]: t(`Every ${hours} hours`, `Cada ${hours} horas`) }),
    1: t('Every hour', 'Cada hora'),
    24: t('Every day', 'Cada día'),
    168: t('Every week', 'Cada semana'),
  };
}

/** Adds a document or changes one. `onRead` is told of one that was read from a file or a page, for the admin to check. */
export function DocumentDialog({
  document,
  onRead,
}: {
  document?: OpenedDocument;
  onRead(id: string): void;
}): ReactNode {
  const id = document?.id;
  const [{ source, title, content, url, hours }, bind] = useForm({
    source: document ? (document.url ? 'url' : 'text') : 'file',
    title: document?.title ?? '',
    content: document?.content ?? '',
    url: document?.url ?? '',
    hours: document ? String(document.refreshHours ?? '') : '24',
  });
  const [file, setFile] = useState<File>();
  // The sheets are those of one file or address, and are asked for again when that changes.
  const [asked, setAsked] = useState<{ of: unknown; sheets: string[]; sheet: string }>();
  const workbook = source === 'file' ? file : source === 'url' && url;
  const choice = asked?.of === workbook ? asked : undefined;

  const send = async (): Promise<unknown> => {
    if (source === 'file' && file) return onRead(await upload(file, title, choice?.sheet ?? '', id));
    const refreshHours = source === 'url' ? Number(hours) || null : undefined;
    const about = { title: title || undefined, refreshHours };
    if (id && (source === 'url' ? url === document?.url : content === document?.content))
      return mutate(UPDATE, { id, input: about });
    // What was read from a file is plain text, in which a * or a _ means nothing.
    const format = !document || document.format === 'MARKDOWN' ? ('MARKDOWN' as const) : ('TEXT' as const);
    const input = {
      ...about,
      ...(source === 'url' ? { url, sheet: choice?.sheet || undefined } : { content, format }),
    };
    const { saved } = await (id ? mutate(REPLACE, { id, input }) : mutate(ADD, { input }));
    return source === 'url' && onRead(saved.id);
  };
  const save = (): Promise<unknown> =>
    send().catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.problem.code !== 'which_sheet') throw error;
      setAsked({ of: workbook, sheets: [error.problem.params.sheets].flat().map(String), sheet: '' });
      throw error;
    });

  return (
    <FormDialog
      wide={source === 'text'}
      title={document?.title ?? t('Add a document', 'Añadir documento')}
      onSubmit={save}
    >
      <div className="columns">
        <SelectField
          label={t('Take it from', 'Tomarlo de')}
          options={{
            file: t('A file', 'Un archivo'),
            text: t('Text that I write', 'Un texto que escribo'),
            url: t('A web page', 'Una página web'),
          }}
          {...bind('source')}
        />
        <TextField label={t('Title', 'Título')} required={source === 'text'} {...bind('title')} />
      </div>
      {source === 'file' && (
        <FileField
          label={t('File', 'Archivo')}
          required
          hint="PDF, Word (.docx), Excel (.xlsx), HTML, Markdown, TXT"
          accept={[...FORMATS.keys()].map((ending) => `.${ending}`).join()}
          path="file"
          onChange={setFile}
        />
      )}
      {source === 'text' && <TextArea label={t('Text', 'Texto')} required rows={14} {...bind('content')} />}
      {source === 'url' && (
        <>
          <TextField
            type="url"
            label={t('Address', 'Dirección')}
            required
            placeholder="https://"
            {...bind('url')}
          />
          <SelectField
            label={t('Read it again', 'Volver a leerla')}
            blank={t('Only when I ask', 'Solo cuando lo pida')}
            options={scheduleNames(document?.refreshHours)}
            {...bind('hours')}
          />
        </>
      )}
      {choice && (
        <SelectField<string>
          label={t('Sheet', 'Hoja')}
          required
          hint={t('Customers can be told anything in it.', 'Los clientes podrán saber todo lo que contiene.')}
          blank=""
          options={{ ...asOptions(choice.sheets), '*': t('All of these', 'Todas') }}
          value={choice.sheet}
          onChange={(sheet) => setAsked({ ...choice, sheet })}
        />
      )}
      {document?.url && (source === 'file' || (source === 'text' && content !== document.content)) && (
        <Notice tone="warn">
          {t(
            'It will lose its web address, and no longer be refreshed.',
            'Perderá su dirección web, y ya no se actualizará.',
          )}
        </Notice>
      )}
    </FormDialog>
  );
}
