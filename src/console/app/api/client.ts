import { print } from 'graphql';
import type { Issue, Problem } from '../../../sdk/problem.js';
import { t } from '../state/language.js';
import { LOGIN, type Login, lastTenant, type Standing, saveStanding, TABS } from '../state/login.js';
import { gql, type Operation } from './graphql.js';
import { sendOnce } from './once.js';

interface ErrorBody {
  message: string;
  code?: string;
  problem?: Omit<Problem, 'message'>;
  issues?: Issue[];
}
interface Result<Data> {
  data: Data;
  errors?: { message: string; extensions?: Omit<ErrorBody, 'message'> }[];
}
type Credentials = Pick<Login, 'tenant'> | null;
interface RequestOptions {
  accept?: string;
  signal?: AbortSignal;
  login?: Credentials;
  key?: string;
}

/** An error from the gateway, or from failing to reach it. `code` is its kind, and `problem` its exact cause. */
export class ApiError extends Error {
  readonly code: string;
  readonly problem: Problem;
  readonly issues: Issue[];

  constructor({ message, code = 'internal', problem, issues = [] }: ErrorBody) {
    super(message);
    this.code = code;
    this.problem = { code: '', params: {}, ...problem, message };
    this.issues = issues;
  }
}

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError
    ? error
    : new ApiError({ message: error instanceof Error ? error.message : String(error) });
}

function unreachable(): ApiError {
  return new ApiError({
    code: 'unreachable',
    message: t('Check your connection and try again.', 'Revisa tu conexión e inténtalo de nuevo.'),
  });
}

function unanswered(error: unknown): boolean {
  const { code, problem } = asApiError(error);
  return code === 'unreachable' || problem.code === 'request_running';
}

async function call(path: string, init: RequestInit, login: Credentials = LOGIN.get()): Promise<Response> {
  const headers = new Headers(init.headers);
  // Without it the gateway ignores the cookie.
  headers.set('x-turno-console', '1');
  if (login?.tenant) headers.set('x-tenant', login.tenant);
  const response = await fetch(path, { ...init, headers }).catch(() => null);
  // An error that is not JSON comes from a proxy in front of the gateway.
  if (!response || !(response.ok || response.headers.get('content-type')?.includes('json')))
    throw unreachable();
  if (response.status === 401 && !path.startsWith('/auth/')) refreshLoginQuietly();
  return response;
}

/** Calls one of the routes for signing in. `Data` is what that route answers. */
export async function callAuth<Data>(name: string, input: object = {}): Promise<Data> {
  const tenant = LOGIN.get()?.tenant ?? lastTenant();
  const response = await call(`/auth/${name}`, { method: 'POST', body: JSON.stringify(input) }, { tenant });
  const body = await response.json().catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw new ApiError(body.error);
  return body;
}

let latestQuestion = 0;

/** Asks the gateway who is signed in, and with which role. */
export async function refreshLogin(): Promise<void> {
  const question = ++latestQuestion;
  const standing = await callAuth<Standing>('me');
  if (question === latestQuestion) saveStanding(standing);
}

/** If it fails, the page's own requests say why. */
export function refreshLoginQuietly(): void {
  refreshLogin().catch(() => {});
}

/** Signs in or out, and tells the other tabs, which share the cookie. */
export async function changeLogin(
  name: 'sign-in' | 'token' | 'accept' | 'password' | 'sign-out',
  input?: object,
): Promise<void> {
  const standing = await callAuth<Standing>(name, input);
  latestQuestion++;
  saveStanding(standing);
  TABS.postMessage(null);
}

/** Posts an operation and returns the raw response, which may be a stream. */
export function postOperation<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: Variables,
  { accept = 'application/json', signal, login, key }: RequestOptions = {},
): Promise<Response> {
  const headers = { accept, 'content-type': 'application/json', ...(key && { 'idempotency-key': key }) };
  const body = JSON.stringify({ query: print(operation), variables });
  return call('/graphql', { method: 'POST', headers, body, signal }, login);
}

/** The data of a GraphQL result. It throws the result's first error. */
export function dataOf<Data>({ data, errors: [error] = [] }: Result<Data>): Data {
  if (error?.extensions?.code === 'forbidden') refreshLoginQuietly();
  if (error) throw new ApiError({ message: error.message, ...error.extensions });
  return data;
}

/** Sends an operation, and refreshes nothing on screen. A mutation that is sent again for want of an answer happens once. */
export async function request<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  options?: RequestOptions,
): Promise<Data> {
  const send = async (key?: string): Promise<Data> => {
    const response = await postOperation(operation, variables, { ...options, key });
    return dataOf(await response.json().catch(() => Promise.reject(unreachable())));
  };
  const text = print(operation);
  return text.startsWith('mutation') ? sendOnce(text, variables, send, unanswered) : send();
}

export const TENANT = gql(`query OwnTenant { tenant { name slug } }`);

/**
 * Uploads `file`, or else downloads, through REST. `path` is what follows /api/tenants/<slug>. An upload that saves
 * nothing gives the signal that ends its `trial`.
 */
export async function requestFile(path: string, file?: File, trial?: AbortSignal): Promise<Response> {
  const { tenant } = await request(TENANT, {});
  const send = async (init: RequestInit): Promise<Response> => {
    const response = await call(`/api/tenants/${tenant.slug}${path}`, init);
    if (!response.ok) throw new ApiError((await response.json()).error);
    return response;
  };
  if (!file) return send({});
  if (trial) return send({ method: 'POST', body: file, signal: trial });
  const upload = (key: string): Promise<Response> =>
    send({ method: 'POST', body: file, headers: { 'idempotency-key': key } });
  return sendOnce(path, [file.name, file.size, file.lastModified], upload, unanswered);
}
