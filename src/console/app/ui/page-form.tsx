import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { useLeaveWarning } from '../state/router.js';
import { Button } from './button.js';
import { submitWith } from './form.js';
import { FormIssuesContext, useActionIssues } from './form-issues.js';
import { ErrorNotice, Notice } from './states.js';

/** A form that is the page at `path`. Leaving it while it is `unsaved` asks first. */
export function PageForm({
  path,
  unsaved,
  onSubmit,
  children,
}: {
  path: string;
  unsaved: boolean;
  onSubmit(): unknown;
  children: ReactNode;
}): ReactNode {
  const action = useAction();
  const issues = useActionIssues(action);
  useLeaveWarning(path, unsaved);
  return (
    <form className="stack" onSubmit={submitWith(action, onSubmit)}>
      <FormIssuesContext value={issues}>{children}</FormIssuesContext>
      <ErrorNotice error={action.error} form={issues} />
      <div className="row">
        <Button submit look="primary" busy={action.isPending}>
          {t('Save', 'Guardar')}
        </Button>
        {action.isSuccess && !unsaved && <Notice tone="good">{t('Saved.', 'Guardado.')}</Notice>}
      </div>
    </form>
  );
}
