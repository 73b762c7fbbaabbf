import type { ReactNode } from 'react';
import { ApiError, asApiError, request } from '../api/client.js';
import { gql, type Operation } from '../api/graphql.js';
import { useAction } from '../api/queries.js';
import { t } from '../state/language.js';
import { type Login, saveLogin } from '../state/login.js';
import { Button } from '../ui/button.js';
import { TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { ErrorNotice } from '../ui/states.js';
import { Brand, LanguageSwitch } from './brand.js';

const PROBES: [Login['role'], Operation<unknown, Record<string, never>>][] = [
  ['root', gql(`query AsRoot { tenants(first: 1) { totalCount } }`)],
  ['admin', gql(`query AsAdmin { providers { id } }`)],
  ['operator', gql(`query AsOperator { tenant { id } }`)],
];

/** Finds a token's role by trying one query for each, from the most privileged down. */
async function roleOf(token: string): Promise<Login['role']> {
  if (!/^[!-~]+$/.test(token))
    throw new ApiError({
      code: 'unauthorized',
      message: t('Copy it again, with no spaces.', 'Cópialo de nuevo, sin espacios.'),
    });
  for (const [role, probe] of PROBES) {
    try {
      await request(probe, {}, { login: { token } });
      return role;
    } catch (error) {
      if (asApiError(error).code !== 'forbidden') throw error;
    }
  }
  throw new ApiError({
    code: 'forbidden',
    message: t('Use an admin or operator key.', 'Usa una clave de administración o de operador.'),
  });
}

export function SignIn(): ReactNode {
  const [{ token, remembered }, bind] = useForm({ token: '', remembered: false });
  const action = useAction();
  return (
    <main className="sign-in">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate(async () =>
            saveLogin({ token: token.trim(), remembered, role: await roleOf(token.trim()) }),
          );
        }}
      >
        <div className="row spread">
          <Brand />
          <LanguageSwitch />
        </div>
        <div>
          <h1>{t('Welcome', 'Te damos la bienvenida')}</h1>
          <p className="muted">
            {t(
              'Your agents, conversations and bookings, in one place.',
              'Tus agentes, conversaciones y reservas, en un solo lugar.',
            )}
          </p>
        </div>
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
        <Toggle
          label={t('Stay signed in on this device', 'Mantener la sesión en este dispositivo')}
          {...bind('remembered')}
        />
        <ErrorNotice error={action.error} />
        <Button submit look="primary" busy={action.isPending}>
          {t('Sign in', 'Entrar')}
        </Button>
      </form>
    </main>
  );
}
