import type { ReactNode } from 'react';
import { callAuth, changeLogin, refreshLogin } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import type { Login } from '../state/login.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { DialogButton, FormDialog } from '../ui/dialog.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import { LanguageSwitch } from './brand.js';
import { NameField, NewPasswordField, PasswordField } from './door.js';

function PasswordDialog(): ReactNode {
  const [values, bind] = useForm({ current: '', password: '' });
  return (
    <FormDialog
      title={t('Change my password', 'Cambiar mi contraseña')}
      onSubmit={() => changeLogin('password', values)}
    >
      <p>{t('You will be signed out everywhere else.', 'Se cerrarán tus demás sesiones.')}</p>
      <PasswordField {...bind('current')} />
      <NewPasswordField {...bind('password')} />
    </FormDialog>
  );
}

function AccountDialog({ name, email }: NonNullable<Login['user']>): ReactNode {
  const [values, bind] = useForm({ name });
  return (
    <FormDialog
      title={t('My account', 'Mi cuenta')}
      onSubmit={() => callAuth('name', values).then(refreshLogin)}
    >
      <p className="muted">{email}</p>
      <NameField {...bind('name')} />
      <div>
        <DialogButton icon="key" dialog={<PasswordDialog />}>
          {t('Change my password', 'Cambiar mi contraseña')}
        </DialogButton>
      </div>
    </FormDialog>
  );
}

/** The foot of the menu. */
export function Account({ login: { user } }: { login: Login }): ReactNode {
  const action = useAction();
  return (
    <div className="account">
      {user && (
        <DialogButton look="quiet" icon="edit" dialog={<AccountDialog {...user} />}>
          {user.name}
        </DialogButton>
      )}
      <div className="row spread">
        <LanguageSwitch />
        <Button
          look="quiet"
          busy={action.isPending}
          onClick={() => navigate('/') && action.mutate(() => changeLogin('sign-out'))}
        >
          {t('Sign out', 'Salir')}
        </Button>
      </div>
      <ErrorNotice error={action.error} />
    </div>
  );
}
