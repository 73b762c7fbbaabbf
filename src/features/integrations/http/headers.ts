import { z } from 'zod';
import type { Cipher } from '../../../platform/cipher.js';
import { invalidField, refusal } from '../../../platform/errors.js';
import { says } from '../../../platform/input.js';
import { type HttpTool, headersOwner } from '../entities.js';
import { MIN_FORM_LENGTH } from '../scrubber.js';
import type { RequestTemplate } from './request.js';

const MAX_HEADERS = 20;
const SET_BY_TURNO =
  /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|idempotency-key)$/i;
export const NEVER_SECRET = /^(accept(-\w+)?|content-type|cache-control)$/i;
const ALWAYS_SECRET = /auth|key|token|secret|pass|\bpin\b|cookie/i;

/** A tool's headers by name. An empty value is still to be filled in. */
export type Headers = Record<string, string>;

export const headerName = z
  .string()
  .regex(/^[a-z0-9][\w.-]{0,99}$/i, says('bad_header_name', 'must be a header name such as X-Api-Key'))
  .refine((name) => !SET_BY_TURNO.test(name), says('reserved_header', 'is set by Turno'));

const headerValue = z
  .string()
  .trim()
  .max(8000)
  .regex(/^[ -~]*$/, says('bad_header_value', 'must be one line, without accents'))
  .refine(
    (value) => !value.includes('{{'),
    says('parameter_in_header', 'a parameter may stand only in the URL or the body'),
  );

const headerList = z.array(z.object({ name: z.string(), value: z.unknown() }));

export const headersInput = z
  .preprocess(
    (given: unknown) => {
      const list = headerList.safeParse(given).data;
      return list ? Object.fromEntries(list.map(({ name, value }) => [name, value])) : given;
    },
    z.record(headerName, headerValue.nullable()),
  )
  .describe('Values by name. They are encrypted and never shown again. In a change, null removes one.');

/** The values that are saved. Those that were sealed under another key count as not filled in. */
export function openHeaders(cipher: Cipher, tool: HttpTool): Headers {
  const json = tool.sealedHeaders && cipher.open(tool.sealedHeaders, headersOwner(tool));
  const values = new Map<string, string>(json ? Object.entries(JSON.parse(json)) : []);
  return Object.fromEntries(tool.headerNames.map((name) => [name, values.get(name) ?? '']));
}

function missingIn(headers: Headers): string[] {
  return Object.keys(headers).filter((name) => !headers[name]);
}

/** The values, for a call. Throws if one is still to be filled in. */
export function requireHeaders(cipher: Cipher, tool: HttpTool): Headers {
  const headers = openHeaders(cipher, tool);
  const names = missingIn(headers);
  if (names.length === 0) return headers;
  throw refusal(
    'conflict',
    'headers_missing',
    'It was not called: these headers have no value yet: {names}.',
    { names },
  );
}

export function sealHeaders(
  cipher: Cipher,
  tool: Pick<HttpTool, 'tenantId' | 'id'>,
  headers: Headers,
): Pick<HttpTool, 'headerNames' | 'missingHeaders' | 'sealedHeaders'> {
  const hasValues = Object.values(headers).some(Boolean);
  return {
    headerNames: Object.keys(headers).sort(),
    missingHeaders: missingIn(headers).sort(),
    sealedHeaders: hasValues ? cipher.seal(JSON.stringify(headers), headersOwner(tool)) : null,
  };
}

/** The saved headers that a change does not name, in any letter case. */
export function untouched(saved: Headers, changes: Record<string, unknown>): Headers {
  const named = Object.keys(changes).map((name) => name.toLowerCase());
  return Object.fromEntries(Object.entries(saved).filter(([name]) => !named.includes(name.toLowerCase())));
}

/** Refuses headers that cannot be sent with this request. */
export function checkHeaders(headers: Headers, { body }: RequestTemplate): void {
  const names = Object.keys(headers);
  if (names.length > MAX_HEADERS)
    throw invalidField('headers', 'too_many_headers', 'may be {maximum} at most', { maximum: MAX_HEADERS });
  const lower = names.map((name) => name.toLowerCase());
  for (const [index, name] of names.entries()) {
    if (lower.indexOf(name.toLowerCase()) < index)
      throw invalidField(`headers.${name}`, 'parameter_twice', 'is there twice');
    const type = lower[index] === 'content-type' && headers[name];
    // A value that was encoded for one format could leave its place if it were read as another.
    if (type && body && !(body.format === 'json' ? /json/i : /x-www-form-urlencoded/i).test(type))
      throw invalidField(
        `headers.${name}`,
        'wrong_content_type',
        'does not fit the body; leave it out, and Turno sets it',
      );
  }
}

/** What must not come back in a reply: each value, and the credentials inside it. */
export function secretsOf(headers: Headers): string[] {
  return Object.entries(headers).flatMap(([name, value]) => {
    if (NEVER_SECRET.test(name)) return [];
    const [, scheme = '', token = ''] = /^(\w+) +(.+)$/.exec(value) ?? [];
    const login = /^basic$/i.test(scheme) ? Buffer.from(token, 'base64').toString() : '';
    const assigned = Array.from(value.matchAll(/="?([^;,"]+)/g), ([, part = '']) => part);
    const parts = [value, token, login, ...login.split(':'), ...assigned];
    return [
      ...(ALWAYS_SECRET.test(name) ? [value] : []),
      ...parts.filter(({ length }) => length >= MIN_FORM_LENGTH),
    ];
  });
}
