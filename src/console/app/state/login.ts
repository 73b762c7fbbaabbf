import { createStore } from './store.js';

export interface Login {
  id: string;
  role: 'root' | 'admin' | 'operator';
  /** The slug of the tenant that this tab acts on. */
  tenant: string;
  tenants: { slug: string; name: string; role?: Login['role'] }[];
  /** Null for a key and for the root token. */
  user: { id: string; name: string; email: string } | null;
}

export interface Server {
  hasAccounts: boolean;
  sendsMail: boolean;
}
export type Standing = Server & { login: Login | null };

const TENANT_KEY = 'turno.console.tenant';
/** Where earlier releases of the console and the playground kept the token. */
const OLD_TOKEN_KEYS = ['turno.console.login', 'graphiql:headers', 'graphiql:tabState', 'graphiql:queries'];

/** Who is signed in. The proof is a cookie, which no script can read. */
export const LOGIN = createStore<Login | null>(null);
/** Null until the gateway has said who is signed in. */
export const SERVER = createStore<Server | null>(null);
/** Tells the browser's other tabs that the cookie has changed. */
export const TABS = new BroadcastChannel('turno.console.login');

/** This tab's tenant, or else the one that was opened last. */
export function lastTenant(): string {
  return sessionStorage.getItem(TENANT_KEY) ?? localStorage.getItem(TENANT_KEY) ?? '';
}

export function saveStanding({ login, ...server }: Standing): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (!login) for (const key of [TENANT_KEY, ...OLD_TOKEN_KEYS]) storage.removeItem(key);
    else storage.setItem(TENANT_KEY, login.tenant);
  }
  if (JSON.stringify(login) !== JSON.stringify(LOGIN.get())) LOGIN.set(login);
  if (JSON.stringify(server) !== JSON.stringify(SERVER.get())) SERVER.set(server);
}

export function chooseTenant(tenant: string, role: Login['role']): void {
  const [login, server] = [LOGIN.get(), SERVER.get()];
  if (login && server) saveStanding({ ...server, login: { ...login, tenant, role } });
}

/** Whether to show the admin pages and buttons. The gateway checks the permissions itself. */
export function isAdmin(): boolean {
  return LOGIN.get()?.role !== 'operator';
}
