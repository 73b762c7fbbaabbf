import { type ReactNode, useEffect, useRef } from 'react';
import { requestFile } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { refetchAll, useAction, useAllPages, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import {
  FileField,
  type InputProps,
  NumberField,
  namesById,
  SelectField,
  TextField,
  Toggle,
} from '../ui/fields.js';
import { type Bound, bindFields } from '../ui/form.js';
import { FieldGroup } from '../ui/form-issues.js';
import { ErrorNotice } from '../ui/states.js';
import type { Rule } from './config.js';

type Place = NonNullable<Rule['location']>;
type Optional<Value> = Omit<InputProps<Value>, 'label'>;

const FILES = gql(`query OwnFiles($after: String) {
  page: files(first: 100, after: $after) { nodes { id name } pageInfo { hasNextPage endCursor } }
}`);
const FILE = gql(`query FileName($id: ID!) { file(file: $id) { name } }`);
const BLANK_PLACE: Place = { latitude: Number.NaN, longitude: Number.NaN, name: null, address: null };

/** Whether a file is named by a variable, such as `{{choice.photo}}`. */
export const isVariableFile = (name: string): boolean => name.includes('{{');

function ChosenFile({ id, onRemove }: { id: string; onRemove(): void }): ReactNode {
  const { data, error } = useQuery(FILE, isVariableFile(id) ? null : { id });
  const missing = data || error ? t('A deleted file', 'Un archivo eliminado') : '…';
  const name = isVariableFile(id) ? id : (data?.file?.name ?? missing);
  return (
    <div className="row">
      <span className="grow clip">{name}</span>
      <Button icon="trash" label={`${t('Remove', 'Quitar')}: ${name}`} onClick={onRemove} />
    </div>
  );
}

/** Picks among the business's files, or uploads a new one. */
export function FilesField({ label, path, value, onChange }: InputProps<string[]>): ReactNode {
  const chosen = value ?? [];
  const others = useAllPages(FILES).data?.filter(({ id }) => !chosen.includes(id)) ?? [];
  const action = useAction();
  const add = (id: string): void => onChange([...chosen, id]);
  // An upload ends later, and must add to the form as it is by then.
  const addLater = useRef<typeof add>(undefined);
  useEffect(() => {
    addLater.current = add;
    return () => {
      addLater.current = undefined;
    };
  });
  const upload = async (file: File): Promise<void> => {
    const response = await requestFile(`/files?${new URLSearchParams({ name: file.name })}`, file);
    const { id } = await response.json();
    addLater.current?.(id);
    refetchAll();
  };
  return (
    <fieldset className="stack tight">
      <legend>{label}</legend>
      <FieldGroup path={path} label={label}>
        {chosen.map((id) => (
          <ChosenFile key={id} id={id} onRemove={() => onChange(chosen.filter((other) => other !== id))} />
        ))}
        {others.length > 0 && (
          <SelectField<string>
            label={t('Add one that is uploaded', 'Añadir uno ya subido')}
            blank="…"
            options={namesById(others)}
            value=""
            onChange={add}
          />
        )}
        {/* It is emptied for each upload, and required meanwhile, so that its form waits for the file. */}
        <FileField
          key={action.submittedAt}
          label={t('Upload a file', 'Subir un archivo')}
          accept=""
          required={action.isPending}
          hint={action.isPending ? t('Uploading…', 'Subiendo…') : undefined}
          onChange={(file) => file && action.mutate(() => upload(file))}
        />
      </FieldGroup>
      <ErrorNotice error={action.error} />
    </fieldset>
  );
}

function PlaceFields(place: Bound<Place>): ReactNode {
  const bind = bindFields(place);
  const degrees = (key: 'latitude' | 'longitude'): Bound<number | null> => ({
    path: bind(key).path,
    value: Number.isNaN(place.value[key]) ? null : place.value[key],
    onChange: (value) => bind(key).onChange(value ?? Number.NaN),
  });
  return (
    <div className="columns pairs">
      <NumberField signed required label={t('Latitude', 'Latitud')} {...degrees('latitude')} />
      <NumberField signed required label={t('Longitude', 'Longitud')} {...degrees('longitude')} />
      <TextField label={t("The place's name", 'Nombre del lugar')} {...bind('name')} />
      <TextField label={t('Address', 'Dirección')} {...bind('address')} />
    </div>
  );
}

/** The files and the place that go with a rule's or a node's text. */
export function AttachedFields({
  files,
  location,
  children,
}: {
  files: Optional<string[]>;
  location: Optional<Place | null>;
  children?: ReactNode;
}): ReactNode {
  const startsOpen = useRef(Boolean(files.value?.length || location.value)).current;
  return (
    <details open={startsOpen}>
      <summary>{t('Files and location', 'Archivos y ubicación')}</summary>
      <div className="stack">
        <FilesField label={t('Files', 'Archivos')} {...files} />
        {children}
        <Toggle
          label={t('Send a place on the map', 'Enviar un lugar en el mapa')}
          value={Boolean(location.value)}
          onChange={(on) => location.onChange(on ? BLANK_PLACE : null)}
        />
        {location.value && <PlaceFields {...location} value={location.value} />}
      </div>
    </details>
  );
}
