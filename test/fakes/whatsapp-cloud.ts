import { createHmac, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer, text as readText } from 'node:stream/consumers';
import {
  choicesOf,
  contentSchema,
  envelopeSchema,
  refusal,
  typingSchema,
  uploadLimit,
} from './whatsapp-cloud-shapes.js';
import { filled, templatePage } from './whatsapp-cloud-templates.js';

const DAY_MS = 24 * 60 * 60_000;

const digits = (count) => Array.from({ length: count }, () => randomInt(1, 10)).join('');
const messageId = () => `wamid.${randomBytes(24).toString('base64')}`;
const hmac = (key, data) => createHmac('sha256', key).update(data).digest('hex');
const now = () => String(Math.floor(Date.now() / 1000));

const DONE = { json: { success: true } };
const NOT_PERMITTED = refusal(200, 'Permissions error', 403);

/** A business number, and Meta's side of it. */
class BusinessNumber {
  id = digits(15);
  display = `+1 555-${digits(3)}-${digits(4)}`;
  accessToken = `EAA${randomBytes(40).toString('hex')}`;
  appSecret = randomBytes(16).toString('hex');
  verifyToken = 'a phrase & more';
  appId = digits(15);
  accountId = digits(15);
  /** The apps that are subscribed to the business account. A new account has one of Meta's own. */
  subscribedApps = ['2202427980234937'];
  /** The account's own callback URL, which subscribing again removes. */
  accountCallback;
  /** Set it when the account holds another number in place of this one. */
  listedId;
  registered = true;
  /** The two-step PIN, which the first registration sets. */
  pin;
  registrations = 0;
  /** Whether the token has whatsapp_business_management. */
  mayManage = true;
  /** The app's "Require app secret" switch. */
  requiresProof = true;
  templates = [{ name: 'notice', language: 'es_MX', category: 'UTILITY' }];
  /** Set for a test number, which writes only to these. */
  allowList;
  /** Whether a closed window shows as a `failed` status beside a 200. Otherwise the call is refused. */
  failsLate = false;
  /** Every send gets a 200, and a `failed` status that overtakes it. */
  undeliverable = false;
  webhookUrl;
  /** Every attempt to send, refused ones too. */
  attempts = [];
  typing = [];
  private people = [];
  private accepted = [];
  private received = new Set();
  private failures = [];

  constructor(private readonly files) {}

  /** With `hidden`, webhooks leave the phone number out, as for a person with a username. */
  person(fields = {}) {
    const person = {
      phone: `34${digits(9)}`,
      userId: `ES.${digits(20)}`,
      name: 'Ana',
      heardAt: 0,
      ...fields,
    };
    this.people.push(person);
    return person;
  }

  /** One change of a webhook, holding one message. */
  message(person, content) {
    const id = messageId();
    const phone = person.hidden ? undefined : person.phone;
    this.received.add(id);
    person.heardAt = Date.now();
    return this.change({
      contacts: [{ profile: { name: person.name }, wa_id: phone, user_id: person.userId }],
      messages: [{ id, from: phone, from_user_id: person.userId, timestamp: now(), ...content }],
    });
  }

  text(person, body) {
    return this.message(person, { type: 'text', text: { body } });
  }

  /** Presses the choice at this index of the person's last message, or of another. */
  press(person, index, { id, choices, kind } = this.sent(person).at(-1)) {
    const [choice, context, type] = [choices[index], { id }, `${kind}_reply`];
    if (kind === 'template')
      return this.message(person, {
        context,
        type: 'button',
        button: { payload: choice.id, text: choice.title },
      });
    return this.message(person, { context, type: 'interactive', interactive: { type, [type]: choice } });
  }

  /** What the owner sends from the Business app, on the same number. */
  echo(person, content) {
    const echo = {
      id: messageId(),
      from: this.display.replace(/\D/g, ''),
      to: person.phone,
      timestamp: now(),
    };
    return { ...this.change({ message_echoes: [{ ...echo, ...content }] }), field: 'smb_message_echoes' };
  }

  status({ id, person, callbackData }, status, code?) {
    const errors = code && [{ code, title: 'Failed', error_data: { details: `Details of ${code}` } }];
    const recipient = { recipient_id: person.phone, recipient_user_id: person.userId };
    return this.change({
      statuses: [
        { id, status, timestamp: now(), ...recipient, biz_opaque_callback_data: callbackData, errors },
      ],
    });
  }

  change(value) {
    const metadata = { display_phone_number: this.display.replace(/\D/g, ''), phone_number_id: this.id };
    return { field: 'messages', value: { messaging_product: 'whatsapp', metadata, ...value } };
  }

  /** The customer stops or resumes marketing messages. */
  preference(person, value, timestamp = Number(now())) {
    person.optedOut = value === 'stop';
    const ids = { wa_id: person.hidden ? undefined : person.phone, user_id: person.userId };
    const user_preferences = [{ ...ids, category: 'marketing_messages', value, timestamp }];
    return { ...this.change({ contacts: [ids], user_preferences }), field: 'user_preferences' };
  }

  /** Delivers each change as an entry of one request. Gives the HTTP status, or null if Meta sends none. */
  async post(...changes) {
    if (!this.registered || !this.subscribedApps.includes(this.appId)) return null;
    return this.postRaw(this.bodyOf(...changes));
  }

  bodyOf(...changes) {
    const entry = changes.map((change) => ({ id: this.accountId, changes: [change].flat() }));
    // Meta escapes all but ASCII, so a signature over JSON that was written anew would not match.
    return JSON.stringify({ object: 'whatsapp_business_account', entry }).replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  }

  signatureOf(body) {
    return `sha256=${hmac(this.appSecret, body)}`;
  }

  async postRaw(body, signature = this.signatureOf(body)) {
    const headers = {
      'content-type': 'application/json',
      ...(signature && { 'x-hub-signature-256': signature }),
    };
    const response = await fetch(this.webhookUrl, { method: 'POST', headers, body });
    await response.text();
    return response.status;
  }

  /** Gives the media id. `described` overrides what Meta says of the file. */
  addFile(bytes, described = {}) {
    const id = digits(16);
    this.files.set(id, { owner: this, bytes, described });
    return id;
  }

  /** One entry for each of the next sends: an error code, `{ status }` for a proxy's page, or null to pass. */
  failNext(...failures) {
    this.failures.push(...failures);
  }

  sent(person) {
    return this.accepted.filter((message) => message.person === person);
  }

  describe(fields) {
    if (!this.mayManage && fields.some((field) => field !== 'display_phone_number')) return NOT_PERMITTED;
    const all = {
      display_phone_number: this.display,
      status: this.registered ? 'CONNECTED' : 'PENDING',
      platform_type: this.registered ? 'CLOUD_API' : 'NOT_APPLICABLE',
      webhook_configuration: this.webhookUrl && {
        application: this.webhookUrl,
        whatsapp_business_account: this.accountCallback,
      },
    };
    const unknown = fields.find((field) => !(field in all));
    if (unknown) return refusal(100, `Tried accessing nonexisting field (${unknown})`);
    return { json: { id: this.id, ...Object.fromEntries(fields.map((field) => [field, all[field]])) } };
  }

  register({ messaging_product, pin }) {
    if (++this.registrations > 10) return refusal(133016, 'Too many attempts');
    if (messaging_product !== 'whatsapp' || !/^\d{6}$/.test(pin)) return refusal(100, 'Invalid parameter');
    this.pin ??= pin;
    if (pin !== this.pin) return refusal(133005, `Two step verification PIN mismatch: ${pin}`);
    this.registered = true;
    return DONE;
  }

  async upload(form: FormData) {
    const file = form.get('file');
    if (form.get('messaging_product') !== 'whatsapp' || !file?.size || form.get('type') !== file.type)
      return refusal(100, 'Invalid parameter');
    if (!uploadLimit(file.type)) return refusal(100, `Param file must be of another type than ${file.type}`);
    if (file.size > uploadLimit(file.type)) return refusal(100, 'File Too Large');
    return { json: { id: this.addFile(Buffer.from(await file.arrayBuffer()), { mime_type: file.type }) } };
  }

  account(call, query) {
    if (!this.mayManage) return NOT_PERMITTED;
    if (call === 'GET phone_numbers') return { json: { data: [{ id: this.listedId ?? this.id }] } };
    if (call === 'GET message_templates') return templatePage(this.templates, query);
    if (call === 'GET subscribed_apps')
      return { json: { data: this.subscribedApps.map((id) => ({ whatsapp_business_api_data: { id } })) } };
    if (call !== 'POST subscribed_apps') return refusal(100, 'Unsupported request');
    this.subscribedApps = [...new Set([...this.subscribedApps, this.appId])];
    this.accountCallback = undefined;
    return DONE;
  }

  async take(request) {
    if (!this.registered) return refusal(133010, 'The account is not registered');
    if (request.status) {
      if (!typingSchema.safeParse(request).success || !this.received.has(request.message_id))
        return refusal(131009, 'Parameter value is not valid');
      this.typing.push(request.message_id);
      return { json: { success: true } };
    }

    this.attempts.push(request);
    const failure = this.failures.shift();
    if (failure) return failure.status ? failure : refusal(failure, `Details of ${failure}`);

    const fault = envelopeSchema.safeParse(request).error ?? contentSchema.safeParse(request).error;
    if (fault) return refusal(131009, fault.message);

    const to = request.to?.replace(/^\+/, '');
    if (this.allowList && !this.allowList.includes(to)) return refusal(131030, 'Not in allowed list');
    const person = this.people.find(({ phone, listedAs, userId }) =>
      to === undefined ? userId === request.recipient : [phone, listedAs].includes(to),
    );
    if (!person) return refusal(131026, 'Message undeliverable');

    const { type, text, interactive, template } = request;
    const inTemplate = template && filled(this.templates, template);
    if (inTemplate?.refused) return inTemplate.refused;

    const media = inTemplate?.media ?? interactive?.header ?? request;
    const { id: mediaId, caption, filename } = media[media.type] ?? {};
    const file = this.files.get(mediaId);
    if (mediaId && file?.owner !== this) return refusal(131009, 'Media id is not valid');
    if (media.type === 'image' && !file.described.mime_type?.startsWith('image/'))
      return refusal(131053, 'Media upload error');

    const message = {
      id: messageId(),
      person,
      callbackData: request.biz_opaque_callback_data,
      kind: interactive?.type ?? type,
      text: text?.body ?? interactive?.body.text ?? inTemplate?.text ?? caption ?? '',
      choices: interactive ? choicesOf(interactive) : (inTemplate?.choices ?? []),
      shown: inTemplate?.shown,
      file: file && { kind: media.type, name: filename, bytes: file.bytes },
      location: media.location,
    };
    if (this.undeliverable) await this.post(this.status(message, 'failed', 131026));
    else if (inTemplate?.isMarketing && (person.optedOut || person.capped))
      await this.post(this.status(message, 'failed', person.optedOut ? 131050 : 131049));
    else if (template || Date.now() - person.heardAt < DAY_MS) this.accepted.push(message);
    else if (this.failsLate) await this.post(this.status(message, 'failed', 131047));
    else return refusal(131047, 'Re-engagement message');
    const contacts = [{ input: request.to ?? request.recipient, wa_id: to && person.phone }];
    return { json: { messaging_product: 'whatsapp', contacts, messages: [{ id: message.id }] } };
  }
}

/** Meta's Graph API on loopback, as far as a WhatsApp number uses it. */
export async function startWhatsAppCloud() {
  const numbers = [];
  const files = new Map();
  const requests = [];

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, url);
    const [, version, id, edge] = pathname.split('/');
    const token = request.headers.authorization?.replace(/^Bearer /, '');
    const file = files.get(id);
    const owner =
      file?.owner ??
      numbers.find((one) =>
        id === 'app' ? one.accessToken === token : [one.id, one.accountId].includes(id),
      );
    requests.push(request.url);

    if (!owner) return refusal(100, `Object with ID '${id}' does not exist`);
    if (token !== owner.accessToken) return refusal(190, `Malformed access token ${token}`, 401);
    const proof = searchParams.get('appsecret_proof');
    if (!proof && owner.requiresProof)
      return refusal(100, 'API calls from the server require an appsecret_proof argument');
    if (proof && proof !== hmac(owner.appSecret, token))
      return refusal(100, 'Invalid appsecret_proof provided');
    if (file && version === 'files') return { bytes: file.bytes };
    if (!/^v\d+\.0$/.test(version)) return refusal(2500, 'Unknown path components');
    if (file)
      return { json: { id, url: `${url}/files/${id}`, file_size: file.bytes.length, ...file.described } };
    if (id === 'app') return { json: { id: owner.appId } };
    const call = `${request.method} ${edge ?? ''}`.trim();
    if (id === owner.accountId) return owner.account(call, searchParams);
    if (call === 'GET') return owner.describe(searchParams.get('fields')?.split(',') ?? []);
    if (call === 'POST media')
      return owner.upload(await new Response(await buffer(request), { headers: request.headers }).formData());
    if (request.headers['content-type'] === 'application/json') {
      if (call === 'POST messages') return owner.take(JSON.parse(await readText(request)), request.headers);
      if (call === 'POST register') return owner.register(JSON.parse(await readText(request)));
    }
    return refusal(100, 'Unsupported request');
  }

  const server = createServer(async (request, response) => {
    const { status = 200, json, bytes } = await answer(request);
    response.writeHead(status).end(bytes ?? (json ? JSON.stringify(json) : '<html>Bad Gateway</html>'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  return {
    url,
    requests,
    addNumber(fields = {}) {
      const number = Object.assign(new BusinessNumber(files), fields);
      numbers.push(number);
      return number;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
