import { type ReactNode, use } from 'react';
import { jsonObject } from '../api/graphql.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import { asOptions, type InputProps, TextArea, TextField, Toggle } from './fields.js';
import { type Bind, type Bound, bindFields, parseJsonOrText, toJsonOrText, useRawInput } from './form.js';
import { FieldGroup, FormIssuesContext } from './form-issues.js';
import { mapByIndex } from './layout.js';

/** Edits a list of strings, one on each line. */
export function LinesField({
  value,
  onChange,
  hint = t('One on each line.', 'Uno en cada línea.'),
  ...field
}: InputProps<string[]>): ReactNode {
  const typed = useRawInput(
    { value: value ?? [], onChange },
    (lines) => lines.join('\n'),
    (text) => text.split('\n').filter((line) => line.trim()),
  );
  return <TextArea {...field} hint={hint} {...typed} />;
}

export function ChoicesField({
  label,
  path,
  value,
  onChange,
  options,
}: InputProps<string[]> & { options: Record<string, string> }): ReactNode {
  const chosen = value ?? [];
  return (
    <fieldset>
      <legend>{label}</legend>
      <FieldGroup path={path} label={label}>
        <div className="choices">
          {Object.entries({
            ...options,
            ...asOptions(chosen.filter((key) => !Object.hasOwn(options, key))),
          }).map(([key, name]) => (
            <Toggle
              key={key}
              label={name}
              value={chosen.includes(key)}
              onChange={(on) => onChange(on ? [...chosen, key] : chosen.filter((other) => other !== key))}
            />
          ))}
        </div>
      </FieldGroup>
    </fieldset>
  );
}

interface RowsProps<Item> {
  label: string;
  path?: string;
  /** A row's path, where not every row is saved. */
  pathOf?(item: Item): string | undefined;
  add: string;
  blank: NoInfer<Item>;
  value: Item[] | undefined;
  onChange(value: NoInfer<Item>[]): void;
  children(bind: Bind<Item>, item: Item): ReactNode;
}

/** Edits a list of objects, each as a row of inputs that can be removed. */
export function RowsField<Item>({
  label,
  path,
  pathOf,
  add,
  blank,
  value = [],
  onChange,
  children,
}: RowsProps<Item>): ReactNode {
  const form = use(FormIssuesContext);
  return (
    <fieldset className="stack tight">
      <legend>{label}</legend>
      <FieldGroup path={path} label={label}>
        {mapByIndex(value, (item, index) => {
          const row = {
            value: item,
            onChange: (next: Item) => onChange(value.with(index, next)),
            path: pathOf ? pathOf(item) : path && `${path}[${index}]`,
          };
          return (
            <div className="item">
              <div className="stack tight grow">
                <FieldGroup path={row.path} label={label}>
                  <div className="columns">{children(bindFields(row), item)}</div>
                </FieldGroup>
              </div>
              <Button
                icon="trash"
                label={t('Remove', 'Quitar')}
                onClick={() => {
                  form?.clear?.();
                  onChange(value.toSpliced(index, 1));
                }}
              />
            </div>
          );
        })}
      </FieldGroup>
      <div>
        <Button icon="plus" onClick={() => onChange([...value, blank])}>
          {add}
        </Button>
      </div>
    </fieldset>
  );
}

/** Edits an object as rows of name and value. Values are parsed as JSON. */
export function PairsField({ label, path, value, onChange }: Bound<unknown> & { label: string }): ReactNode {
  const rows = useRawInput(
    { value: value ?? {}, onChange },
    (pairs) =>
      Object.entries(jsonObject(pairs)).map(([name, item]) => ({
        name,
        text: toJsonOrText(item),
      })),
    (typed) =>
      Object.fromEntries(
        typed.filter(({ name, text }) => name || text).map(({ name, text }) => [name, parseJsonOrText(text)]),
      ),
  );
  return (
    <RowsField label={label} path={path} add={t('Add', 'Añadir')} blank={{ name: '', text: '' }} {...rows}>
      {(bind, row) => (
        <>
          <TextField
            label={t('Name', 'Nombre')}
            required={row.text !== ''}
            hint={
              rows.value.findLast(({ name }) => name === row.name) === row
                ? undefined
                : t('Repeated: only the last is saved.', 'Repetido: solo se guarda el último.')
            }
            {...bind('name')}
          />
          <TextArea rows={1} label={t('Value', 'Valor')} {...bind('text')} />
        </>
      )}
    </RowsField>
  );
}
