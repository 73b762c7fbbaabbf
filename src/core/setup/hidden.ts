/** Stands in an address for a part that is kept out of files. */
export const FILL_IN = 'fill-me-in';

const SECRET_NAME = /key|token|secret|passw|pwd|auth|sig(n|$)|credential|clave|contrase|^(pass|code)$/i;
const URL_PARTS = /^(\w+:\/\/)(?:([^/?#]*)@)?([^/?#]*)(.*)$/s;
/** Such as `postgres://ana:pass@db`. */
const WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s:@]+@/;
const PLACEHOLDER = /\{\{[^{}]*\}\}/g;
/** Such as `Precios2027`. */
const WORD_AND_NUMBER = /^[A-Z]?[a-z]+\d{1,4}$/;
/** The words of a webhook's path that cannot be its password. */
const COMMON_PATH =
  /^([/_.-]|api|v\d|(web)?hooks?|turno|events?|eventos?|callbacks?|bookings?|reservas?|crm|in|php)*$/i;

/** Whether a text has a run of characters that no person chose: digits among letters, or very many of either. */
export function looksRandom(text: string): boolean {
  const fixed = text.replace(PLACEHOLDER, ' ');
  if (/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i.test(fixed)) return true;
  return fixed.split(/[^a-z0-9]/i).some((run) => {
    if (run.length >= 24) return true;
    const isMixed = /\d/.test(run) && /[a-z]/i.test(run) && !WORD_AND_NUMBER.test(run);
    return isMixed && run.length >= (/[A-Z]/.test(run) && /[a-z]/.test(run) ? 6 : 10);
  });
}

/** Whether a fixed value, by its name or its look, is probably a secret. */
export function isSecretValue(name: string, value: string): boolean {
  if (looksRandom(value) || WITH_PASSWORD.test(value)) return true;
  return SECRET_NAME.test(name) && /\w/.test(value.replace(PLACEHOLDER, ''));
}

/** Whether it is so surely a secret that it may be struck from other texts, as "date" in `sort_key=date` may not. */
export function isSureSecret(name: string, value: string): boolean {
  return (
    /(token|secret|password|pwd|api.?key)$/i.test(name) || (SECRET_NAME.test(name) && looksRandom(value))
  );
}

/** An address without its password, and without the parts of its path and query that look like secrets. */
export function withoutTokens(url: string): string {
  const [, scheme, login, host, rest = ''] = URL_PARTS.exec(url) ?? [];
  if (!scheme) return url;
  const shown = rest.replace(/([/?&#])([^/?&#]*)/g, (whole, mark: string, part: string) => {
    const [, name = '', value = part] = /^([^=]*=)(.*)$/s.exec(part) ?? [];
    return isSecretValue(name.slice(0, -1), value) ? mark + name + FILL_IN : whole;
  });
  return scheme + (login ? `${FILL_IN}@` : '') + host + shown;
}

/** A request's body, as JSON or as a form, without the values that look like secrets. */
export function bodyWithoutTokens(body: string): string {
  const pairs = /^\s*[[{]/.test(body)
    ? /("([^"]*)"\s*:\s*"|")((?:[^"\\]|\\.)*)(")/g
    : /(?<![^&\n])(([^&=\n]*)=)([^&\n]*)()/g;
  return body.replace(pairs, (whole, start: string, name: string | undefined, value: string, end: string) =>
    isSecretValue(name ?? '', value) ? start + FILL_IN + end : whole,
  );
}

/** The site of an address that may itself be the password, as a webhook's often is. */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return url;
  const { protocol, host } = new URL(url);
  const labels = host.split('.').map((label) => (looksRandom(label) ? FILL_IN : label));
  return `${protocol}//${labels.join('.')}`;
}

/** Such an address whole if its path has only common words, and otherwise its site alone. */
export function plainOrSite(url: string): string {
  const site = siteOf(url);
  return url.startsWith(site) && COMMON_PATH.test(url.slice(site.length)) ? url : `${site}/${FILL_IN}`;
}

/** A text that may hold a secret, as a thing's secret: none if `shown` hides nothing, and null if it is yet to be filled in. */
export function secretIn(field: string, stored: string, shown: string): Record<string, string | null> {
  if (stored.includes(FILL_IN)) return { [field]: null };
  return stored === shown ? {} : { [field]: stored };
}

/**
 * What to store for such a text: the secret that was given for it, or else the file's text with what the stored one
 * has in its hidden places. So the rest of an address can be edited.
 */
export function filledIn(
  field: string,
  text: string,
  given: Record<string, string>,
  old?: { data: object; secrets?: Record<string, string | null> },
): string {
  const [stored, shown] = [old?.secrets?.[field], String(old && Reflect.get(old.data, field))];
  const [before, now] = [shown.split(FILL_IN), text.split(FILL_IN)];
  if (given[field] || !stored || before.length !== now.length) return given[field] ?? text;
  let from = before[0]?.length ?? 0;
  return now.reduce((filled, piece, index) => {
    const next = before[index] ?? '';
    const to = index === now.length - 1 ? stored.length - next.length : stored.indexOf(next, from + 1);
    const hidden = stored.slice(from, to);
    from = to + next.length;
    return filled + hidden + piece;
  });
}
