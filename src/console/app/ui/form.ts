import { useState } from 'react';
import type { Action } from '../api/queries.js';

/** The props that tie an input to a value. */
export interface Bound<Value> {
  value: Value;
  onChange(value: Value): void;
  /** Where the value is in its form, such as `hours[2].from`. The gateway's issues at that path show at the input. */
  path?: string;
}
export type Bind<Values> = <Key extends keyof Values>(key: Key) => Bound<Values[Key]>;

/** Makes `bind`, which gives the props that tie an input to one field of an object. */
export function bindFields<Values>({ value: values, onChange, path }: Bound<Values>): Bind<Values> {
  return (key) => ({
    value: values[key],
    onChange: (value) => onChange({ ...values, [key]: value }),
    path: path === '' ? String(key) : path && `${path}.${String(key)}`,
  });
}

/** A form's values, and `bind` for its inputs: `<TextField {...bind('name')} />`. */
export function useForm<Values>(initial: Values): [Values, Bind<Values>] {
  const [values, setValues] = useState(initial);
  return [values, bindFields<Values>({ value: values, onChange: setValues, path: '' })];
}

/** A form's `onSubmit`, which runs `work` as the action and keeps the browser on the page. */
export function submitWith<Data>(
  action: Action<Data>,
  work: () => Data | Promise<Data>,
): (event: { preventDefault(): void }) => void {
  return (event) => {
    event.preventDefault();
    action.mutate(work);
  };
}

/** Ties an input to a parsed value. Raw text such as "1." stays while it parses to that value. */
export function useRawInput<Value, Typed>(
  { value, onChange }: Bound<Value>,
  write: (value: Value) => Typed,
  read: (typed: Typed) => Value,
): Bound<Typed> {
  const [typed, setTyped] = useState(() => write(value));
  return {
    value: JSON.stringify(read(typed)) === JSON.stringify(value) ? typed : write(value),
    onChange(next) {
      setTyped(next);
      onChange(read(next));
    },
  };
}

export function moveItem<Item>(items: Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));
}

/** Parses text as JSON, or returns it unchanged if it is not JSON. */
export function parseJsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The inverse of `parseJsonOrText`: a string is quoted only if it would otherwise parse as JSON. */
export function toJsonOrText(value: unknown): string {
  return typeof value === 'string' && parseJsonOrText(value) === value
    ? value
    : (JSON.stringify(value) ?? '');
}
