import { type ReactNode, useEffect } from 'react';
import { LANGUAGE } from '../state/language.js';
import { LOGIN } from '../state/login.js';
import { useStore } from '../state/store.js';
import { Shell } from './shell.js';
import { SignIn } from './sign-in.js';

export function App(): ReactNode {
  const language = useStore(LANGUAGE);
  const login = useStore(LOGIN);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  // The key resets every component's state when the login or its tenant changes.
  return login ? <Shell key={`${login.token} ${login.tenant}`} login={login} /> : <SignIn />;
}
