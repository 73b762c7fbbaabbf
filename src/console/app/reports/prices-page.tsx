import type { ReactNode } from 'react';
import { ApiError } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { NumberField, TextField } from '../ui/fields.js';
import { bindFields, useForm } from '../ui/form.js';
import { Card, mapByIndex, Page } from '../ui/layout.js';
import { PageForm } from '../ui/page-form.js';
import { Empty, Loaded } from '../ui/states.js';
import { providerName } from './spending.js';

const PRICES = gql(`query ModelPrices { modelPrices { currency prices { provider model input output } } }`);
type Prices = ResultOf<typeof PRICES>['modelPrices'];
const SAVE = gql(`mutation SetModelPrices($currency: String!, $prices: [ModelPriceInput!]!) {
  setModelPrices(currency: $currency, prices: $prices) { currency }
}`);

function PricesForm({ saved }: { saved: Prices }): ReactNode {
  const [values, bind] = useForm({
    currency: saved.currency ?? 'USD',
    rows: saved.prices,
  });
  const { rows } = values;
  const save = (): Promise<unknown> => {
    const message = t(
      'must be a number, such as 0.15, or 0 if it is free',
      'debe ser un número, como 0,15, o 0 si es gratis',
    );
    const issues = rows.flatMap((row, index) =>
      (['input', 'output'] as const)
        .filter((side) => (row.input ?? row.output) !== null && !((row[side] ?? -1) >= 0))
        .map((side) => ({ path: `rows[${index}].${side}`, code: '', params: {}, message })),
    );
    if (issues.length > 0) throw new ApiError({ code: 'invalid_input', message, issues });
    const prices = rows.flatMap(({ input, output, ...model }) =>
      input === null || output === null ? [] : [{ ...model, input, output }],
    );
    return mutate(SAVE, { currency: values.currency, prices });
  };
  const given = (prices: Prices['prices']): string =>
    JSON.stringify(prices.filter((row) => (row.input ?? row.output) !== null));
  const unsaved =
    given(rows) !== given(saved.prices) || values.currency.trim().toUpperCase() !== (saved.currency ?? 'USD');
  return (
    <PageForm path="/reports/prices" unsaved={unsaved} onSubmit={save}>
      <div className="filters">
        <TextField
          label={t('Currency', 'Moneda')}
          required
          suggestions={['USD', 'EUR']}
          {...bind('currency')}
        />
      </div>
      <div className="cards">
        {mapByIndex(rows, (row, index) => {
          const field = bindFields({
            value: row,
            onChange: (next) => bind('rows').onChange(rows.with(index, next)),
            path: `rows[${index}]`,
          });
          return (
            <Card
              title={row.model || t('Failed calls', 'Llamadas fallidas')}
              about={providerName(row.provider)}
            >
              <div className="columns">
                <NumberField
                  label={t('A million read (input)', 'Un millón leídos (input)')}
                  {...field('input')}
                />
                <NumberField
                  label={t('A million written (output)', 'Un millón escritos (output)')}
                  {...field('output')}
                />
              </div>
            </Card>
          );
        })}
      </div>
    </PageForm>
  );
}

export function PricesPage(): ReactNode {
  return (
    <Page
      title={t('Prices', 'Precios')}
      about={t(
        "What each provider charges for tokens. Left blank, a model's cost is unknown. A change applies to earlier dates too.",
        'Lo que cobra cada proveedor por los tokens. En blanco, el costo de un modelo se desconoce. Un cambio vale también para fechas pasadas.',
      )}
    >
      <Loaded query={useQuery(PRICES, {})}>
        {({ modelPrices }) =>
          modelPrices.prices.length > 0 ? (
            <PricesForm saved={modelPrices} />
          ) : (
            <Empty icon="spark" title={t('No model is set up', 'No hay ningún modelo configurado')} />
          )
        }
      </Loaded>
    </Page>
  );
}
