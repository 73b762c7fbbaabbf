import { type ReactNode, useEffect } from 'react';
import { refreshLogin, refreshLoginQuietly } from '../api/client.js';
import { useAction } from '../api/queries.js';
import { LANGUAGE } from '../state/language.js';
import { LOGIN, SERVER, TABS } from '../state/login.js';
import { useRoute } from '../state/router.js';
import { useStore } from '../state/store.js';
import { ErrorNotice } from '../ui/states.js';
import { Join } from './join.js';
import { Shell } from './shell.js';
import { SignIn } from './sign-in.js';

TABS.addEventListener('message', refreshLoginQuietly);
// A role or a tenant may have been given or taken while the tab was away.
addEventListener('focus', refreshLoginQuietly);

export function App(): ReactNode {
  const language = useStore(LANGUAGE);
  const login = useStore(LOGIN);
  const server = useStore(SERVER);
  const [page] = useRoute();
  const { mutate, error } = useAction();
  useEffect(() => mutate(refreshLogin), [mutate]);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  if (page === 'join') return <Join />;
  if (!server) return <ErrorNotice error={error} retry={() => mutate(refreshLogin)} />;
  if (!login) return <SignIn server={server} />;
  // The key resets every component's state when the person, their tenant or their role changes.
  return <Shell key={`${login.user?.id ?? login.id} ${login.tenant} ${login.role}`} login={login} />;
}
