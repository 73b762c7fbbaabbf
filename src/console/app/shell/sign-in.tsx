import { type ReactNode, useState } from 'react';
import { callAuth, changeLogin } from '../api/client.js';
import { LANGUAGE, t } from '../state/language.js';
import type { Server } from '../state/login.js';
import { Button } from '../ui/button.js';
import { TextField, Toggle } from '../ui/fields.js';
import { type Bound, useForm } from '../ui/form.js';
import { Notice } from '../ui/states.js';
import { Door, DoorForm, EmailField, PasswordField } from './door.js';

const WAY_KEY = 'turno.console.way';

function Forgot({
  email,
  sendsMail,
  onBack,
}: {
  email: Bound<string>;
  sendsMail: boolean;
  onBack(): void;
}): ReactNode {
  const [sentTo, setSentTo] = useState<string>();
  const send = async (): Promise<void> => {
    await callAuth('forgot', { email: email.value, language: LANGUAGE.get() });
    setSentTo(email.value);
  };
  return (
    <Door
      title={t('A new password', 'Una contraseña nueva')}
      about={t(
        'An admin can make you a link under Team. Whoever runs the server can too, with “turno team reset-password”.',
        'Un administrador puede darte un enlace desde Equipo. También quien lleva el servidor, con «turno team reset-password».',
      )}
    >
      {sendsMail && (
        <DoorForm verb={t('Mail me a link', 'Enviarme un enlace')} onSubmit={send}>
          <EmailField {...email} />
        </DoorForm>
      )}
      {sentTo && (
        <Notice tone="good">
          {t(
            `If ${sentTo} has an account, a link is on its way. It works for an hour.`,
            `Si ${sentTo} tiene cuenta, recibirá un enlace. Sirve durante una hora.`,
          )}
        </Notice>
      )}
      <Button look="quiet" onClick={onBack}>
        {t('Back', 'Volver')}
      </Button>
    </Door>
  );
}

export function SignIn({ server }: { server: Server }): ReactNode {
  const [{ email, password, token, remembered }, bind] = useForm({
    email: '',
    password: '',
    token: '',
    remembered: false,
  });
  const [way, setWay] = useState(
    server.hasAccounts ? (localStorage.getItem(WAY_KEY) ?? 'password') : 'token',
  );
  if (way === 'forgot')
    return <Forgot email={bind('email')} sendsMail={server.sendsMail} onBack={() => setWay('password')} />;

  const withToken = way === 'token';
  const signIn = async (): Promise<void> => {
    await (withToken
      ? changeLogin('token', { token, remembered })
      : changeLogin('sign-in', { email, password, remembered }));
    localStorage.setItem(WAY_KEY, way);
  };
  return (
    <Door
      title={t('Welcome', 'Te damos la bienvenida')}
      about={
        server.hasAccounts
          ? t(
              'Your agents, conversations and bookings, in one place.',
              'Tus agentes, conversaciones y reservas, en un solo lugar.',
            )
          : t(
              'Nobody has an account yet. To make the first, open the link that Turno printed when it started.',
              'Aún no hay cuentas. Para crear la primera, abre el enlace que Turno mostró al arrancar.',
            )
      }
    >
      <DoorForm key={way} verb={t('Sign in', 'Entrar')} onSubmit={signIn}>
        {withToken ? (
          <TextField
            type="password"
            required
            label={t('Access token', 'Token de acceso')}
            hint={t(
              'The admin token of this server, or a key that you were given.',
              'El token de administración de este servidor, o una clave que te hayan dado.',
            )}
            {...bind('token')}
          />
        ) : (
          <>
            <EmailField {...bind('email')} />
            <PasswordField {...bind('password')} />
          </>
        )}
        <Toggle
          label={t('Stay signed in on this device', 'Mantener la sesión en este dispositivo')}
          {...bind('remembered')}
        />
      </DoorForm>
      <div className="other-way">
        {!withToken && (
          <Button look="quiet" onClick={() => setWay('forgot')}>
            {t('I forgot my password', 'Olvidé mi contraseña')}
          </Button>
        )}
        <Button look="quiet" onClick={() => setWay(withToken ? 'password' : 'token')}>
          {withToken ? t('Use my email', 'Usar mi correo') : t('Use a key', 'Usar una clave')}
        </Button>
      </div>
    </Door>
  );
}
