import { createVerify, generateKeyPairSync, randomUUID } from 'node:crypto';
import { startReceiver } from './receiver.js';

const EMAIL = 'turno@project.iam.gserviceaccount.com';
const PAGE = 2;
const refuse = (code, message) => [code, { error: { code, message } }];
const msOf = ({ date, dateTime }) => Date.parse(dateTime ?? date);

/** Google's token endpoint and its events API. `calendars` maps an id to `{ role, events }`. */
export async function startGoogleCalendar() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const tokens = new Set();
  const calendars = new Map();

  function grant(form) {
    const [header, payload, signature] = form.get('assertion').split('.');
    const { iss, aud, scope, iat, exp } = JSON.parse(Buffer.from(payload, 'base64url'));
    const valid =
      form.get('grant_type') === 'urn:ietf:params:oauth:grant-type:jwt-bearer' &&
      createVerify('RSA-SHA256').update(`${header}.${payload}`).verify(publicKey, signature, 'base64url') &&
      iss === EMAIL &&
      aud === `${server.url}/token` &&
      scope.startsWith('https://www.googleapis.com/auth/calendar') &&
      exp - iat <= 3600 &&
      exp * 1000 > Date.now();
    if (!valid) return [400, { error: 'invalid_grant', error_description: 'Invalid JWT Signature.' }];
    const token = randomUUID();
    tokens.add(`Bearer ${token}`);
    return [200, { access_token: token, expires_in: 3599, token_type: 'Bearer' }];
  }

  function list({ role, events }, query) {
    const [min, max] = ['timeMin', 'timeMax'].map((name) => Date.parse(query.get(name)));
    if (query.get('singleEvents') !== 'true' || !(min < max)) return refuse(400, 'Bad Request');
    const found = events.filter(
      ({ status, start, end }) => status !== 'cancelled' && msOf(end) > min && msOf(start) < max,
    );
    const from = Number(query.get('pageToken') ?? 0);
    const nextPageToken = from + PAGE < found.length ? String(from + PAGE) : undefined;
    return [200, { accessRole: role, items: found.slice(from, from + PAGE), nextPageToken }];
  }

  function write({ role, events }, method, id, body) {
    if (role !== 'writer') return refuse(403, 'You need to have writer access to this calendar.');
    const known = events.find((event) => event.id === (id ?? body.id));
    if (method !== 'POST' && !known) return refuse(404, 'Not Found');
    if (method === 'DELETE') {
      if (known.status === 'cancelled') return refuse(410, 'Resource has been deleted');
      known.status = 'cancelled';
      return [204];
    }
    if (body.attendees) return refuse(403, 'Service accounts cannot invite attendees.');
    if (!/^[a-v0-9]{5,1024}$/.test(body.id)) return refuse(400, 'Invalid resource id value.');
    if (!(msOf(body.start) < msOf(body.end))) return refuse(400, 'The specified time range is empty.');
    if (method === 'PUT') return [200, Object.assign(known, body)];
    if (known) return refuse(409, 'The requested identifier already exists.');
    events.push(body);
    return [200, body];
  }

  const server = await startReceiver(({ method, url, headers, body }) => {
    if (url.pathname === '/token') return grant(new URLSearchParams(body));
    if (!tokens.has(headers.authorization)) return refuse(401, 'Invalid Credentials');
    const [, name = '', id] =
      /^\/calendar\/v3\/calendars\/([^/]+)\/events(?:\/(\w+))?$/.exec(url.pathname) ?? [];
    const calendar = calendars.get(decodeURIComponent(name));
    if (!calendar) return refuse(404, 'Not Found');
    return method === 'GET'
      ? list(calendar, url.searchParams)
      : write(calendar, method, id, body && JSON.parse(body));
  });

  const key = {
    type: 'service_account',
    client_email: EMAIL,
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    token_uri: `${server.url}/token`,
  };
  return { url: server.url, close: server.close, calendars, key };
}
