import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { ConfirmButton, DialogButton, FormDialog } from '../ui/dialog.js';
import { namesById } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ChoicesField } from '../ui/list-fields.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { daysText, hoursText } from './resource.js';
import { DaysFields, daysFrom, daysInput } from './resource-dialogs.js';
import type { Diary } from './use-diary.js';

const CLOSURES = gql(
  `query Closures { closures { id from to note wholeBusiness hours { from to } resources { name } } }`,
);
const ADD = gql(
  `mutation AddClosure($input: ClosureInput!, $keep: Boolean) { addClosure(input: $input, keepBookings: $keep) { id } }`,
);
const REMOVE = gql(`mutation RemoveClosure($id: ID!) { removeClosure(closure: $id) }`);

function ClosureDialog({ diary }: { diary: Diary }): ReactNode {
  const [values, bind] = useForm({ days: daysFrom(diary.today), resources: Array.of<string>() });
  return (
    <FormDialog
      title={t('Close some days', 'Cerrar unos días')}
      onSubmit={() =>
        mutate(ADD, {
          input: { ...daysInput(values.days), resources: values.resources },
          keep: values.days.keep,
        })
      }
    >
      <DaysFields {...bind('days')} />
      {diary.resources.length > 1 && (
        <ChoicesField
          label={t(
            'Who is off (the whole business, if none is ticked)',
            'Quién libra (todo el negocio, si no marcas ninguno)',
          )}
          options={namesById(diary.resources)}
          {...bind('resources')}
        />
      )}
    </FormDialog>
  );
}

export function ClosuresTab({ diary }: { diary: Diary }): ReactNode {
  return (
    <>
      <div>
        <DialogButton icon="plus" dialog={<ClosureDialog diary={diary} />}>
          {t('Close some days', 'Cerrar unos días')}
        </DialogButton>
      </div>
      <Loaded query={useQuery(CLOSURES, {})}>
        {({ closures }) =>
          closures.length === 0 ? (
            <Empty icon="calendar" title={t('No closures to come', 'No hay cierres por venir')}>
              {t(
                'Holidays and days off, for the whole business or for some people.',
                'Festivos y días libres, de todo el negocio o de algunas personas.',
              )}
            </Empty>
          ) : (
            <Table
              rows={closures}
              columns={[
                [t('Days', 'Días'), (closure) => withNote(daysText(closure), closure.note)],
                [
                  t('Who', 'Quién'),
                  ({ wholeBusiness, resources }) =>
                    wholeBusiness
                      ? t('The whole business', 'Todo el negocio')
                      : resources.map(({ name }) => name).join(', '),
                ],
                [t('Hours', 'Horario'), ({ hours }) => hoursText(hours)],
                [
                  '',
                  (closure) => (
                    <ConfirmButton
                      icon="trash"
                      verb={t('Open again', 'Volver a abrir')}
                      question={t(
                        `Open ${daysText(closure)} again? Its times are offered to those on the waiting list.`,
                        `¿Volver a abrir ${daysText(closure)}? Sus horas se ofrecerán a la lista de espera.`,
                      )}
                      onConfirm={() => mutate(REMOVE, { id: closure.id })}
                    />
                  ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </>
  );
}
