import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { LONGEST_LOGIN_DAYS } from '../../core/access/logins.js';

const NAME = 'turno_login';
const VALUE = new RegExp(`(?:^|;\\s*)${NAME}=([\\w-]+)`);

/**
 * A page of another origin cannot send a header of our own without a preflight, which these routes never grant.
 * SameSite alone would let in a neighbouring subdomain, or another port.
 */
export function isFromConsole(headers: IncomingHttpHeaders): boolean {
  return 'x-turno-console' in headers && (headers['sec-fetch-site'] ?? 'same-origin') === 'same-origin';
}

/** The login's cookie, which counts only in the console's own requests. */
export function cookieOf(headers: IncomingHttpHeaders): string | undefined {
  return isFromConsole(headers) ? VALUE.exec(headers.cookie ?? '')?.[1] : undefined;
}

/** Sets the cookie, or with null removes it. One that is not remembered goes when the browser is closed. */
export function setCookie(reply: FastifyReply, login: { cookie: string; remembered: boolean } | null): void {
  const { protocol, headers } = reply.request;
  const parts = [`${NAME}=${login?.cookie ?? ''}`, 'Path=/', 'HttpOnly', 'SameSite=Strict'];
  // Behind a proxy that is not trusted, only the browser's word tells that it uses HTTPS.
  if (protocol === 'https' || headers.origin?.startsWith('https:')) parts.push('Secure');
  if (!login || login.remembered) parts.push(`Max-Age=${login ? LONGEST_LOGIN_DAYS * 86_400 : 0}`);
  reply.header('set-cookie', parts.join('; '));
}
