import { useState } from 'react';

export interface Bound<Value> {
  value: Value;
  onChange(value: Value): void;
}
export type Bind<Values> = <Key extends keyof Values>(key: Key) => Bound<Values[Key]>;

export function binder<Values>(values: Values, onChange: (values: Values) => void): Bind<Values> {
  return (key) => ({ value: values[key], onChange: (value) => onChange({ ...values, [key]: value }) });
}

export function useForm<Values>(initial: Values): [Values, Bind<Values>] {
  const [values, setValues] = useState(initial);
  return [values, binder(values, setValues)];
}

/** Keeps what was typed, such as a blank line or "1.", for as long as it still means the value. */
export function useTyped<Value, Typed>(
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

export function moved<Item>(items: Item[], from: number, to: number): Item[] {
  return items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));
}

/** Text as the number, boolean, null, list or object that it spells, and otherwise as itself. */
export function readLoose(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function writeLoose(value: unknown): string {
  return typeof value === 'string' && readLoose(value) === value ? value : (JSON.stringify(value) ?? '');
}
