import { type ReactNode, use, useRef, useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { CloseDialog, FormDialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { RowsField } from '../ui/list-fields.js';
import { ChangeReview, type Changes, PREVIEW, UPDATE } from './change-review.js';
import { accessNames, type Entity, entityTitle } from './entity.js';
import { BLANK, FieldRow, inputOf, type Row } from './field-row.js';

const DEFINE = gql(`mutation DefineEntity($input: EntityInput!) { defineEntity(input: $input) { slug } }`);

export function EntityDialog({ entity, others }: { entity?: Entity; others: Entity[] }): ReactNode {
  const [values, bind] = useForm({
    name: entity?.name ?? '',
    description: entity?.description ?? '',
    access: entity?.access ?? 'CUSTOMER',
    fields: entity?.fields.map((field): Row => ({ ...field, was: field })) ?? [BLANK],
  });
  const close = use(CloseDialog);
  const [changes, setChanges] = useState<Changes | null>(null);
  /** The form stays open under the review, with all that was typed. */
  const isHeld = useRef(false);
  const kept = values.fields.filter(({ removed }) => !removed);
  const input = { ...values, description: values.description || null, fields: kept.map(inputOf) };
  const dropFields = values.fields.flatMap(({ was, removed }) => (was && removed ? was.key : []));
  const save = async (): Promise<void> => {
    if (!entity) {
      navigate(`/records/${(await mutate(DEFINE, { input })).defineEntity.slug}`);
      return;
    }
    const found = (await request(PREVIEW, { entity: entity.id, input: { ...input, dropFields } })).changes;
    // With nothing to consent to, no consent is sent, so a value that is written meanwhile is not lost.
    if (found.length === 0) await mutate(UPDATE, { entity: entity.id, input });
    else setChanges(found);
    isHeld.current = found.length > 0;
  };
  const backToForm = (): void => {
    isHeld.current = false;
    setChanges(null);
  };
  // A stored field stays in its place, marked, so that it can be kept after all and a second click removes no other.
  const setRows = (rows: Row[]): void => {
    const gone = values.fields.find((row) => rows.length < values.fields.length && !rows.includes(row));
    bind('fields').onChange(
      gone?.was ? values.fields.map((row) => (row === gone ? { ...row, removed: true } : row)) : rows,
    );
  };
  return (
    <CloseDialog value={() => (isHeld.current ? undefined : close())}>
      <FormDialog
        wide
        title={entity ? entityTitle(entity) : t('New entity', 'Nueva entidad')}
        onSubmit={save}
      >
        <div className="columns">
          <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
          <SelectField
            label={t('Who sees a record', 'Quién ve cada registro')}
            options={accessNames()}
            {...bind('access')}
          />
        </div>
        <TextField label={t('Description', 'Descripción')} {...bind('description')} />
        <RowsField
          label={t('Fields', 'Campos')}
          add={t('Add a field', 'Añadir campo')}
          blank={BLANK}
          {...bind('fields')}
          onChange={setRows}
          pathOf={(row) => (row.removed ? undefined : `fields[${kept.indexOf(row)}]`)}
        >
          {(field, row) => <FieldRow field={field} row={row} others={others} />}
        </RowsField>
        {!entity && (
          <small>
            {t(
              "To let an agent use this entity, tick it in the agent's settings.",
              'Para que un agente use esta entidad, márcala en sus ajustes.',
            )}
          </small>
        )}
      </FormDialog>
      {entity && changes && (
        <CloseDialog value={backToForm}>
          <ChangeReview entity={entity} input={{ ...input, dropFields }} changes={changes} onSaved={close} />
        </CloseDialog>
      )}
    </CloseDialog>
  );
}
