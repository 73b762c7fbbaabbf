import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { callAuth, changeLogin } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { Link, navigate } from '../state/router.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice, Loading } from '../ui/states.js';
import { Door, DoorForm, EmailField, NameField, NewPasswordField, PasswordField } from './door.js';

interface Purpose {
  kind: 'first' | 'invitation' | 'join' | 'reset';
  email?: string;
  tenantName?: string;
}

function wordsFor({ kind, email, tenantName }: Purpose): [title: string, about: string, verb: string] {
  const join = t(`Join ${tenantName}`, `Únete a ${tenantName}`);
  const create = t('Create my account', 'Crear mi cuenta');
  switch (kind) {
    case 'first':
      return [
        t('The first account', 'La primera cuenta'),
        t(
          'It owns this server, and can invite the others.',
          'Es la titular de este servidor, y puede invitar a las demás.',
        ),
        create,
      ];
    case 'invitation':
      return [join, t(`You will sign in as ${email}.`, `Entrarás como ${email}.`), create];
    case 'join':
      return [
        join,
        t(
          `${email} already has an account. Enter its password.`,
          `${email} ya tiene cuenta. Escribe su contraseña.`,
        ),
        t('Join', 'Unirme'),
      ];
    case 'reset':
      return [
        t('A new password', 'Una contraseña nueva'),
        t(`${email} will be signed out everywhere else.`, `Se cerrarán las demás sesiones de ${email}.`),
        t('Save and sign in', 'Guardar y entrar'),
      ];
  }
}

function Accept({ token, purpose }: { token: string; purpose: Purpose }): ReactNode {
  const [values, bind] = useForm({ name: '', email: '', password: '' });
  const [title, about, verb] = wordsFor(purpose);
  const { kind } = purpose;
  const accept = async (): Promise<void> => {
    await changeLogin('accept', { ...values, token });
    navigate('/');
  };
  return (
    <Door title={title} about={about}>
      <DoorForm verb={verb} onSubmit={accept}>
        {(kind === 'first' || kind === 'invitation') && <NameField {...bind('name')} />}
        {kind === 'first' ? (
          <EmailField {...bind('email')} />
        ) : (
          // A password manager saves the password under this name.
          <input hidden readOnly autoComplete="username" value={purpose.email} />
        )}
        {kind === 'join' ? (
          <PasswordField {...bind('password')} />
        ) : (
          <NewPasswordField {...bind('password')} />
        )}
      </DoorForm>
    </Door>
  );
}

function watchHash(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** The page of the first start's link, of an invitation and of a reset link. */
export function Join(): ReactNode {
  const token = useSyncExternalStore(watchHash, () => location.hash.slice(1));
  const { mutate, data, error } = useAction<Purpose>();
  useEffect(() => mutate(() => callAuth('link', { token })), [mutate, token]);
  if (data) return <Accept key={token} token={token} purpose={data} />;
  return (
    <Door title={t('Welcome', 'Te damos la bienvenida')}>
      {error ? <ErrorNotice error={error} /> : <Loading />}
      <Link to="/" className="button">
        {t('Sign in', 'Entrar')}
      </Link>
    </Door>
  );
}
