import { type AriaAttributes, type ReactNode, useId } from 'react';
import { readingsOf } from '../../../sdk/typed-number.js';
import { editableNumber, t } from '../state/language.js';
import { type Bound, useRawInput } from './form.js';
import { useFieldIssues } from './form-issues.js';

export interface FieldProps {
  label: string;
  hint?: string;
  required?: boolean;
  path?: string;
}
/** The props of a field whose value may be missing. */
export interface InputProps<Value> extends FieldProps {
  value: Value | null | undefined;
  onChange(value: Value): void;
}

function Field({
  label,
  hint,
  required,
  path,
  control,
}: FieldProps & {
  control(shared: AriaAttributes & { id: string; required?: boolean }): ReactNode;
}): ReactNode {
  const id = useId();
  const issues = useFieldIssues(path, label);
  const describedBy = [issues.id, hint && `${id}-hint`].filter(Boolean).join(' ') || undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, required, 'aria-invalid': Boolean(issues.id), 'aria-describedby': describedBy })}
      {issues.text}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextField({
  value,
  onChange,
  type = 'text',
  autoComplete = type === 'password' ? 'new-password' : 'off',
  suggestions,
  placeholder,
  ...field
}: InputProps<string> & {
  type?: string;
  autoComplete?: string;
  suggestions?: string[];
  placeholder?: string;
}): ReactNode {
  const list = useId();
  return (
    <Field
      {...field}
      control={(shared) => (
        <>
          <input
            {...shared}
            type={type}
            value={value ?? ''}
            placeholder={placeholder}
            list={suggestions && list}
            autoComplete={autoComplete}
            onChange={(event) => onChange(event.target.value)}
          />
          {suggestions && (
            <datalist id={list}>
              {suggestions.map((text) => (
                <option key={text} value={text} />
              ))}
            </datalist>
          )}
        </>
      )}
    />
  );
}

export function TextArea({
  value,
  onChange,
  rows = 3,
  ...field
}: InputProps<string> & { rows?: number }): ReactNode {
  return (
    <Field
      {...field}
      control={(shared) => (
        <textarea
          {...shared}
          rows={rows}
          style={{ minHeight: `calc(${rows}lh + 15px)` }}
          value={value ?? ''}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    />
  );
}

/** A mark at the end is left out, since its decimals are about to be typed. */
const readTyped = (text: string): number[] => readingsOf(text.replace(/[.,]$/, '')).filter(Number.isFinite);

function numberFault(text: string): string {
  const [one, other] = readTyped(text).map(editableNumber);
  if (other) return t(`Write ${one} or ${other}`, `Escribe ${one} o ${other}`);
  return one || !text.trim() ? '' : t('Is not a number', 'No es un número');
}

/**
 * A number with a decimal point or comma. Its value is null while it is blank or unreadable, and the latter stops its
 * form. It is a text input, since a number input in an English browser takes "12,50" for 1250.
 */
export function NumberField({
  value,
  onChange,
  signed,
  ...field
}: InputProps<number | null> & {
  /** A phone's number pad may have no minus. */ signed?: boolean;
}): ReactNode {
  const faultId = useId();
  const typed = useRawInput(
    { value: value ?? null, onChange },
    (number) => (number === null ? '' : editableNumber(number)),
    (text: string) => {
      const [number = null, other] = readTyped(text);
      return other === undefined ? number : null;
    },
  );
  const fault = numberFault(typed.value);
  return (
    <Field
      {...field}
      control={(shared) => (
        <>
          <input
            {...shared}
            {...(fault && { 'aria-invalid': true, 'aria-describedby': faultId })}
            ref={(input) => input?.setCustomValidity(fault)}
            inputMode={signed ? 'text' : 'decimal'}
            autoComplete="off"
            value={typed.value}
            onChange={(event) => typed.onChange(event.target.value)}
          />
          {fault && (
            <small id={faultId} className="issue bad">
              {fault}
            </small>
          )}
        </>
      )}
    />
  );
}

export function SelectField<Value extends string>({
  value,
  onChange,
  options,
  blank,
  ...field
}: FieldProps & {
  value: Value | null | undefined;
  onChange(value: NoInfer<Value>): void;
  options: Partial<Record<NoInfer<Value>, string>>;
  blank?: string;
}): ReactNode {
  // The cast holds because every option's value is a key of `options`.
  const pick = (picked: string): void => onChange(picked as Value);
  return (
    <Field
      {...field}
      control={(shared) => (
        <select {...shared} value={value ?? ''} onChange={(event) => pick(event.target.value)}>
          {blank !== undefined && <option value="">{blank}</option>}
          {value && !Object.hasOwn(options, value) && <option>{value}</option>}
          {Object.entries(options).map(([key, name]) => (
            <option key={key} value={key}>
              {String(name)}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function Toggle({ label, hint, path, value, onChange }: InputProps<boolean>): ReactNode {
  const issues = useFieldIssues(path, label);
  return (
    <label className="toggle">
      <input
        type="checkbox"
        checked={value ?? false}
        aria-invalid={Boolean(issues.id)}
        aria-describedby={issues.id}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {label}
        {issues.text}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function FileField({
  accept,
  onChange,
  ...field
}: FieldProps & { accept: string; onChange(file: File | undefined): void }): ReactNode {
  return (
    <Field
      {...field}
      control={(shared) => (
        <input
          {...shared}
          type="file"
          accept={accept}
          onChange={(event) => onChange(event.target.files?.[0])}
        />
      )}
    />
  );
}

export function ZoneField(bound: Bound<string>): ReactNode {
  return (
    <TextField
      label={t('Time zone', 'Zona horaria')}
      required
      suggestions={Intl.supportedValuesOf('timeZone')}
      {...bound}
    />
  );
}

export function LanguageField(field: Bound<string> & { label?: string; blank?: string }): ReactNode {
  return (
    <SelectField label={t('Language', 'Idioma')} options={{ es: 'Español', en: 'English' }} {...field} />
  );
}

export function namesById(items: { id: string; name: string }[] = []): Record<string, string> {
  return Object.fromEntries(items.map(({ id, name }) => [id, name]));
}

export function namesBySlug(items: { slug: string; name: string }[] = []): Record<string, string> {
  return Object.fromEntries(items.map(({ slug, name }) => [slug, name]));
}

/** The options of a GraphQL enum, for a flow or a REST route, which spell its values in lower case. */
export function withLowerCaseKeys(options: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(options).map(([key, name]) => [key.toLowerCase(), name]));
}

export function asOptions(values: string[]): Record<string, string> {
  return Object.fromEntries(values.map((value) => [value, value]));
}
