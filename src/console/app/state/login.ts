import { createStore } from './store.js';

export interface Login {
  token: string;
  role: 'root' | 'admin' | 'operator';
  /** The slug that the root token acts on. */
  tenant?: string;
  remembered: boolean;
}

const KEY = 'turno.console.login';

export const LOGIN = createStore<Login | null>(
  JSON.parse(sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? 'null'),
);

export function saveLogin(login: Login | null): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  if (login) (login.remembered ? localStorage : sessionStorage).setItem(KEY, JSON.stringify(login));
  LOGIN.set(login);
}

/** Whether to show the admin pages and buttons. The gateway checks the permissions itself. */
export function isAdmin(): boolean {
  return LOGIN.get()?.role !== 'operator';
}
