import { unescape as percentDecoded } from 'node:querystring';

export const REDACTED = '[secret]';
/** A shorter encoding or part of a secret would turn up in ordinary text. */
export const MIN_FORM_LENGTH = 6;
const HTML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Takes secrets out of what a handler gives back. It stops accidents, not a handler that means to leak. */
export class Scrubber {
  /** Whether it has had to take anything out. */
  found = false;
  private readonly forms: string[];

  constructor(secrets: string[]) {
    const derived = secrets.flatMap(partsOf).flatMap(encodingsOf);
    const forms = [...secrets, ...derived.filter(({ length }) => length >= MIN_FORM_LENGTH)];
    this.forms = [...new Set(forms)].filter(Boolean);
  }

  text(text: string): string {
    // All places are found before any is replaced, so that secrets which overlap leave nothing of each other.
    const places: [number, number][] = [];
    for (const form of this.forms) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
        places.push([at, at + form.length]);
      }
    }
    let clean = '';
    let done = 0;
    for (const [start, end] of places.sort(([a], [b]) => a - b)) {
      if (start >= done) clean += text.slice(done, start) + REDACTED;
      done = Math.max(done, end);
      this.found = true;
    }
    return clean + text.slice(done);
  }

  json(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number')
      return this.forms.includes(String(value)) ? this.text(String(value)) : value;
    if (Array.isArray(value)) return value.map((item) => this.json(item));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)]));
  }
}

/** The secret, and those of its pieces that are secrets by themselves: a key's lines, a URL's token. */
function partsOf(secret: string): string[] {
  const pieces = secret.split(/[\s:]+/).filter(looksRandom);
  const url = /^[a-z][a-z0-9+.-]*:\/\//i.test(secret) && URL.canParse(secret) ? new URL(secret) : null;
  if (!url) return [secret, secret.trim(), ...pieces];
  const tokens = [...url.pathname.split('/'), ...url.hostname.split('.'), url.username].filter(looksRandom);
  const rest = [url.pathname + url.search, url.password, url.hash.slice(1), ...url.searchParams.values()];
  return [secret, url.href, ...[...tokens, ...rest].flatMap((part) => [part, percentDecoded(part)])];
}

/** Tells a token from a word such as `webhooks` or `Bearer`. */
function looksRandom(part: string): boolean {
  return part.length >= 16 || /.[A-Z]|\d|[-_].*[-_]/.test(part);
}

function encodingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const json = JSON.stringify(secret).slice(1, -1);
  const inUrls = [
    encodeURIComponent(secret.toWellFormed()),
    encodeURI(secret.toWellFormed()),
    new URLSearchParams({ s: secret }).toString().slice(2),
  ];
  return [
    secret,
    secret.toLowerCase(),
    secret.toUpperCase(),
    json,
    json.replaceAll('/', '\\/'),
    secret.replace(/[&<>"']/g, (sign) => HTML[sign] ?? sign),
    ...inUrls.flatMap((form) => [form, form.replace(/%../g, (code) => code.toLowerCase())]),
    bytes.toString('hex'),
    bytes.toString('hex').toUpperCase(),
    ...[0, 1, 2].flatMap((shift) => inBase64(bytes, shift)),
    bytes.toString('base64'),
    bytes.toString('base64url'),
  ];
}

/** The characters that depend on the secret alone, when `shift` other bytes precede it, as in Basic auth. */
function inBase64(bytes: Buffer, shift: number): string[] {
  const shifted = Buffer.concat([Buffer.alloc(shift), bytes]);
  const own = (text: string): string =>
    text.slice(Math.ceil((shift * 4) / 3), Math.floor((shifted.length * 4) / 3));
  return [own(shifted.toString('base64')), own(shifted.toString('base64url'))];
}
