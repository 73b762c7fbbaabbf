import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useAllPages, usePagedQuery } from '../api/queries.js';
import { ENTITIES, entityTitle } from '../records/entity.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { ConfirmButton, DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { Page } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { actionNames, type BusinessRule, eventNames, RULES, UPDATE_RULE } from './business-rule.js';
import { BusinessRuleDialog } from './business-rule-dialog.js';
import { RuleLog } from './rule-log.js';

const DELETE = gql(`mutation DeleteBusinessRule($id: ID!) { deleteBusinessRule(rule: $id) }`);

export function BusinessRulesPage(): ReactNode {
  const pages = usePagedQuery(RULES, {});
  const query = useAllPages(ENTITIES);
  const entities = query.data;
  const rules = pages.data?.page.nodes ?? [];
  const action = useAction();
  const buttons = (rule: BusinessRule): ReactNode => {
    const { id, name, enabled } = rule;
    const toggle = (): Promise<unknown> => mutate(UPDATE_RULE, { id, input: { enabled: !enabled } });
    return (
      <>
        {enabled ? (
          <ConfirmButton
            verb={t('Switch off', 'Desactivar')}
            question={t(
              `“${name}” stops, and what it has still to do is cancelled.`,
              `«${name}» se detiene, y se cancela lo que le falte por hacer.`,
            )}
            onConfirm={toggle}
          />
        ) : (
          <Button disabled={action.isPending} onClick={() => action.mutate(toggle)}>
            {t('Switch on', 'Activar')}
          </Button>
        )}
        {entities && <EditButton dialog={<BusinessRuleDialog entities={entities} rule={rule} />} />}
        <DeleteButton
          question={t(`Delete “${name}”, with its log?`, `¿Eliminar «${name}», con su historial?`)}
          onConfirm={() => mutate(DELETE, { id })}
        />
      </>
    );
  };
  return (
    <Page
      title={t('Business rules', 'Reglas de negocio')}
      about={t(
        'What happens by itself when a booking or a record is made or changes.',
        'Lo que ocurre solo cuando se crea o cambia una reserva o un registro.',
      )}
      actions={
        entities && (
          <DialogButton look="primary" icon="plus" dialog={<BusinessRuleDialog entities={entities} />}>
            {t('New rule', 'Nueva regla')}
          </DialogButton>
        )
      }
    >
      <ErrorNotice error={action.error ?? query.error} />
      <PagedTable
        pages={pages}
        empty={
          <Empty icon="fork" title={t('No business rules', 'No hay reglas de negocio')}>
            {t(
              'For example: when a booking is made, send the way to get there.',
              'Por ejemplo: al hacerse una reserva, enviar cómo llegar.',
            )}
          </Empty>
        }
        columns={[
          [
            t('Name', 'Nombre'),
            ({ name, enabled }) => (
              <>
                <b>{name}</b> {!enabled && <Badge>{t('Off', 'Desactivada')}</Badge>}
              </>
            ),
          ],
          [
            t('When', 'Cuando'),
            ({ entity, events }) =>
              withNote(
                entity.source === 'BOOKINGS' ? t('Bookings', 'Reservas') : entityTitle(entity),
                events.map((event) => eventNames()[event]).join(' · '),
              ),
          ],
          [
            t('Then', 'Entonces'),
            ({ actions }) => actions.map(({ type }) => actionNames()[type]).join(' · '),
          ],
          ['', buttons],
        ]}
      />
      {rules.length > 0 && <RuleLog rules={rules} />}
    </Page>
  );
}
