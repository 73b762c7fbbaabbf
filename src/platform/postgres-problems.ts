import { codeOf, messageOf } from './errors.js';

export const NO_TLS = /does not support SSL/;

/** Each sign is matched against an error's code and then its message. A pooler has one code for everything. */
const PROBLEMS: [sign: RegExp, problem: string][] = [
  [
    /^28P01|(password|SASL) authentication failed|password must be a|no such user|role ".*" does not exist/,
    'the user or password is wrong or missing; correct them in DATABASE_URL',
  ],
  [/^3D000|no such database/, 'the database does not exist; create it, or correct its name in DATABASE_URL'],
  [
    /pg_hba.*(no encryption|SSL off)|SSL required|connection is insecure/,
    'it refuses this connection without TLS; set sslmode=require in DATABASE_URL, or admit this host in pg_hba.conf',
  ],
  [/pg_hba/, 'it does not admit this host and user; add them to pg_hba.conf, or to the allowed addresses'],
  [
    /client certificate|certificate authentication/,
    'it wants a valid client certificate; name one with sslcert and sslkey in DATABASE_URL',
  ],
  [NO_TLS, 'it does not offer TLS; turn TLS on there, or set sslmode=disable in DATABASE_URL'],
  [
    /^ERR_TLS_CERT_ALTNAME/,
    'its certificate is for another host; put the name that it was issued for in DATABASE_URL',
  ],
  [/^CERT_HAS_EXPIRED/, 'its certificate has expired; renew it'],
  [
    /^\w*(CERT|UNABLE_TO_VERIFY)/,
    "its certificate is not trusted; name its authority's file with sslrootcert in DATABASE_URL",
  ],
  [
    /^25006/,
    'it is read-only, as a standby is; point DATABASE_URL at the primary, or turn default_transaction_read_only off',
  ],
  [
    /^53300|no more connections allowed/,
    'it has too many connections; close some, or raise its limit by 16 for each Turno process',
  ],
  [/^53100/, 'its disk is full; free some space'],
  [/^57P03/, 'it is starting, stopping or recovering; try again in a moment'],
  [
    /^42501/,
    'the user in DATABASE_URL lacks a permission; make it the owner of the database and of its tables',
  ],
  [/^(ENOTFOUND|EAI_AGAIN)/, 'its host name is unknown; correct it in DATABASE_URL'],
  [/^ECONNREFUSED/, 'nothing listens at its address; start it, or correct the host and port in DATABASE_URL'],
  [
    /^E(TIMEDOUT|HOSTUNREACH|NETUNREACH|CONNRESET)|timeout expired|Query read timeout|Connection terminated/,
    "it does not answer; check the host and port in DATABASE_URL, the firewall, and a pooler's free connections",
  ],
  [
    /^(ERR_INVALID_URL|ERR_SOCKET_BAD_PORT)|URI malformed/,
    'DATABASE_URL is not a valid URL; percent-encode the special characters of its password',
  ],
];

/** One sentence with the cause and the mend, or null for a failure that is not a known one of PostgreSQL. */
export function postgresProblem(error: unknown): string | null {
  const known = PROBLEMS.find(([sign]) => sign.test(`${codeOf(error) ?? ''} ${briefCause(error)}`))?.[1];
  return known ? `Cannot use PostgreSQL: ${known}.` : null;
}

/** An error's message as part of a sentence, without the statement and the row that the ORM puts around it. */
export function briefCause(error: unknown): string {
  const message = messageOf(error)
    .replace(/\n - (detail|hint): .*/s, '')
    .replace(/^\s*(select|insert|update|delete|with|create|alter|drop|set|do|--)\s.* - /is, '');
  return message
    .trim()
    .replace(/\.?(\n.*)?$/s, '')
    .slice(0, 300);
}
