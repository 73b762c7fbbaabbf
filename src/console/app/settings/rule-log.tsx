import type { ReactNode } from 'react';
import { type Enum, gql, jsonObject } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery } from '../api/queries.js';
import { formatRecent, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { namesById, SelectField } from '../ui/fields.js';
import { toJsonOrText, useForm } from '../ui/form.js';
import { Card, mapByIndex } from '../ui/layout.js';
import { Badge, ErrorNotice } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { problemText, type ReportedProblem } from '../words/index.js';
import { placeName } from '../words/places.js';
import { actionNames, type BusinessRule, eventNames } from './business-rule.js';

const LOG = gql(`query RuleLog($rule: ID, $status: RuleExecutionStatus, $after: String) {
  page: ruleExecutions(rule: $rule, status: $status, after: $after) {
    nodes {
      id createdAt event status rule { name } problem { code params message }
      results { type field value problem { code params message } }
    }
    pageInfo { hasNextPage endCursor }
  }
}`);
const RETRY = gql(`mutation RetryRule($id: ID!) { retryRuleExecution(execution: $id) { id } }`);
const TONES = { PENDING: 'info', SUCCEEDED: 'good', FAILED: 'bad', CANCELLED: 'plain' } as const;

/** A value that a field refused is said with that field's name. */
function causeText(problem: ReportedProblem): string {
  const { path } = jsonObject(problem.params);
  const text = problemText(problem);
  return path && text !== problem.message ? `${placeName(String(path))}: ${text}` : text;
}

export function RuleLog({ rules }: { rules: BusinessRule[] }): ReactNode {
  const [{ rule, status }, bind] = useForm<{ rule: string; status: Enum<'RuleExecutionStatus'> | '' }>({
    rule: '',
    status: '',
  });
  const pages = usePagedQuery(
    LOG,
    { rule: rule || undefined, status: status || undefined },
    { pollMs: 5000 },
  );
  const action = useAction();
  const statuses = {
    PENDING: t('Under way', 'En curso'),
    SUCCEEDED: t('Done', 'Hecha'),
    FAILED: t('Failed', 'Falló'),
    CANCELLED: t('Cancelled', 'Cancelada'),
  };
  return (
    <Card title={t('Log', 'Historial')}>
      <div className="filters">
        <SelectField
          label={t('Rule', 'Regla')}
          blank={t('All', 'Todas')}
          options={namesById(rules)}
          {...bind('rule')}
        />
        <SelectField
          label={t('Outcome', 'Resultado')}
          blank={t('All', 'Todos')}
          options={statuses}
          {...bind('status')}
        />
      </div>
      <ErrorNotice error={action.error} />
      <PagedTable
        pages={pages}
        empty={<p className="muted">{t('Nothing yet.', 'Nada todavía.')}</p>}
        columns={[
          [t('When', 'Cuándo'), ({ createdAt }) => formatRecent(createdAt)],
          [t('Rule', 'Regla'), (row) => withNote(row.rule.name, eventNames()[row.event])],
          [
            t('Outcome', 'Resultado'),
            (row) =>
              withNote(
                <Badge tone={TONES[row.status]}>{statuses[row.status]}</Badge>,
                row.problem && causeText(row.problem),
              ),
          ],
          [
            t('What it did', 'Qué hizo'),
            ({ results }) =>
              mapByIndex(results, ({ type, field, value, problem }) =>
                withNote(
                  <p className="brief">
                    {field ? `${field}: ${toJsonOrText(value ?? '—')}` : actionNames()[type]}
                  </p>,
                  problem && problemText(problem),
                ),
              ),
          ],
          [
            '',
            ({ id, status: ended }) =>
              (ended === 'FAILED' || ended === 'CANCELLED') && (
                <Button
                  disabled={action.isPending}
                  onClick={() => action.mutate(() => mutate(RETRY, { id }))}
                >
                  {t('Try again', 'Reintentar')}
                </Button>
              ),
          ],
        ]}
      />
    </Card>
  );
}
