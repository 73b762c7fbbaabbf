import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import { ErrorNotice, Notice } from './states.js';

/** An integration's test has the same fields. */
export const TEST_RESULT = gql(`fragment TestResult on ProviderTest { ok message durationMs }`);
type Tested = { test: ResultOf<typeof TEST_RESULT> };

/** A button that tests a provider or an integration, with the result beside it. */
export function ConnectionTest({ run }: { run(): Promise<Tested> }): ReactNode {
  const action = useAction<Tested>();
  const outcome = action.data?.test;
  return (
    <div className="row">
      <Button busy={action.isPending} onClick={() => action.mutate(run)}>
        {t('Test the connection', 'Probar la conexión')}
      </Button>
      <ErrorNotice error={action.error} />
      {outcome && (
        <Notice tone={outcome.ok ? 'good' : 'bad'}>
          <strong>{outcome.ok ? t('It works.', 'Funciona.') : t('It failed.', 'Falló.')}</strong>
          {outcome.ok ? `${outcome.durationMs} ms` : outcome.message}
        </Notice>
      )}
    </div>
  );
}
