import { type ReactNode, useState } from 'react';
import { mutate, type Operation } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { t } from '../state/language.js';
import { Button } from './button.js';
import { Failure, Notice } from './states.js';

export interface TestOutcome {
  ok: boolean;
  message: string;
  durationMs: number;
}

export function ConnectionTest({
  operation,
  id,
}: {
  operation: Operation<{ test: TestOutcome }>;
  id: string;
}): ReactNode {
  const action = useAction();
  const [outcome, setOutcome] = useState<TestOutcome>();
  const run = async (): Promise<void> => {
    setOutcome(undefined);
    setOutcome((await mutate(operation, { id })).test);
  };
  return (
    <div className="row">
      <Button busy={action.busy} onClick={() => action.run(run)}>
        {t('Test the connection', 'Probar la conexión')}
      </Button>
      <Failure error={action.error} />
      {outcome && (
        <Notice tone={outcome.ok ? 'good' : 'bad'}>
          <strong>{outcome.ok ? t('It works.', 'Funciona.') : t('It failed.', 'Falló.')}</strong>
          {outcome.ok ? `${outcome.durationMs} ms` : outcome.message}
        </Notice>
      )}
    </div>
  );
}
