import { t } from '../state/language.js';
import { keepLogin, LOGIN, type Login } from '../state/login.js';
import { createStore } from '../state/store.js';

export interface Issue {
  path: string;
  message: string;
}
export type Variables = Record<string, unknown>;
/** `data` is never set: it carries the type of the result. */
export interface Operation<Data> {
  query: string;
  data?: Data;
}
interface Refusal {
  message: string;
  code?: string;
  issues?: Issue[];
}
interface Result<Data> {
  data: Data;
  errors?: { message: string; extensions?: Omit<Refusal, 'message'> }[];
}
type Credentials = Pick<Login, 'token' | 'tenant'> | null;

export class ApiError extends Error {
  readonly code: string;
  readonly issues: Issue[];

  constructor({ message, code = 'internal', issues = [] }: Refusal) {
    super(message);
    this.code = code;
    this.issues = issues;
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError
    ? error
    : new ApiError({ message: error instanceof Error ? error.message : String(error) });
}

/** It takes no substitutions: values go as variables, and a test can read every operation from the source. */
export function gql<Data>([query = '']: TemplateStringsArray): Operation<Data> {
  return { query };
}

/** Counts the changes made from this page. Every query on screen is read again when it moves. */
export const CHANGES = createStore(0);

export function announceChange(): void {
  CHANGES.set(CHANGES.get() + 1);
}

async function call(path: string, init: RequestInit, login: Credentials = LOGIN.get()): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set('authorization', `Bearer ${login?.token}`);
  if (login?.tenant) headers.set('x-tenant', login.tenant);
  const response = await fetch(path, { ...init, headers }).catch(() => null);
  // What is neither a success nor JSON comes from a proxy in front of the gateway.
  if (!response || !(response.ok || response.headers.get('content-type')?.includes('json'))) {
    throw new ApiError({
      code: 'unreachable',
      message: t('Check your connection and try again.', 'Revisa tu conexión e inténtalo de nuevo.'),
    });
  }
  if (response.status === 401 && login === LOGIN.get()) keepLogin(null);
  return response;
}

export function postOperation(
  { query }: Operation<unknown>,
  variables: Variables,
  accept: string,
  signal?: AbortSignal,
  login?: Credentials,
): Promise<Response> {
  const headers = { accept, 'content-type': 'application/json' };
  return call(
    '/graphql',
    { method: 'POST', headers, body: JSON.stringify({ query, variables }), signal },
    login,
  );
}

export function dataOf<Data>({ data, errors: [error] = [] }: Result<Data>): Data {
  if (error) throw new ApiError({ message: error.message, ...error.extensions });
  return data;
}

export async function request<Data>(
  operation: Operation<Data>,
  variables: Variables = {},
  login?: Credentials,
): Promise<Data> {
  return dataOf(
    await (await postOperation(operation, variables, 'application/json', undefined, login)).json(),
  );
}

export async function mutate<Data>(operation: Operation<Data>, variables: Variables): Promise<Data> {
  const data = await request(operation, variables);
  announceChange();
  return data;
}

export const TENANT = gql<{
  tenant: { name: string; slug: string };
}>`query OwnTenant { tenant { name slug } }`;

/** Files go through REST. `path` follows the tenant's own. */
export async function transfer(path: string, file?: File): Promise<Response> {
  const { tenant } = await request(TENANT);
  const response = await call(
    `/api/tenants/${tenant.slug}${path}`,
    file ? { method: 'POST', body: file } : {},
  );
  if (!response.ok) throw new ApiError((await response.json()).error);
  if (file) announceChange();
  return response;
}
