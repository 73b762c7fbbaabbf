import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { formatNumber, t } from '../state/language.js';
import { Table, withNote } from '../ui/table.js';
import { money } from './figures.js';

export const SPENDING = gql(`fragment Spent on Spending {
  purpose provider model tokens { input output } uncounted cost currency
}`);
type Spending = ResultOf<typeof SPENDING>;

export function providerName(slug: string): string {
  if (slug === 'server') return t("The server's provider", 'Proveedor del servidor');
  return slug || t('Provider not recorded', 'Proveedor no registrado');
}

function purposeNames(): Record<Spending['purpose'], string> {
  return {
    CHAT: t('Customers', 'Clientes'),
    BACKGROUND: t('Memory, business rules, search and voice', 'Memoria, reglas de negocio, búsqueda y voz'),
    TEST: t('Test chats', 'Chats de prueba'),
    CHECK: t('Checks and connection tests', 'Comprobaciones y pruebas de conexión'),
  };
}

/** Every token of a period, by what it was for. */
export function SpendingTable({ rows }: { rows: Spending[] }): ReactNode {
  const uncounted = t('Calls with no count', 'Llamadas sin recuento');
  return (
    rows.length > 0 && (
      <Table
        rows={rows}
        columns={[
          [t('Tokens for', 'Tokens para'), ({ purpose }) => purposeNames()[purpose]],
          [t('Model', 'Modelo'), ({ model, provider }) => withNote(model, providerName(provider))],
          [t('Read', 'Leídos'), ({ tokens }) => formatNumber(tokens.input)],
          [t('Written', 'Escritos'), ({ tokens }) => formatNumber(tokens.output)],
          [
            t('Cost', 'Costo'),
            (row) =>
              withNote(money(row.cost, row.currency), row.uncounted > 0 && `${uncounted}: ${row.uncounted}`),
          ],
        ]}
      />
    )
  );
}
