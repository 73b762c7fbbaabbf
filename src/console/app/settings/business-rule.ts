import { type Enum, gql, type RowOf } from '../api/graphql.js';
import { t } from '../state/language.js';

export const RULES = gql(`query BusinessRules($after: String) {
  page: businessRules(after: $after) {
    nodes {
      id name enabled events watch entity { id name source } conditions { field op value }
      actions { type field value promptTemplate tool arguments resultPath agent text buttons template }
    }
    totalCount pageInfo { hasNextPage endCursor }
  }
}`);
export type BusinessRule = RowOf<typeof RULES>;

export const UPDATE_RULE = gql(`mutation UpdateBusinessRule($id: ID!, $input: BusinessRulePatch!) {
  updateBusinessRule(rule: $id, input: $input) { id }
}`);

export function eventNames(): Record<Enum<'RecordEvent'>, string> {
  return {
    CREATE: t('It is created', 'Se crea'),
    UPDATE: t('It changes', 'Cambia'),
    MOVE: t('It is moved', 'Se cambia de hora'),
    CONFIRM: t('The customer confirms', 'El cliente confirma'),
    CANCEL: t('It is cancelled', 'Se cancela'),
  };
}

export function actionNames(): Record<Enum<'BusinessActionType'>, string> {
  return {
    SEND_MESSAGE: t('Write to the customer', 'Escribir al cliente'),
    SET_FIELD: t('Set a field', 'Poner un valor en un campo'),
    AI_CALL: t('Have a model fill a field', 'Que un modelo complete un campo'),
    TOOL: t('Call an integration', 'Llamar a una integración'),
  };
}
