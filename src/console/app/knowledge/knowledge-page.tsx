import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, usePagedQuery, useQuery } from '../api/queries.js';
import { formatNumber, formatTime, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { useDebounced } from '../state/use-debounced.js';
import { DeleteButton, DialogButton } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { Card, mapByIndex, Page } from '../ui/layout.js';
import { Empty, Loaded, Notice } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { DocumentDialog, OpenDocument } from './document-dialog.js';

const DOCUMENTS = gql(`query Documents($after: String) {
  page: documents(after: $after) { nodes { id title passageCount warning updatedAt } totalCount pageInfo { hasNextPage endCursor } }
}`);
const SEARCH = gql(`query SearchKnowledge($query: String!) {
  searchKnowledge(query: $query, limit: 3) { content heading document { title } }
}`);
const STATUS = gql(`query KnowledgeStatus { knowledgeStatus { embeddingError } }`);
const DELETE = gql(`mutation DeleteDocument($id: ID!) { deleteDocument(document: $id) }`);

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
                    <p>{content}</p>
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
          <DialogButton look="primary" icon="plus" dialog={<DocumentDialog />}>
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
          [t('Title', 'Título'), ({ title, warning }) => withNote(<strong>{title}</strong>, warning)],
          [t('Passages', 'Fragmentos'), ({ passageCount }) => formatNumber(passageCount)],
          [t('Updated', 'Actualizado'), ({ updatedAt }) => formatTime(updatedAt)],
          [
            '',
            ({ id, title }) => (
              <>
                <DialogButton dialog={<OpenDocument id={id} />}>{t('Open', 'Abrir')}</DialogButton>
                {isAdmin() && <DeleteButton name={title} onConfirm={() => mutate(DELETE, { id })} />}
              </>
            ),
          ],
        ]}
      />
      {Boolean(pages.data?.page.totalCount) && <Search />}
    </Page>
  );
}
