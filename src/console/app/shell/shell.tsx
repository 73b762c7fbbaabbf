import { type ReactNode, useState } from 'react';
import { TENANT } from '../api/client.js';
import { useQuery } from '../api/queries.js';
import { useInboxAlerts } from '../inbox/alerts.js';
import { t } from '../state/language.js';
import { isAdmin, type Login } from '../state/login.js';
import { Link, useRoute } from '../state/router.js';
import { Button } from '../ui/button.js';
import { DialogButton } from '../ui/dialog.js';
import { Icon } from '../ui/icon.js';
import { Page } from '../ui/layout.js';
import { Empty } from '../ui/states.js';
import { Account } from './account.js';
import { Brand } from './brand.js';
import { ErrorBoundary } from './error-boundary.js';
import { sections } from './sections.js';
import { TenantPicker } from './tenant.js';

/** The signed-in console: the menu, and the page that the address names. */
export function Shell({ login }: { login: Login }): ReactNode {
  const shown = sections().filter(({ forOperators }) => forOperators || isAdmin());
  const [id = shown[0]?.id, ...rest] = useRoute();
  const section = shown.find((other) => other.id === id);
  const name = useQuery(TENANT, {}).data?.tenant.name ?? '…';
  const waiting = useInboxAlerts();
  const [menuAt, setMenuAt] = useState<string>();
  const open = menuAt === location.pathname;
  return (
    <div className="shell">
      <header className={`sidebar ${open ? 'open' : ''}`}>
        <div className="row spread">
          <Brand />
          <span className="on-phone row">
            {waiting > 0 && !open && (
              <Link to="/inbox/waiting" className="button quiet">
                <Icon name="inbox" />
                <span className="visually-hidden">{t('For the team', 'Para el equipo')}</span>
                <span className="count">{waiting}</span>
              </Link>
            )}
            <Button
              icon={open ? 'close' : 'menu'}
              label={t('Menu', 'Menú')}
              onClick={() => setMenuAt(open ? undefined : location.pathname)}
            />
          </span>
        </div>
        <div className="tenant">
          {login.role === 'root' || login.tenants.length > 1 ? (
            <DialogButton look="quiet" icon="down" dialog={<TenantPicker login={login} />}>
              {name}
            </DialogButton>
          ) : (
            <p>{name}</p>
          )}
        </div>
        <nav className="links" aria-label={t('Main', 'Principal')}>
          {shown.map((item) => (
            <Link key={item.id} to={`/${item.id}`} current={item === section}>
              <Icon name={item.icon} />
              {item.name}
              {item.id === 'inbox' && waiting > 0 && <span className="count">{waiting}</span>}
            </Link>
          ))}
        </nav>
        <Account login={login} />
      </header>
      <main>
        {section ? (
          <ErrorBoundary key={section.id}>
            <section.page route={rest} />
          </ErrorBoundary>
        ) : (
          <Page title={t('Page not found', 'Página no encontrada')}>
            <Empty
              icon="alert"
              title={t(
                'There is no such page, or your role cannot open it.',
                'Esa página no existe, o tu rol no puede abrirla.',
              )}
            />
          </Page>
        )}
      </main>
    </div>
  );
}
