import type { Language } from '../../../presets/shape.js';

/** Turns a template's data into plain API input, by taking one side of every `{ es, en }`. */
export function inLanguage(data: unknown, language: Language): unknown {
  if (Array.isArray(data)) return data.map((item) => inLanguage(item, language));
  if (typeof data !== 'object' || data === null) return data;
  if ('es' in data && 'en' in data) return data[language];
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, inLanguage(value, language)]));
}
