import type { ReactNode } from 'react';
import type { Enum } from '../api/graphql.js';
import { fold } from '../state/fold.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { asOptions, SelectField, TextField, Toggle } from '../ui/fields.js';
import type { Bind } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import type { Patch } from './change-review.js';
import { type Entity, type EntityField, entityTitle, labelOf } from './entity.js';
import { ValueField } from './value-field.js';

type FieldInput = NonNullable<Patch['fields']>[number];

/** A field in the form. */
export interface Row extends FieldInput {
  /** As it is stored. */
  was?: EntityField;
  removed?: boolean;
  /** The options that were picked for the records of those that are gone. */
  successors?: Map<string, string>;
}

export const BLANK: Row = {
  key: '',
  label: null,
  type: 'TEXT',
  required: false,
  unique: false,
  staffOnly: false,
  default: null,
};

export function typeNames(): Record<Enum<'FieldType'>, string> {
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
  const words = fold(label ?? '').match(/[a-z0-9]+/g);
  return key || was?.key || (words?.join('_') ?? '');
}

const takesDefault = ({ type, unique }: Row): boolean => !unique && type !== 'RELATION' && type !== 'FILE';
const optionsOf = ({ options }: Row): string[] => options?.map((option) => option.trim()) ?? [];

function goneOptions(row: Row): string[] {
  return row.type === 'SELECT' ? (row.was?.options ?? []).filter((old) => !optionsOf(row).includes(old)) : [];
}

/** Unless another is picked, a line that was retyped in its place is taken for the option's new name. */
function successorOf(row: Row, option: string): string {
  const [old, options] = [row.was?.options ?? [], optionsOf(row)];
  const inPlace = (old.length === options.length && options[old.indexOf(option)]) || '';
  const successor = row.successors?.get(option) ?? (old.includes(inPlace) ? '' : inPlace);
  return options.includes(successor) ? successor : '';
}

export function inputOf(row: Row): FieldInput {
  const { was, removed: _, successors: __, label, options, entity, ...field } = row;
  const key = keyOf(row);
  const renames = goneOptions(row)
    .map((from) => ({ from, to: successorOf(row, from) }))
    .filter(({ to }) => to);
  return {
    ...field,
    key,
    label: label || null,
    default: takesDefault(row) ? (renames.find(({ from }) => from === row.default)?.to ?? row.default) : null,
    options: field.type === 'SELECT' ? options : null,
    entity: field.type === 'RELATION' ? entity : null,
    renamedFrom: was?.key === key ? undefined : was?.key,
    renamedOptions: renames.length > 0 ? renames : undefined,
  };
}

export function FieldRow({
  field,
  row,
  others,
}: {
  field: Bind<Row>;
  row: Row;
  others: Entity[];
}): ReactNode {
  if (row.was && row.removed) {
    const name = labelOf(row.was);
    return (
      <div className="row full">
        <span className="grow">{t(`“${name}” goes when you save.`, `«${name}» se quitará al guardar.`)}</span>
        <Button icon="undo" onClick={() => field('removed').onChange(false)}>
          {t('Keep it', 'Conservarlo')}
        </Button>
      </div>
    );
  }
  return (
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
      {goneOptions(row).map((option) => (
        <SelectField<string>
          key={option}
          label={t(`Records with “${option}” get`, `Los registros con «${option}» pasan a`)}
          blank="—"
          options={asOptions(optionsOf(row))}
          value={successorOf(row, option)}
          onChange={(to) => field('successors').onChange(new Map(row.successors).set(option, to))}
        />
      ))}
      {row.type === 'RELATION' && (
        <SelectField<string>
          label={t('Entity', 'Entidad')}
          required
          blank="—"
          options={Object.fromEntries(others.map((other) => [other.slug, entityTitle(other)]))}
          {...field('entity')}
        />
      )}
      {takesDefault(row) && (row.required || row.default !== null) && (
        <ValueField
          field={row}
          label={t('Default value', 'Valor por defecto')}
          hint={t('For records that have none.', 'Para los registros que no tengan ninguno.')}
          {...field('default')}
        />
      )}
      <div className="choices full">
        <Toggle label={t('Required', 'Obligatorio')} {...field('required')} />
        <Toggle label={t('No repeats', 'Sin repetidos')} {...field('unique')} />
        <Toggle label={t('Only the team writes it', 'Solo lo escribe el equipo')} {...field('staffOnly')} />
      </div>
    </>
  );
}
