import { type ReactNode, useEffect } from 'react';
import { t } from './language.js';
import { createStore, useStore } from './store.js';

const ROOT = '/console';
const ADDRESS = createStore(location.pathname);

let unsavedUnder: string | null = null;

function mayGoTo(to: string): boolean {
  const leaves = unsavedUnder !== null && !`${to}/`.startsWith(`${unsavedUnder}/`);
  return !leaves || confirm(t('Leave without saving your changes?', '¿Salir sin guardar los cambios?'));
}

// `popstate` fires after the address has changed, so staying means pushing the old one again.
addEventListener('popstate', () => {
  if (mayGoTo(location.pathname.slice(ROOT.length))) ADDRESS.set(location.pathname);
  else history.pushState(null, '', ADDRESS.get());
});

/** Goes to a path under /console. It returns false if the user stays to keep unsaved changes. */
export function navigate(to: string): boolean {
  if (!mayGoTo(to)) return false;
  history.pushState(null, '', ROOT + to);
  ADDRESS.set(location.pathname);
  scrollTo(0, 0);
  return true;
}

/** The parts of the address that follow /console. */
export function useRoute(): string[] {
  return useStore(ADDRESS).slice(ROOT.length).split('/').filter(Boolean);
}

/** While there are unsaved changes, going anywhere outside `path` asks first. */
export function useLeaveWarning(path: string, unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event): void => event.preventDefault();
    unsavedUnder = path;
    addEventListener('beforeunload', warn);
    return () => {
      unsavedUnder = null;
      removeEventListener('beforeunload', warn);
    };
  }, [path, unsaved]);
}

export function Link({
  to,
  current,
  className,
  children,
}: {
  to: string;
  current?: boolean;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <a
      href={ROOT + to}
      className={className}
      aria-current={current ? 'page' : undefined}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        navigate(to);
      }}
    >
      {children}
    </a>
  );
}
