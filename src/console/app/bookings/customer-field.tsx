import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { TextField } from '../ui/fields.js';
import { type Bound, bindFields } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';

const SEARCH = gql(`query FindCustomer($search: String) {
  contacts(search: $search, first: 5) { nodes { id name phone email sender } pageInfo { hasNextPage } }
}`);

export interface KnownCustomer {
  id: string;
  name?: string | null;
  phone?: string | null;
  sender?: string;
}

/** A contact, with the name of someone else whom they book for, or else the name and phone of a new customer. */
export interface Customer {
  contact?: KnownCustomer;
  name: string;
  phone: string;
}

export function customerInput({ contact, name, phone }: Customer): {
  contact?: string;
  name?: string;
  phone?: string;
} {
  return {
    contact: contact?.id,
    name: name.trim() || undefined,
    phone: (!contact && phone.trim()) || undefined,
  };
}

/** The contact that was chosen. With `onChange`, a button starts the search again. */
export function ChosenCustomer({
  contact,
  onChange,
}: {
  contact: KnownCustomer;
  onChange?(customer: Customer): void;
}): ReactNode {
  return (
    <div className="item">
      <div className="grow">
        <strong>{contact.name ?? contact.sender ?? t('This customer', 'Este cliente')}</strong>
        <small>{contact.phone}</small>
      </div>
      {onChange && (
        <Button onClick={() => onChange({ name: '', phone: '' })}>{t('Someone else', 'Otro cliente')}</Button>
      )}
    </div>
  );
}

/** Finds a contact as a name or a phone is typed. If none is chosen, what was typed is a new customer. */
export function CustomerField({
  value,
  onChange,
  needsPhone,
}: Bound<Customer> & { needsPhone?: boolean }): ReactNode {
  const { contact, name, phone } = value;
  const bind = bindFields({ value, onChange, path: '' });
  const search = useDebounced((phone.trim().length > 2 ? phone : name).trim());
  const found = useQuery(SEARCH, !contact && search.length > 1 ? { search } : null, { keepPrevious: true });
  if (contact) {
    return (
      <>
        <ChosenCustomer contact={contact} onChange={onChange} />
        <TextField
          label={
            contact.name
              ? t('Name, if it is for another person', 'Nombre, si es para otra persona')
              : t('Name', 'Nombre')
          }
          {...bind('name')}
        />
      </>
    );
  }
  const matches = found.data?.contacts;
  return (
    <div className="stack tight">
      <div className="columns">
        <TextField label={t('Name', 'Nombre')} required={!phone} {...bind('name')} />
        <TextField type="tel" label={t('Phone', 'Teléfono')} required={needsPhone} {...bind('phone')} />
      </div>
      <ErrorNotice error={found.error} />
      {matches?.nodes.map((match) => (
        <button
          key={match.id}
          type="button"
          className="button match"
          onClick={() => onChange({ contact: match, name: '', phone: '' })}
        >
          <span className="clip">{match.name ?? match.sender}</span>{' '}
          <small className="clip">{match.phone ?? match.email}</small>
        </button>
      ))}
      <small role="status">
        {matches?.pageInfo.hasNextPage
          ? t(
              'There are more. Type more of the name or the phone.',
              'Hay más. Escribe más del nombre o del teléfono.',
            )
          : t(
              'Type a name or a phone to find a customer. A new one is added if you give their phone.',
              'Escribe un nombre o un teléfono para buscar al cliente. Si es nuevo, se añade al dar su teléfono.',
            )}
      </small>
    </div>
  );
}
