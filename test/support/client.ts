import { randomBytes } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';

export const unique = (prefix) => `${prefix}-${randomBytes(4).toString('hex')}`;

/** Calls a gateway's public API with one token, on one tenant. */
export class Client {
  constructor(
    readonly target,
    readonly token,
    readonly tenant = 'default',
    readonly headers = {},
  ) {}

  /** The same caller, through another process. */
  on(target) {
    return new Client(target, this.token, this.tenant, this.headers);
  }

  /** A string or a buffer goes as it is, anything else as JSON. */
  async request(method, path, body?, headers = {}) {
    const asIs = body === undefined || typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(`${this.target.url}${path}`, {
      method,
      body: asIs ? body : JSON.stringify(body),
      headers: {
        'content-type': 'application/json',
        ...(this.token ? { authorization: `Bearer ${this.token}` } : {}),
        ...this.headers,
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** The body of a response that must be a success. */
  async rest(method, path, body?, headers = {}) {
    const response = await this.request(method, path, body, headers);
    if (response.status >= 300)
      throw new Error(`${method} ${path}: ${response.status} ${JSON.stringify(response.body)}`);
    return response.body;
  }

  /** The data of an operation that must have no errors. */
  async graphql(query, variables = {}) {
    const { body } = await this.request('POST', '/graphql', { query, variables });
    if (body.errors) throw new Error(JSON.stringify(body.errors));
    return body.data;
  }

  /** The first error of an operation that must have one, as `{ message, code, issues }`. */
  async graphqlError(query, variables = {}) {
    const { body } = await this.request('POST', '/graphql', { query, variables });
    if (!body.errors) throw new Error(`No error, but ${JSON.stringify(body.data)}`);
    return { message: body.errors[0].message, ...body.errors[0].extensions };
  }

  /** Opens a subscription. `results` grows as they come, and `ended` resolves when the stream does. */
  async subscribe(query, variables = {}) {
    const stop = new AbortController();
    const response = await fetch(`${this.target.url}/graphql`, {
      method: 'POST',
      body: JSON.stringify({ query, variables }),
      headers: {
        accept: 'text/event-stream',
        ...(this.token ? { authorization: `Bearer ${this.token}` } : {}),
        ...this.headers,
      },
      signal: stop.signal,
    });
    if (response.headers.get('content-type').includes('json'))
      return { results: [await response.json()], close() {} };
    const results = [];
    const lines = createInterface({ input: Readable.fromWeb(response.body) });
    lines
      .on('line', (line) => line.startsWith('data: {') && results.push(JSON.parse(line.slice(6))))
      .on('error', () => {});
    return {
      results,
      ended: new Promise((resolve) => lines.once('close', resolve)),
      close: () => stop.abort(),
    };
  }

  createAgent(fields = {}) {
    return this.rest('POST', `/api/tenants/${this.tenant}/agents-config`, {
      name: unique('agent'),
      ...fields,
    });
  }

  runPath(agent) {
    return `/api/tenants/${this.tenant}/agents/${agent.slug}/run`;
  }

  run(agent, message, fields = {}) {
    return this.rest('POST', this.runPath(agent), { message, ...fields });
  }

  async connect(agent, bot) {
    const query =
      'mutation ($agent: ID!, $token: String!) { connectTelegram(agent: $agent, botToken: $token) { id state reason webhookUrl } }';
    return (await this.graphql(query, { agent: agent.id, token: bot.token })).connectTelegram;
  }

  /** An agent's latest runs, oldest first. */
  async runs(agent, fields = 'inputMessage outputMessage path status reasonCode') {
    const { runs } = await this.graphql(
      `query ($agent: ID) { runs(agent: $agent, first: 100) { nodes { ${fields} } } }`,
      { agent: agent.id },
    );
    return runs.nodes.reverse();
  }

  /** A client with the admin key of a new tenant. */
  async newTenant() {
    const slug = unique('tenant');
    const query = 'mutation ($slug: String!) { createTenant(slug: $slug, name: $slug) { apiKey } }';
    return new Client(this.target, (await this.graphql(query, { slug })).createTenant.apiKey, slug);
  }

  /** A client with a new key of this tenant: ADMIN, OPERATOR or RUN. */
  async newKey(role) {
    const query = 'mutation ($role: Role!) { createApiKey(name: "A key", role: $role) { apiKey } }';
    return new Client(this.target, (await this.graphql(query, { role })).createApiKey.apiKey, this.tenant);
  }

  /** The same token, acting on another client's tenant. */
  actingOn({ tenant }) {
    return new Client(this.target, this.token, tenant, { 'x-tenant': tenant });
  }
}
