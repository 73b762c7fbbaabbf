import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { formatNumber, formatTime, t } from '../state/language.js';
import { LOGIN } from '../state/login.js';
import { CountryField } from '../ui/country-field.js';
import { CloseDialog, FormDialog } from '../ui/dialog.js';
import { NumberField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Page } from '../ui/layout.js';
import { PageForm } from '../ui/page-form.js';
import { Loaded, Notice } from '../ui/states.js';

const SETTINGS = gql(`query BusinessSettings {
  tenant { name country monthlyTokenBudget contactDailyTokenBudget retentionDays tokensThisMonth }
}`);
type Settings = ResultOf<typeof SETTINGS>['tenant'];
const SAVE = gql(`mutation UpdateTenant($input: TenantPatch!) { updateTenant(input: $input) { id } }`);
const OLD_RUNS = gql(`query OldRuns($to: DateTime) { runs(to: $to, first: 1) { totalCount } }`);

function ShorterRetention({ days, onConfirm }: { days: number; onConfirm(): unknown }): ReactNode {
  const [to] = useState(() => new Date(Date.now() - days * 86_400_000).toISOString());
  const day = formatTime(to, { dateStyle: 'long' });
  return (
    <FormDialog
      title={t('Delete the older history', 'Borrar el historial antiguo')}
      verb={t('Save and delete', 'Guardar y borrar')}
      danger
      onSubmit={onConfirm}
    >
      <p>
        {t(
          `Within an hour, messages, notes and logs from before ${day} are deleted for good, and reports no longer count those conversations. Contacts, bookings and records stay.`,
          `En menos de una hora se borran para siempre los mensajes, notas e historiales anteriores al ${day}, y los informes dejan de contar esas conversaciones. Los contactos, reservas y registros se quedan.`,
        )}
      </p>
      <Loaded query={useQuery(OLD_RUNS, { to })}>
        {({ runs }) => (
          <Notice tone="warn">
            {`${t('Answered messages that go now', 'Mensajes atendidos que se borran ahora')}: ${formatNumber(runs.totalCount)}`}
          </Notice>
        )}
      </Loaded>
    </FormDialog>
  );
}

function BusinessForm({ tenant: { tokensThisMonth, ...saved } }: { tenant: Settings }): ReactNode {
  const [typed, bind] = useForm(saved);
  const [confirming, setConfirming] = useState(false);
  const values = { ...typed, name: typed.name.trim(), country: typed.country || null };
  const changed = <Key extends keyof typeof saved>(key: Key) =>
    values[key] === saved[key] ? undefined : values[key];
  const isRoot = LOGIN.get()?.role === 'root';
  const input = {
    name: changed('name'),
    country: changed('country'),
    monthlyTokenBudget: isRoot ? changed('monthlyTokenBudget') : undefined,
    contactDailyTokenBudget: changed('contactDailyTokenBudget'),
    retentionDays: changed('retentionDays'),
  };
  const save = (): Promise<unknown> => mutate(SAVE, { input });
  const days = values.retentionDays ?? 0;
  const deletes = Number.isInteger(days) && days > 0 && days < (saved.retentionDays ?? 36_501);
  const budget = saved.monthlyTokenBudget;
  const used =
    formatNumber(tokensThisMonth) + (budget === null ? '' : ` ${t('of', 'de')} ${formatNumber(budget)}`);
  const noLimit = t('Blank for no limit.', 'En blanco, sin límite.');
  return (
    <PageForm
      path="/settings/business"
      unsaved={Object.values(input).some((value) => value !== undefined)}
      onSubmit={() => (deletes ? setConfirming(true) : save())}
    >
      <Card title={t('Name and country', 'Nombre y país')}>
        <div className="options">
          <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
          <CountryField {...bind('country')} />
        </div>
      </Card>
      <Card
        title={t('Budgets', 'Presupuestos')}
        about={t(
          'Past a budget no model is asked. Rules, menus and bookings go on. Days and months go by UTC.',
          'Agotado un presupuesto, no se consulta a ningún modelo. Las reglas, los menús y las reservas siguen. Los días y los meses van en UTC.',
        )}
      >
        <Notice tone={budget !== null && tokensThisMonth >= budget ? 'warn' : 'info'}>
          {`${t('Tokens used this month', 'Tokens usados este mes')}: ${used}`}
        </Notice>
        <div className="options">
          {isRoot ? (
            <NumberField
              label={t('Tokens a month', 'Tokens al mes')}
              hint={noLimit}
              {...bind('monthlyTokenBudget')}
            />
          ) : (
            <p className="muted">
              {t(
                'The monthly budget is set by whoever runs this server.',
                'El presupuesto mensual lo fija quien administra este servidor.',
              )}
            </p>
          )}
          <NumberField
            label={t('Tokens a day for each customer', 'Tokens al día por cliente')}
            hint={noLimit}
            {...bind('contactDailyTokenBudget')}
          />
        </div>
      </Card>
      <Card title={t('History', 'Historial')}>
        <div className="options">
          <NumberField
            label={t('Days to keep messages', 'Días que se guardan los mensajes')}
            hint={t('Blank keeps them for ever.', 'En blanco, se guardan para siempre.')}
            {...bind('retentionDays')}
          />
        </div>
      </Card>
      {confirming && (
        <CloseDialog value={() => setConfirming(false)}>
          <ShorterRetention days={days} onConfirm={save} />
        </CloseDialog>
      )}
    </PageForm>
  );
}

export function BusinessPage(): ReactNode {
  return (
    <Page title={t('Your business', 'Tu negocio')}>
      <Loaded query={useQuery(SETTINGS, {})}>{({ tenant }) => <BusinessForm tenant={tenant} />}</Loaded>
    </Page>
  );
}
