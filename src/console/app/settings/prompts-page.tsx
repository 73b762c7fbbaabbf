import type { ReactNode } from 'react';
import { gql, type RowOf } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { formatRecent, t } from '../state/language.js';
import { DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Chips, Page } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';

const PROMPTS = gql(`query SharedPrompts($after: String) {
  page: promptTemplates(after: $after) {
    nodes { id name prompt fields updatedAt } totalCount pageInfo { hasNextPage endCursor }
  }
}`);
const CREATE = gql(
  `mutation CreatePrompt($input: PromptTemplateInput!) { createPromptTemplate(input: $input) { id } }`,
);
const UPDATE = gql(`mutation UpdatePrompt($id: ID!, $input: PromptTemplatePatch!) {
  updatePromptTemplate(template: $id, input: $input) { id }
}`);
const DELETE = gql(`mutation DeletePrompt($id: ID!) { deletePromptTemplate(template: $id) }`);

function PromptDialog({ saved }: { saved?: RowOf<typeof PROMPTS> }): ReactNode {
  const [input, bind] = useForm({ name: saved?.name ?? '', prompt: saved?.prompt ?? '' });
  return (
    <FormDialog
      wide
      title={saved?.name ?? t('New shared prompt', 'Nuevas instrucciones compartidas')}
      onSubmit={() => (saved ? mutate(UPDATE, { id: saved.id, input }) : mutate(CREATE, { input }))}
    >
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextArea
        label={t('Text', 'Texto')}
        rows={10}
        required
        hint={t(
          'Write {{a_name}} for what each agent fills in, or for a field of the record in a business rule.',
          'Escribe {{un_nombre}} para lo que completa cada agente, o para un campo del registro en una regla de negocio.',
        )}
        {...bind('prompt')}
      />
    </FormDialog>
  );
}

export function PromptsPage(): ReactNode {
  return (
    <Page
      title={t('Shared prompts', 'Instrucciones compartidas')}
      about={t(
        'Instructions for several agents, or for a business rule. A rule uses a change at once, and an agent when you take it up on its page.',
        'Instrucciones para varios agentes, o para una regla de negocio. Una regla usa un cambio de inmediato, y un agente cuando lo adoptas en su página.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<PromptDialog />}>
          {t('New prompt', 'Nuevas instrucciones')}
        </DialogButton>
      }
    >
      <PagedTable
        pages={usePagedQuery(PROMPTS, {})}
        empty={<Empty icon="book" title={t('No shared prompts', 'No hay instrucciones compartidas')} />}
        columns={[
          [t('Name', 'Nombre'), ({ name, updatedAt }) => withNote(<b>{name}</b>, formatRecent(updatedAt))],
          [t('Text', 'Texto'), ({ prompt }) => <p className="brief">{prompt}</p>],
          [t('To fill in', 'A completar'), ({ fields }) => <Chips items={fields} />],
          [
            '',
            (row) => (
              <>
                <EditButton dialog={<PromptDialog saved={row} />} />
                <DeleteButton name={row.name} onConfirm={() => mutate(DELETE, { id: row.id })} />
              </>
            ),
          ],
        ]}
      />
    </Page>
  );
}
