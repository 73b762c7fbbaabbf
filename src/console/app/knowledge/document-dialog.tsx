import { type ReactNode, useState } from 'react';
import { requestFile } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, refetchAll, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Dialog, FormDialog } from '../ui/dialog.js';
import { FileField, SelectField, TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Loaded } from '../ui/states.js';

const CONTENT = gql(`query DocumentContent($id: ID!) { document(document: $id) { title content } }`);
const ADD = gql(`mutation AddDocument($input: DocumentInput!) { addDocument(input: $input) { id } }`);
const REPLACE = gql(`mutation ReplaceDocument($id: ID!, $input: DocumentInput!) {
  replaceDocument(document: $id, input: $input) { id }
}`);

const FORMATS = new Map([
  ['pdf', 'pdf'],
  ['html', 'html'],
  ['htm', 'html'],
  ['md', 'markdown'],
  ['txt', 'text'],
]);

async function upload(file: File, title: string, id: string | undefined): Promise<void> {
  const query = new URLSearchParams({ title: title || file.name.replace(/\.\w+$/, '') });
  const format = FORMATS.get(file.name.toLowerCase().split('.').at(-1) ?? '');
  if (format) query.set('format', format);
  await requestFile(`/documents${id ? `/${id}` : ''}?${query}`, file);
  refetchAll();
}

export function DocumentDialog({
  id,
  document,
}: {
  id?: string;
  document?: ResultOf<typeof CONTENT>['document'];
}): ReactNode {
  const [{ source, title, content, url }, bind] = useForm({
    source: document ? 'text' : 'file',
    title: '',
    content: '',
    url: '',
    ...document,
  });
  const [file, setFile] = useState<File>();
  const save = (): Promise<unknown> => {
    if (source === 'file' && file) return upload(file, title, id);
    const body = source === 'url' ? { url } : { content, format: 'MARKDOWN' as const };
    const input = { title: title || undefined, ...body };
    return id ? mutate(REPLACE, { id, input }) : mutate(ADD, { input });
  };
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
          hint="PDF, HTML, Markdown, TXT"
          accept=".pdf,.html,.htm,.md,.txt"
          path="file"
          onChange={setFile}
        />
      )}
      {source === 'text' && <TextArea label={t('Text', 'Texto')} required rows={14} {...bind('content')} />}
      {source === 'url' && (
        <TextField
          type="url"
          label={t('Address', 'Dirección')}
          required
          placeholder="https://"
          {...bind('url')}
        />
      )}
    </FormDialog>
  );
}

export function OpenDocument({ id }: { id: string }): ReactNode {
  const query = useQuery(CONTENT, { id });
  const document = query.data?.document;
  if (document && isAdmin()) return <DocumentDialog id={id} document={document} />;
  return (
    <Dialog wide title={document?.title ?? t('Document', 'Documento')}>
      <Loaded query={query}>{() => <pre>{document?.content}</pre>}</Loaded>
    </Dialog>
  );
}
