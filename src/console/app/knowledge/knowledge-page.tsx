import { type ReactNode, useState } from 'react';
import { gql, type RowOf } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery, useQuery } from '../api/queries.js';
import { formatNumber, formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { CloseDialog, DeleteButton, Dialog, DialogButton, EditButton } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { Card, mapByIndex, Page } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { DocumentDialog, scheduleNames } from './document-dialog.js';
import { DOCUMENT, ReadDocument, refreshFailure } from './read-document.js';

const DOCUMENTS = gql(`query Documents($after: String) {
  page: documents(after: $after) { nodes { id title passageCount url refreshHours fetchedAt updatedAt warnings { code } refreshProblem { code params message } } totalCount pageInfo { hasNextPage endCursor } }
}`);
const SEARCH = gql(`query SearchKnowledge($query: String!) {
  searchKnowledge(query: $query, limit: 3) { content heading document { title } }
}`);
const STATUS = gql(`query KnowledgeStatus { knowledgeStatus { embeddingError } }`);
const DELETE = gql(`mutation DeleteDocument($id: ID!) { deleteDocument(document: $id) }`);
const REFRESH = gql(`mutation RefreshDocument($id: ID!) { refreshDocument(document: $id) { id } }`);

function EditDocument({ id, onRead }: { id: string; onRead(id: string): void }): ReactNode {
  const query = useQuery(DOCUMENT, { id });
  const document = query.data?.document;
  if (document) return <DocumentDialog key={document.content} document={document} onRead={onRead} />;
  return (
    <Dialog title={t('Document', 'Documento')}>
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  );
}

function RefreshButton({ id }: { id: string }): ReactNode {
  const action = useAction();
  return (
    <>
      <Button busy={action.isPending} onClick={() => action.mutate(() => mutate(REFRESH, { id }))}>
        {t('Refresh', 'Actualizar')}
      </Button>
      <ErrorNotice error={action.error} />
    </>
  );
}

function titleCell({ title, url, warnings, refreshProblem, fetchedAt }: RowOf<typeof DOCUMENTS>): ReactNode {
  return (
    <>
      <strong>{title}</strong> {warnings.length > 0 && <Badge tone="warn">{t('Check it', 'Revísalo')}</Badge>}
      {url && <small className="read-text">{url}</small>}
      {refreshProblem && <Notice tone="warn">{refreshFailure(refreshProblem, fetchedAt)}</Notice>}
    </>
  );
}

function Search(): ReactNode {
  const [typed, setTyped] = useState('');
  const query = useDebounced(typed).trim();
  const found = useQuery(SEARCH, query ? { query } : null, { keepPrevious: true });
  return (
    <Card title={t('See what an agent would find', 'Mira qué encontraría un agente')}>
      <TextField
        type="search"
        label={t("A customer's question", 'Una pregunta de un cliente')}
        value={typed}
        onChange={setTyped}
      />
      {query && (
        <Loaded query={found}>
          {({ searchKnowledge }) =>
            searchKnowledge.length === 0 ? (
              <p className="muted">
                {t('Nothing in your documents speaks of this.', 'Ningún documento habla de esto.')}
              </p>
            ) : (
              mapByIndex(searchKnowledge, ({ content, heading, document }) => (
                <div className="item">
                  <div>
                    <h3>
                      {document.title}
                      {heading && ` › ${heading}`}
                    </h3>
                    <p className="read-passage">{content}</p>
                  </div>
                </div>
              ))
            )
          }
        </Loaded>
      )}
    </Card>
  );
}

export function KnowledgePage(): ReactNode {
  const [opened, open] = useState<string>();
  const pages = usePagedQuery(DOCUMENTS, {});
  const embeddingError = useQuery(STATUS, isAdmin() ? {} : null).data?.knowledgeStatus.embeddingError;
  return (
    <Page
      title={t('Knowledge', 'Conocimiento')}
      about={t(
        'The documents that your agents answer from.',
        'Los documentos con los que responden tus agentes.',
      )}
      actions={
        isAdmin() && (
          <DialogButton look="primary" icon="plus" dialog={<DocumentDialog onRead={open} />}>
            {t('Add a document', 'Añadir documento')}
          </DialogButton>
        )
      }
    >
      {embeddingError && (
        <Notice tone="warn">
          {t('Search by meaning is not up to date', 'La búsqueda por significado no está al día')}:{' '}
          {embeddingError}
        </Notice>
      )}
      <PagedTable
        pages={pages}
        empty={
          <Empty icon="book" title={t('No documents yet', 'Aún no hay documentos')}>
            {t(
              'Add your address, prices, insurance and policies.',
              'Añade tu dirección, precios, seguros y normas.',
            )}
          </Empty>
        }
        columns={[
          [t('Title', 'Título'), titleCell],
          [t('Passages', 'Fragmentos'), ({ passageCount }) => formatNumber(passageCount)],
          [
            t('Updated', 'Actualizado'),
            ({ updatedAt, fetchedAt, refreshHours }) =>
              withNote(
                formatTime(fetchedAt ?? updatedAt),
                refreshHours && scheduleNames(refreshHours)[refreshHours],
              ),
          ],
          [
            '',
            ({ id, title, url }) => (
              <>
                {isAdmin() && url && <RefreshButton id={id} />}
                <Button onClick={() => open(id)}>{t('Open', 'Abrir')}</Button>
                {isAdmin() && <EditButton dialog={<EditDocument id={id} onRead={open} />} />}
                {isAdmin() && <DeleteButton name={title} onConfirm={() => mutate(DELETE, { id })} />}
              </>
            ),
          ],
        ]}
      />
      {Boolean(pages.data?.page.totalCount) && <Search />}
      {opened && (
        <CloseDialog value={() => open(undefined)}>
          <ReadDocument id={opened} />
        </CloseDialog>
      )}
    </Page>
  );
}
