import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import { ErrorNotice, Notice } from './states.js';

type TestResult = { ok: boolean; message: string; durationMs: number };

/** A button that tests a provider or an integration, with the result beside it. */
export function ConnectionTest({ run }: { run(): Promise<{ test: TestResult }> }): ReactNode {
  const action = useAction<{ test: TestResult }>();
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
