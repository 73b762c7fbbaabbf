import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { formatNumber, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { NumberField, namesById, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ChoicesField } from '../ui/list-fields.js';
import { Empty } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { AliasesField } from './resource-dialogs.js';
import type { Diary, Service } from './use-diary.js';

const CREATE = gql(`mutation CreateService($input: ServiceInput!) { createService(input: $input) { id } }`);
const UPDATE = gql(
  `mutation UpdateService($id: ID!, $input: ServicePatch!) { updateService(service: $id, input: $input) { id } }`,
);
const SET_CURRENCY = gql(
  `mutation SetCurrency($currency: String) { updateDiarySettings(input: { currency: $currency }) { currency } }`,
);
const DELETE = gql(`mutation DeleteService($id: ID!) { deleteService(service: $id) }`);

const BLANK: Service = {
  id: '',
  name: '',
  minutes: 30,
  bufferMinutes: 0,
  price: null,
  aliases: [],
  everyResource: true,
  resources: [],
};

export function ServiceDialog({ diary, service = BLANK }: { diary: Diary; service?: Service }): ReactNode {
  const [{ id, currency, everyResource, ...input }, bind] = useForm({
    ...service,
    resources: service.resources.map(({ id }) => id),
    currency: '',
  });
  // Those who gave it were all deleted. An empty list would give it to all the others.
  const hasNobody = !everyResource && service.resources.length === 0;
  const submit = async (): Promise<void> => {
    if (currency) await mutate(SET_CURRENCY, { currency: currency.toUpperCase() });
    const resources = hasNobody && input.resources.length === 0 ? undefined : input.resources;
    await (id ? mutate(UPDATE, { id, input: { ...input, resources } }) : mutate(CREATE, { input }));
  };
  return (
    <FormDialog title={service.name || t('New service', 'Nuevo servicio')} onSubmit={submit}>
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <div className="columns">
        <NumberField label={t('Minutes', 'Minutos')} required {...bind('minutes')} />
        <NumberField label={t('Price', 'Precio')} hint={diary.currency ?? undefined} {...bind('price')} />
        <NumberField
          label={t('Free minutes after it', 'Minutos libres después')}
          required
          {...bind('bufferMinutes')}
        />
      </div>
      {!diary.currency && input.price !== null && (
        <TextField
          label={t('Currency', 'Moneda')}
          hint={t(
            'Of all your prices. Without it, customers read a bare number.',
            'De todos tus precios. Sin ella, los clientes leen solo el número.',
          )}
          placeholder="MXN"
          suggestions={Intl.supportedValuesOf('currency')}
          {...bind('currency')}
        />
      )}
      {(diary.resources.length > 1 || hasNobody) && (
        <ChoicesField
          label={
            hasNobody
              ? t(
                  'Who gives it (nobody, until you tick one)',
                  'Quién lo da (nadie, hasta que marques a alguien)',
                )
              : t('Who gives it (everyone, if none is ticked)', 'Quién lo da (todos, si no marcas ninguno)')
          }
          options={namesById(diary.resources)}
          {...bind('resources')}
        />
      )}
      <AliasesField {...bind('aliases')} />
    </FormDialog>
  );
}

export function ServicesTab({ diary }: { diary: Diary }): ReactNode {
  const { services, currency } = diary;
  const actions = (service: Service): ReactNode => (
    <>
      <EditButton dialog={<ServiceDialog diary={diary} service={service} />} />
      <DeleteButton
        question={t(
          `Delete “${service.name}”? Its bookings stay. Whoever waits for it leaves the waiting list.`,
          `¿Eliminar «${service.name}»? Sus reservas se mantienen. Quien lo espere sale de la lista de espera.`,
        )}
        onConfirm={() => mutate(DELETE, { id: service.id })}
      />
    </>
  );
  return (
    <>
      {isAdmin() && (
        <div>
          <DialogButton icon="plus" dialog={<ServiceDialog diary={diary} />}>
            {t('New service', 'Nuevo servicio')}
          </DialogButton>
        </div>
      )}
      {services.length === 0 ? (
        <Empty icon="bookmark" title={t('No services yet', 'Aún no hay servicios')}>
          {t(
            'A service is what a customer comes for, and sets the length of their booking.',
            'Un servicio es a lo que viene el cliente, y fija cuánto dura su reserva.',
          )}
        </Empty>
      ) : (
        <Table
          rows={services}
          columns={[
            [t('Service', 'Servicio'), ({ name, aliases }) => withNote(name, aliases.join(', '))],
            [
              t('Length', 'Duración'),
              ({ minutes, bufferMinutes }) => `${minutes}${bufferMinutes ? ` + ${bufferMinutes}` : ''} min`,
            ],
            [
              t('Price', 'Precio'),
              ({ price }) =>
                price !== null && formatNumber(price, currency ? { style: 'currency', currency } : {}),
            ],
            [
              t('With', 'Con'),
              ({ everyResource, resources }) =>
                everyResource
                  ? t('Everyone', 'Todos')
                  : resources.map(({ name }) => name).join(', ') || t('Nobody', 'Nadie'),
            ],
            ['', (service) => isAdmin() && actions(service)],
          ]}
        />
      )}
    </>
  );
}
