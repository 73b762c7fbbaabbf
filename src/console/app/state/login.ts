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

export function keepLogin(login: Login | null): void {
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(KEY);
  if (login) (login.remembered ? localStorage : sessionStorage).setItem(KEY, JSON.stringify(login));
  LOGIN.set(login);
}

/** It decides only what is shown. The gateway decides what is allowed. */
export function isAdmin(): boolean {
  return LOGIN.get()?.role !== 'operator';
}
