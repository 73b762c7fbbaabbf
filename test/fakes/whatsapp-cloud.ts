import { createHmac, randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { z } from 'zod';

const DAY_MS = 24 * 60 * 60_000;

const digits = (count) => Array.from({ length: count }, () => randomInt(1, 10)).join('');
const messageId = () => `wamid.${randomBytes(24).toString('base64')}`;
const hmac = (key, data) => createHmac('sha256', key).update(data).digest('hex');
const now = () => String(Math.floor(Date.now() / 1000));

const upTo = (length) =>
  z
    .string()
    .max(length)
    .refine((text) => text.trim() !== '' && text.isWellFormed());
const areDistinct = (items) =>
  ['id', 'title'].every((key) => new Set(items.map((item) => item[key])).size === items.length);

const body = z.strictObject({ text: upTo(1024) });
const button = z.strictObject({
  type: z.literal('reply'),
  reply: z.strictObject({ id: upTo(256), title: upTo(20) }),
});
const row = z.strictObject({ id: upTo(200), title: upTo(24), description: upTo(72).optional() });
const interactive = z.union([
  z.strictObject({
    type: z.literal('button'),
    body,
    action: z.strictObject({ buttons: z.array(button).min(1).max(3) }),
  }),
  z.strictObject({
    type: z.literal('list'),
    body,
    action: z.strictObject({
      button: upTo(20),
      sections: z.tuple([z.strictObject({ rows: z.array(row).min(1).max(10) })]),
    }),
  }),
]);
const variable = z.strictObject({
  type: z.literal('text'),
  text: upTo(1024).refine((text) => !/[\n\t]| {5}/.test(text)),
});
const template = z.strictObject({
  name: z.string(),
  language: z.strictObject({ code: z.string() }),
  components: z.tuple([z.strictObject({ type: z.literal('body'), parameters: z.tuple([variable]) })]),
});

const choicesOf = ({ action }) => action.buttons?.map(({ reply }) => reply) ?? action.sections[0].rows;

/** The content of a message, within Meta's limits. */
export const contentSchema = z.union([
  z.object({ type: z.literal('text'), text: z.strictObject({ body: upTo(4096) }) }),
  z.object({
    type: z.literal('interactive'),
    interactive: interactive.refine((given) => areDistinct(choicesOf(given))),
  }),
  z.object({ type: z.literal('template'), template }),
]);
const envelopeSchema = z.object({
  messaging_product: z.literal('whatsapp'),
  recipient_type: z.literal('individual'),
  biz_opaque_callback_data: upTo(512).optional(),
});
const typingSchema = z.strictObject({
  messaging_product: z.literal('whatsapp'),
  status: z.literal('read'),
  message_id: z.string(),
  typing_indicator: z.strictObject({ type: z.literal('text') }),
});

const refusal = (code, details, status = 400) => ({
  status,
  json: { error: { code, message: `(#${code})`, error_data: { details } } },
});

/** A business number, and Meta's side of it. */
class BusinessNumber {
  id = digits(15);
  display = `+1 555-${digits(3)}-${digits(4)}`;
  accessToken = `EAA${randomBytes(40).toString('hex')}`;
  appSecret = randomBytes(16).toString('hex');
  verifyToken = 'a phrase & more';
  templates = [{ name: 'notice', language: 'es_MX' }];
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

  /** Presses the choice at this index of the person's last message. */
  press(person, index) {
    const { choices, kind } = this.sent(person).at(-1);
    const type = `${kind}_reply`;
    return this.message(person, { type: 'interactive', interactive: { type, [type]: choices[index] } });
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

  /** Delivers each change as an entry of one request, and gives the HTTP status. */
  post(...changes) {
    const entry = changes.map((change) => ({ id: '1001', changes: [change].flat() }));
    // Meta escapes all but ASCII, so a signature over JSON that was written anew would not match.
    const json = JSON.stringify({ object: 'whatsapp_business_account', entry }).replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    return this.postRaw(json);
  }

  async postRaw(body, signature = `sha256=${hmac(this.appSecret, body)}`) {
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

  describe(query) {
    const proof = query.get('appsecret_proof');
    if (proof && proof !== hmac(this.appSecret, this.accessToken))
      return refusal(100, 'Invalid appsecret_proof');
    return { json: { id: this.id, display_phone_number: this.display } };
  }

  async take(request) {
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
    const isApproved = ({ name, language }) => name === template.name && language === template.language.code;
    if (template && !this.templates.some(isApproved)) return refusal(132001, 'Template does not exist');

    const message = {
      id: messageId(),
      person,
      callbackData: request.biz_opaque_callback_data,
      kind: interactive?.type ?? type,
      text: text?.body ?? interactive?.body.text ?? template.components[0].parameters[0].text,
      choices: interactive ? choicesOf(interactive) : [],
    };
    if (this.undeliverable) await this.post(this.status(message, 'failed', 131026));
    else if (template || Date.now() - person.heardAt < DAY_MS) this.accepted.push(message);
    else if (this.failsLate) await this.post(this.status(message, 'failed', 131047));
    else return refusal(131047, 'Re-engagement message');
    return { json: { messaging_product: 'whatsapp', messages: [{ id: message.id }] } };
  }
}

/** Meta's Graph API on loopback, as far as a WhatsApp number uses it. */
export async function startWhatsAppCloud() {
  const numbers = new Map();
  const files = new Map();
  const requests = [];

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, url);
    const [, version, id, edge] = pathname.split('/');
    const token = request.headers.authorization?.replace(/^Bearer /, '');
    const file = files.get(id);
    const owner = file?.owner ?? numbers.get(id);
    requests.push(request.url);

    if (!owner) return refusal(100, `Object with ID '${id}' does not exist`);
    if (token !== owner.accessToken) return refusal(190, `Malformed access token ${token}`, 401);
    if (file && version === 'files') return { bytes: file.bytes };
    if (!/^v\d+\.0$/.test(version)) return refusal(2500, 'Unknown path components');
    if (file)
      return { json: { id, url: `${url}/files/${id}`, file_size: file.bytes.length, ...file.described } };
    if (request.method === 'GET' && !edge) return owner.describe(searchParams);
    if (edge !== 'messages' || request.headers['content-type'] !== 'application/json')
      return refusal(100, 'Unsupported request');
    return owner.take(JSON.parse(await readText(request)));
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
    addNumber() {
      const number = new BusinessNumber(files);
      numbers.set(number.id, number);
      return number;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
