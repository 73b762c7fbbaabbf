import type { ReactNode } from 'react';
import { type Enum, gql } from '../api/graphql.js';
import { mutate } from '../api/queries.js';
import { type Entity, entityTitle } from '../records/entity.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ChoicesField, RowsField } from '../ui/list-fields.js';
import { Notice } from '../ui/states.js';
import { type BusinessRule, eventNames, UPDATE_RULE } from './business-rule.js';
import {
  ActionFields,
  actionForm,
  actionInput,
  ConditionFields,
  conditionInput,
  fieldNames,
} from './rule-parts.js';

const CREATE = gql(
  `mutation CreateBusinessRule($input: BusinessRuleInput!) { createBusinessRule(input: $input) { id } }`,
);
const VIEW = gql(
  `mutation ViewOfBookings($name: String!) { defineEntity(input: { name: $name, access: CUSTOMER, source: BOOKINGS }) { id } }`,
);

const OF_RECORDS: Enum<'RecordEvent'>[] = ['CREATE', 'UPDATE'];
const OF_BOOKINGS: Enum<'RecordEvent'>[] = ['CREATE', 'MOVE', 'CONFIRM', 'CANCEL', 'UPDATE'];

/** Rules follow bookings through an entity that is a view of them. This stands for it until the first rule makes it. */
function futureView(entities: Entity[]): Entity {
  const name = entities.some(({ slug }) => slug === 'appointments') ? 'booked times' : 'appointments';
  const blank = { label: null, description: null, default: null, options: null, entity: null };
  const flags = { required: false, unique: false, staffOnly: false };
  return {
    id: 'new',
    slug: '',
    name,
    description: null,
    access: 'CUSTOMER',
    source: 'BOOKINGS',
    fields: ['resource', 'starts_at', 'ends_at', 'name', 'notes'].map((key) => ({
      key,
      type: 'TEXT',
      ...blank,
      ...flags,
    })),
  };
}

export function BusinessRuleDialog({
  entities,
  rule,
}: {
  entities: Entity[];
  rule?: BusinessRule;
}): ReactNode {
  const view = entities.find(({ source }) => source === 'BOOKINGS') ?? futureView(entities);
  const [values, bind] = useForm({
    name: rule?.name ?? '',
    entity: rule?.entity.id ?? view.id,
    events: Array.from<string>(rule?.events ?? ['CREATE']),
    watch: rule?.watch ?? [],
    conditions: rule?.conditions ?? [],
    actions: rule?.actions.map(actionForm) ?? [actionForm()],
  });
  const entity = entities.find(({ id }) => id === values.entity) ?? view;
  const ofBookings = entity.source === 'BOOKINGS';
  const offered = ofBookings ? OF_BOOKINGS : OF_RECORDS;
  const events = offered.filter((event) => values.events.includes(event));
  const watches = !ofBookings && events.includes('UPDATE');
  const input = {
    name: values.name,
    events,
    watch: watches ? values.watch : [],
    conditions: values.conditions.map(conditionInput),
    actions: values.actions.map(actionInput),
  };
  const save = async (): Promise<unknown> => {
    if (rule) return mutate(UPDATE_RULE, { id: rule.id, input });
    const id = entity.id === 'new' ? (await mutate(VIEW, { name: entity.name })).defineEntity.id : entity.id;
    return mutate(CREATE, { input: { ...input, entity: id } });
  };
  const tables = entities.filter(({ source }) => source === 'RECORDS');
  return (
    <FormDialog wide title={rule?.name ?? t('New business rule', 'Nueva regla de negocio')} onSubmit={save}>
      <div className="columns">
        <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
        {!rule && (
          <SelectField<string>
            label={t('It follows', 'Sigue a')}
            options={{
              [view.id]: t('Bookings', 'Reservas'),
              ...Object.fromEntries(tables.map((table) => [table.id, entityTitle(table)])),
            }}
            {...bind('entity')}
            value={entity.id}
          />
        )}
      </div>
      {entity.id === 'new' && (
        <Notice>
          {t(
            `Saving also adds “${entityTitle(entity)}”, a read-only view of the bookings, which rules follow them through. No agent reads it unless you allow that in its settings.`,
            `Al guardar se añade también «${entityTitle(entity)}», una vista de solo lectura de las reservas, con la que las reglas las siguen. Ningún agente la lee si no lo permites en sus ajustes.`,
          )}
        </Notice>
      )}
      <ChoicesField
        label={t('When', 'Cuando')}
        options={Object.fromEntries(offered.map((event) => [event, eventNames()[event]]))}
        {...bind('events')}
        value={events}
      />
      {watches && (
        <ChoicesField
          label={t(
            'Changes that count (with none ticked, all do)',
            'Cambios que cuentan (sin marcar ninguno, todos)',
          )}
          options={fieldNames(entity)}
          {...bind('watch')}
        />
      )}
      <RowsField
        label={t('Only if all of these hold', 'Solo si se cumple todo esto')}
        add={t('Add a condition', 'Añadir condición')}
        blank={{ field: '', op: 'EQ', value: null }}
        {...bind('conditions')}
      >
        {(row) => <ConditionFields entity={entity} bind={row} />}
      </RowsField>
      <RowsField
        label={t('Then, in this order', 'Entonces, en este orden')}
        add={t('Add an action', 'Añadir acción')}
        blank={actionForm()}
        {...bind('actions')}
      >
        {(row) => <ActionFields entity={entity} bind={row} />}
      </RowsField>
    </FormDialog>
  );
}
