import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { TextField } from '../ui/fields.js';
import { type Bound, submitWith } from '../ui/form.js';
import { FormIssuesContext, useActionIssues } from '../ui/form-issues.js';
import { ErrorNotice } from '../ui/states.js';
import { Brand, LanguageSwitch } from './brand.js';

/** The card that is shown before anyone is signed in. */
export function Door({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <main className="sign-in">
      <div className="card stack">
        <div className="row spread">
          <Brand />
          <LanguageSwitch />
        </div>
        <div>
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

export function DoorForm({
  verb,
  onSubmit,
  children,
}: {
  verb: string;
  onSubmit(): unknown;
  children: ReactNode;
}): ReactNode {
  const action = useAction();
  const issues = useActionIssues(action);
  return (
    <form className="stack" onSubmit={submitWith(action, onSubmit)}>
      <FormIssuesContext value={issues}>{children}</FormIssuesContext>
      <ErrorNotice error={action.error} form={issues} />
      <Button submit look="primary" busy={action.isPending}>
        {verb}
      </Button>
    </form>
  );
}

export function EmailField(bound: Bound<string>): ReactNode {
  return <TextField type="email" autoComplete="username" required label={t('Email', 'Correo')} {...bound} />;
}

export function PasswordField(bound: Bound<string>): ReactNode {
  return (
    <TextField
      type="password"
      autoComplete="current-password"
      required
      label={t('Password', 'Contraseña')}
      {...bound}
    />
  );
}

export function NewPasswordField(bound: Bound<string>): ReactNode {
  return (
    <TextField
      type="password"
      required
      label={t('New password', 'Contraseña nueva')}
      hint={t('10 characters or more.', '10 caracteres o más.')}
      {...bound}
    />
  );
}

export function NameField(bound: Bound<string>): ReactNode {
  return (
    <TextField
      autoComplete="name"
      required
      label={t('Your name', 'Tu nombre')}
      hint={t('It is shown on your replies and changes.', 'Aparece en tus respuestas y tus cambios.')}
      {...bound}
    />
  );
}
