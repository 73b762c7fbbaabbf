import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import { type Country, phoneKey } from '../../engine/phone.js';
import { textKey } from '../../engine/text.js';
import { aboutValue } from '../../platform/about-value.js';
import { checkInput } from '../../platform/input.js';
import { type Problem, problem } from '../../sdk/problem.js';
import { type Fields, headerKey } from '../imports/columns.js';
import type { ImportFile } from '../imports/import-file.js';
import { splitZone } from '../imports/local-times.js';
import { FILE_OPTIONS } from '../imports/options.js';
import { phoneOf, textOf } from '../imports/table.js';
import { type ContactFields, contactInputIn, distinctTags, TAG_SEPARATOR, tag } from './contact-input.js';

export const contactImportOptions = z
  .strictObject({ ...FILE_OPTIONS, tag: tag.describe('A tag for everyone in the file.') })
  .partial();

/** Each column, with the other headers that it goes by. The last three are an export's, and are not read. */
const HEADERS = {
  name: 'nombre, nombres, full name, first name, given name, nombre completo, nombre y apellido, cliente, paciente',
  last_name: 'surname, family name, apellido, apellidos',
  phone: 'phone number, telephone, mobile, mobile phone, cell, tel, telefono, celular, movil, whatsapp',
  email: 'email address, mail, correo, correo electronico',
  language: 'idioma',
  tags: 'tag, labels, etiqueta, etiquetas',
  notes: 'note, comments, nota, notas, observaciones, comentarios',
  consent:
    'opt in, optin, marketing consent, consentimiento, acepta ofertas, acepta promociones, acepta publicidad',
  consent_source: 'origen del consentimiento',
  id: '',
  other_phones: '',
  identities: '',
  created_at: '',
};
const FIELDS = new Map(
  Object.entries(HEADERS).flatMap(([key, others]) => {
    const field = { key };
    return [key, ...others.split(', ')].filter(Boolean).map((title) => [headerKey(title), field] as const);
  }),
);

/** An X is not among them, since people mark with it both those who agreed and those who did not. */
const CHOICES = new Map([
  ...'yes y si s true verdadero 1 ✓ ✔ acepta acepto alta'.split(' ').map((word) => [word, true] as const),
  ...'no n false falso 0 baja'.split(' ').map((word) => [word, false] as const),
]);

/** What the columns of a file of contacts can be. */
export const CONTACT_FIELDS: Fields<{ key: string }> = {
  keys: Object.keys(HEADERS).slice(0, -4),
  fieldFor: (title) => (title.length > 300 ? undefined : FIELDS.get(headerKey(splitZone(title).title))),
};

/** One person of a file. */
export interface PersonRow {
  number: number;
  /** Set in a row that comes from an export, where a blank cell means that there is no such thing. */
  id?: string;
  fields: ContactFields;
  /** To broadcasts. A blank cell says nothing. */
  consent?: { granted: boolean; source: string };
}

/** The people in a file of contacts. */
export class People {
  readonly rows: PersonRow[] = [];
  private readonly byKey = new Map<string, PersonRow>();

  constructor(private readonly file: ImportFile<{ key: string }>) {}

  read(country: Country | null): Promise<void> {
    const schema = contactInputIn(country);
    return this.file.eachRow((row) => {
      const cells = this.file.columns.map((column) => {
        const { key } = column.field;
        return [key, key === 'phone' ? phoneOf(row, column) : textOf(row, column)];
      });
      this.add(row.number, Object.fromEntries(cells), schema);
    });
  }

  fault(number: number, key: string, value: unknown, found: Problem): void {
    this.file.fault(number, key, aboutValue(value ?? '', found));
  }

  repeated({ number, id, fields }: PersonRow, other_row: number): void {
    const text = 'is of the same contact as row {other_row}; keep one of the two, or clear this cell';
    const key = id ? 'id' : fields.phone ? 'phone' : 'email';
    this.fault(
      number,
      key,
      id ?? fields.phone ?? fields.email,
      problem('repeated_contact', text, { other_row }),
    );
  }

  private add(
    number: number,
    cells: Record<string, string | undefined>,
    schema: z.ZodType<ContactFields>,
  ): void {
    const id = cells.id?.toLowerCase() || undefined;
    if (id && !isUuid(id)) {
      const text = 'is not an id that Turno gave out; rename the column to a field, or pass ignore={key}';
      this.fault(number, 'id', cells.id, problem('foreign_id', text, { key: 'id' }));
      return;
    }
    // An export may hold a number that a service vouched for, and that no table of numbers knows.
    const exported = id && /^\+\d{5,20}$/.test(cells.phone ?? '') ? cells.phone : undefined;
    const given = (text: string | undefined): string | undefined => (id ? text : text || undefined);
    const { data, issues } = checkInput(schema, {
      name: given(cells.last_name ? `${cells.name ?? ''} ${cells.last_name}` : cells.name),
      phone: exported ? undefined : given(cells.phone),
      email: given(cells.email),
      language: given(cells.language),
      tags: given(cells.tags)
        ?.split(TAG_SEPARATOR)
        .filter((text) => text.trim()),
      notes: given(cells.notes)?.replace(/\r\n?/g, '\n'),
    });
    for (const { path, ...found } of issues) {
      const key = path.replace(/\[.*/, '');
      this.fault(number, key, cells[key], found);
    }
    const consent = this.consentIn(number, cells);
    if (!data) return;
    const fields = { ...data, phone: exported ?? data.phone };
    if (id || fields.name || fields.phone || fields.email) this.addOnce({ number, id, fields, consent });
    else
      this.fault(number, 'name', '', problem('empty_contact', 'a contact needs a name, a phone or an email'));
  }

  private consentIn(number: number, cells: Record<string, string | undefined>): PersonRow['consent'] {
    const { consent: cell, consent_source: source } = cells;
    if (!cell) return undefined;
    const granted = CHOICES.get(textKey(cell));
    if (granted === undefined) {
      this.fault(number, 'consent', cell, problem('bad_consent', 'must be yes or no, or else blank'));
      return undefined;
    }
    const title = this.file.columns.find(({ field }) => field.key === 'consent')?.title;
    return { granted, source: source || `${title}: ${cell}` };
  }

  /** A person who is listed twice is one. Two names with one phone are for staff to settle. */
  private addOnce(person: PersonRow): void {
    const { name, phone, email, tags } = person.fields;
    const key =
      person.id ?? (phone ? phoneKey(phone) : email && `${email.toLowerCase()} ${textKey(name ?? '')}`);
    const earlier = key ? this.byKey.get(key) : undefined;
    if (!earlier) {
      if (key) this.byKey.set(key, person);
      this.rows.push(person);
    } else if (person.id || !sameName(name, earlier.fields.name)) this.repeated(person, earlier.number);
    else {
      const { fields } = earlier;
      // A no in either row stands.
      if (earlier.consent?.granted !== false) earlier.consent = person.consent ?? earlier.consent;
      fields.name ??= name;
      fields.email ??= email;
      fields.language ??= person.fields.language;
      fields.tags = distinctTags([...(fields.tags ?? []), ...(tags ?? [])]);
      fields.notes =
        [...new Set([fields.notes, person.fields.notes])].filter(Boolean).join('\n\n') || undefined;
    }
  }
}

/** Whether two names can be one person's: they are the same, or one is missing. */
export function sameName(one: string | null | undefined, other: string | null | undefined): boolean {
  return !one || !other || textKey(one) === textKey(other);
}
