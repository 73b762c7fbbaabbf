import type { Both, Language } from '../../../presets/shape.js';

type InLanguage<Data> =
  Data extends Both<infer Value>
    ? Value
    : Data extends object
      ? { [Key in keyof Data]: InLanguage<Data[Key]> }
      : Data;

/** Turns a template's data into plain API input, by taking one side of every `{ es, en }`. */
export function inLanguage<Data>(data: Data, language: Language): InLanguage<Data>;
export function inLanguage(data: unknown, language: Language): unknown {
  if (Array.isArray(data)) return data.map((item) => inLanguage(item, language));
  if (typeof data !== 'object' || data === null) return data;
  if ('es' in data && 'en' in data) return data[language];
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, inLanguage(value, language)]));
}
