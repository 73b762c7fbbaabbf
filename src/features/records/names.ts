import type { Entity } from './entities.js';
import type { Field, RecordData, Value } from './entity-input.js';
import { isFolded } from './values.js';

const NAME_KEYS = ['name', 'nombre', 'title', 'titulo'];
const MOST_TRIED = 3;

export const isNameField = ({ key }: Field): boolean => NAME_KEYS.includes(key.toLowerCase());

/** The fields that name a record, of which the first with a value counts: its name, other texts, or else a number or a date. */
export function nameFields({ fields }: Pick<Entity, 'fields'>): Field[] {
  const place = (field: Field): number => (isNameField(field) ? 0 : field.type === 'text' ? 1 : 2);
  const texts = fields.filter(isFolded).sort((a, b) => place(a) - place(b));
  const others = fields.filter(({ type }) => type === 'number' || type === 'date');
  return (texts.length > 0 ? texts : others).slice(0, MOST_TRIED);
}

/** What a record is called where another points to it. */
export function recordName(entity: Pick<Entity, 'fields'>, data: RecordData): string | null {
  const values: (Value | undefined)[] = nameFields(entity).map(({ key }) => data[key]);
  return values.find((value) => value !== undefined)?.toString() ?? null;
}
