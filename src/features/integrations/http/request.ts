import { unescape as percentDecoded } from 'node:querystring';
import { isSureSecret } from '../../../core/setup/hidden.js';
import {
  asText,
  loneField,
  mapTexts,
  placeholdersOf,
  quoteBarePlaceholders,
  replacePlaceholders,
  textsIn,
} from '../../../engine/template.js';
import { invalidField } from '../../../platform/errors.js';
import { MIN_FORM_LENGTH } from '../scrubber.js';
import { quoteLongNumbers } from './reply.js';

// A template is taken apart before any value is put in, and each value is encoded for the one part that it lands in.

const CONTENT_TYPES = { json: 'application/json', form: 'application/x-www-form-urlencoded' };

/** By the name in the placeholder. */
export type Values = Map<string, string | number | boolean>;
/** `name=value` pairs, as they were written. */
type Pairs = { name: string; value: string }[];
type BodyTemplate = { format: 'json'; json: unknown } | { format: 'form'; pairs: Pairs };

export interface RequestTemplate {
  origin: string;
  segments: string[];
  query: Pairs;
  body: BodyTemplate | null;
}

export interface FilledRequest {
  url: string;
  body: string | null;
  contentType: string | null;
}

const URL_PARTS = /^(https?:\/\/[^/?]+)([^?]*)(?:\?(.*))?$/i;
/** A `%` that a value would complete. */
const LONE_PERCENT = /%(?![\da-f]{2})/gi;
/** Also between slashes in a value, since some proxies decode `%2F` before they resolve a path. */
const DOT_SEGMENT = /(^|[/\\])(\.|%2e){1,2}([/\\;]|$)/i;

/** Takes a tool's URL and body apart. Throws if a placeholder stands anywhere but in a value. */
export function parseTemplate({ url, body }: { url: string; body?: string | null }): RequestTemplate {
  const [, origin = '', path = '', query = ''] = URL_PARTS.exec(url) ?? [];
  if (/[{}]/.test(origin) || url.startsWith('{'))
    throw invalidField(
      'url',
      'parameter_in_host',
      'a parameter may stand in the path or the query, not in the host',
    );
  if (!URL.canParse(origin))
    throw invalidField('url', 'bad_url', 'must be a URL that starts with https:// or http://');
  // A URL's parser would drop these, or read them as something else.
  if (/[\p{Cc}\\#]/u.test(url))
    throw invalidField('url', 'url_sign', 'must not hold #, \\ or a line break; write %23 or %5C');
  return {
    origin: new URL(origin).origin,
    segments: path.replace(LONE_PERCENT, '%25').split('/'),
    query: pairsOf('url', query.split('&')),
    body: body ? parseBody(body) : null,
  };
}

function parseBody(body: string): BodyTemplate {
  if (/^[^\s={<"]+=/.test(body)) return { format: 'form', pairs: pairsOf('body', body.split(/&|\s*\n\s*/)) };
  const text = quoteBarePlaceholders(body);
  let json: unknown;
  try {
    json = JSON.parse(text, (name, value) => {
      refuseInName('body', name);
      return value;
    });
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  if (typeof json !== 'object' || json === null)
    throw invalidField('body', 'bad_body', 'must be a JSON object or list, or a form such as a=1&b=2');
  if (quoteLongNumbers(text) !== text)
    throw invalidField('body', 'long_number', 'has a number too long to keep exactly; put it in quotes');
  return { format: 'json', json };
}

function pairsOf(path: string, written: string[]): Pairs {
  return written.filter(Boolean).map((pair) => {
    const [name = ''] = pair.split('=', 1);
    refuseInName(path, name);
    return { name: pair.slice(0, name.length + 1), value: pair.slice(name.length + 1) };
  });
}

function refuseInName(path: string, name: string): void {
  if (name.includes('{{'))
    throw invalidField(path, 'parameter_in_name', "a parameter may be a field's value, not its name");
}

/** The texts of the body that may hold placeholders. */
export function bodyTexts({ body }: RequestTemplate): string[] {
  return body?.format === 'form' ? body.pairs.map(({ value }) => value) : textsIn(body?.json);
}

/** The keys that are written into the query or the body, for a service that takes none in a header. */
export function keysIn({ query, body }: RequestTemplate): string[] {
  const pairs = [...query, ...(body?.format === 'form' ? body.pairs : [])];
  const fields = pairs.map(({ name, value }) => ({
    name: name.replace(/=$/, ''),
    value: percentDecoded(value),
  }));
  JSON.stringify(body?.format === 'json' && body.json, (name, value) => {
    if (typeof value === 'string' || typeof value === 'number') fields.push({ name, value: String(value) });
    return value;
  });
  return fields
    .filter(
      ({ name, value }) =>
        value.length >= MIN_FORM_LENGTH && !value.includes('{{') && isSureSecret(name, value),
    )
    .map(({ value }) => value);
}

/** Puts the values in. A field that is one placeholder with no value is left out. */
export function fillRequest(
  { origin, segments, query, body }: RequestTemplate,
  values: Values,
): FilledRequest {
  const path = segments.map((segment) => fillSegment(segment, values)).join('/');
  const search = fillPairs(query, values);
  const url = new URL(origin + path + (search && `?${search}`)).href;
  if (!body) return { url, body: null, contentType: null };
  const text = body.format === 'json' ? fillJson(body.json, values) : fillPairs(body.pairs, values);
  return { url, body: text, contentType: CONTENT_TYPES[body.format] };
}

function fillSegment(segment: string, values: Values): string {
  const [name] = placeholdersOf(segment);
  if (!name) return segment;
  const filled = fill(segment, values, encodeURIComponent);
  if (!filled || DOT_SEGMENT.test(fill(segment, values)))
    throw invalidField(name, 'leaves_path', 'stands in the path of a URL, so it must not be "." or ".."');
  return filled;
}

function fillPairs(pairs: Pairs, values: Values): string {
  const isAbsent = (name?: string): boolean => name !== undefined && !values.has(name);
  return pairs
    .filter(({ value }) => !isAbsent(loneField(value)))
    .map(({ name, value }) => name + fill(value.replace(LONE_PERCENT, '%25'), values, encodeURIComponent))
    .join('&')
    .replace(/[^!-~]/gu, encodeURIComponent);
}

function fillJson(json: unknown, values: Values): string {
  return JSON.stringify(
    mapTexts(json, (text) => {
      const only = loneField(text);
      return only ? values.get(only) : fill(text, values);
    }),
  );
}

function fill(template: string, values: Values, encode = (text: string) => text): string {
  return replacePlaceholders(template, (name) => encode(asText(values.get(name)).toWellFormed()));
}
