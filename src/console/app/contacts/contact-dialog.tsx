import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { t } from '../state/language.js';
import { navigate } from '../state/router.js';
import { FormDialog } from '../ui/dialog.js';
import { LanguageField, TextArea, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import { type Contact, tagsIn } from './contact.js';

const CREATE = gql(`mutation CreateContact($input: ContactInput!) { createContact(input: $input) { id } }`);
const UPDATE = gql(`mutation UpdateContact($id: ID!, $input: ContactPatch!) {
  updateContact(contact: $id, input: $input) { id }
}`);

export function ContactDialog({ contact }: { contact?: Contact }): ReactNode {
  const [{ opened, ...values }, bind] = useForm({
    opened: contact,
    name: contact?.name ?? '',
    phone: contact?.phone ?? '',
    email: contact?.email ?? '',
    language: contact?.language ?? '',
    notes: contact?.notes ?? '',
    tags: contact?.tags ?? [],
  });
  // Only what was changed is sent: a colleague's edit of another field stays, and so does a name that follows a profile.
  const changed = (key: 'name' | 'phone' | 'email' | 'language' | 'notes'): string | null | undefined =>
    values[key] === (opened?.[key] ?? '') ? undefined : values[key].trim() || null;
  const tags = tagsIn(values.tags);
  const input = {
    name: changed('name'),
    phone: changed('phone'),
    email: changed('email'),
    language: changed('language'),
    notes: changed('notes'),
    tags: String(tags) === String(opened?.tags ?? []) ? undefined : tags,
  };
  const save = async (): Promise<unknown> =>
    contact
      ? mutate(UPDATE, { id: contact.id, input })
      : navigate(`/contacts/${(await mutate(CREATE, { input })).createContact.id}`);
  return (
    <FormDialog
      title={contact ? t('Edit the contact', 'Editar el contacto') : t('New contact', 'Nuevo contacto')}
      onSubmit={save}
    >
      <TextField label={t('Name', 'Nombre')} {...bind('name')} />
      <div className="columns">
        <TextField type="tel" label={t('Phone', 'Teléfono')} {...bind('phone')} />
        <TextField label={t('Email', 'Correo')} {...bind('email')} />
      </div>
      <LanguageField blank={t('As they write', 'Según escriba')} {...bind('language')} />
      <LinesField label={t('Tags', 'Etiquetas')} {...bind('tags')} />
      <TextArea label={t('Notes', 'Notas')} {...bind('notes')} />
    </FormDialog>
  );
}
