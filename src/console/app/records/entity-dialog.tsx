import type { ReactNode } from 'react';
import { type Enum, gql, type VariablesOf } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { FormDialog } from '../ui/dialog.js';
import { SelectField, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField, RowsField } from '../ui/list-fields.js';
import { Notice } from '../ui/states.js';
import { type Entity, entityTitle } from './entity.js';

const DEFINE = gql(`mutation DefineEntity($input: EntityInput!) { defineEntity(input: $input) { slug } }`);
const UPDATE = gql(`mutation UpdateEntity($entity: ID!, $input: EntityPatch!) {
  updateEntity(entity: $entity, input: $input) { id }
}`);

type FieldInput = NonNullable<VariablesOf<typeof DEFINE>['input']['fields']>[number];
/** A field in the form. `was` is its stored key, by which a rename is detected. */
type Row = FieldInput & { was?: string };

const BLANK: Row = { key: '', label: null, type: 'TEXT', required: false, unique: false, staffOnly: false };

function typeNames(): Record<Enum<'FieldType'>, string> {
  return {
    TEXT: t('Text', 'Texto'),
    NUMBER: t('Number', 'Número'),
    BOOLEAN: t('Yes or no', 'Sí o no'),
    DATE: t('Date', 'Fecha'),
    DATETIME: t('Date and time', 'Fecha y hora'),
    EMAIL: t('Email', 'Correo'),
    PHONE: t('Phone', 'Teléfono'),
    SELECT: t('One of a list', 'Opción de una lista'),
    RELATION: t('Another record', 'Otro registro'),
    FILE: t('File', 'Archivo'),
  };
}

/** A new field's key is made from its label, unless one is typed. */
function keyOf({ key, label, was }: Row): string {
  const words = label
    ?.normalize('NFD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return key || was || (words?.join('_') ?? '');
}

function inputOf(row: Row): FieldInput {
  const { was, label, options, entity, ...field } = row;
  const key = keyOf(row);
  return {
    ...field,
    key,
    label: label || null,
    options: field.type === 'SELECT' ? options : null,
    entity: field.type === 'RELATION' ? entity : null,
    renamedFrom: was === key ? undefined : was,
  };
}

export function EntityDialog({ entity, others }: { entity?: Entity; others: Entity[] }): ReactNode {
  const [values, bind] = useForm({
    name: entity?.name ?? '',
    description: entity?.description ?? '',
    access: entity?.access ?? 'CUSTOMER',
    fields: entity?.fields.map((field): Row => ({ ...field, was: field.key })) ?? [BLANK],
  });
  const dropFields =
    entity?.fields.map(({ key }) => key).filter((key) => !values.fields.some(({ was }) => was === key)) ?? [];
  const input = { ...values, description: values.description || null, fields: values.fields.map(inputOf) };
  const save = async (): Promise<void> => {
    if (entity) await mutate(UPDATE, { entity: entity.id, input: { ...input, dropFields } });
    else navigate(`/records/${(await mutate(DEFINE, { input })).defineEntity.slug}`);
  };
  return (
    <FormDialog
      wide
      title={entity ? entityTitle(entity) : t('New entity', 'Nueva entidad')}
      danger={dropFields.length > 0}
      onSubmit={save}
    >
      <div className="columns">
        <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
        <SelectField
          label={t('Who sees a record', 'Quién ve cada registro')}
          options={{
            CUSTOMER: t('Only its own customer', 'Solo su propio cliente'),
            SHARED: t('Every customer', 'Todos los clientes'),
          }}
          {...bind('access')}
        />
      </div>
      <TextField label={t('Description', 'Descripción')} {...bind('description')} />
      <RowsField
        label={t('Fields', 'Campos')}
        add={t('Add a field', 'Añadir campo')}
        blank={BLANK}
        {...bind('fields')}
      >
        {(field, row) => (
          <>
            <TextField label={t('Label', 'Etiqueta')} {...field('label')} />
            <TextField
              label={t('Key', 'Clave')}
              placeholder={keyOf(row)}
              required={!keyOf(row)}
              {...field('key')}
            />
            <SelectField label={t('Type', 'Tipo')} options={typeNames()} {...field('type')} />
            {row.type === 'SELECT' && (
              <LinesField label={t('Options', 'Opciones')} required {...field('options')} />
            )}
            {row.type === 'RELATION' && (
              <SelectField<string>
                label={t('Entity', 'Entidad')}
                required
                blank="—"
                options={Object.fromEntries(others.map((other) => [other.slug, entityTitle(other)]))}
                {...field('entity')}
              />
            )}
            <div className="choices full">
              <Toggle label={t('Required', 'Obligatorio')} {...field('required')} />
              <Toggle label={t('No repeats', 'Sin repetidos')} {...field('unique')} />
              <Toggle
                label={t('Only the team writes it', 'Solo lo escribe el equipo')}
                {...field('staffOnly')}
              />
            </div>
          </>
        )}
      </RowsField>
      {!entity && (
        <small>
          {t(
            "To let an agent use this entity, tick it in the agent's settings.",
            'Para que un agente use esta entidad, márcala en sus ajustes.',
          )}
        </small>
      )}
      {dropFields.length > 0 && (
        <Notice tone="warn">
          {t('Saving deletes all that is stored in', 'Al guardar se borra todo lo que haya en')}:{' '}
          {dropFields.join(', ')}
        </Notice>
      )}
    </FormDialog>
  );
}
