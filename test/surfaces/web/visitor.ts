import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { Client } from '../../support/client.js';
import { eventually } from '../../support/gateway.js';

export const CONNECT = `mutation ($agent: ID!, $input: WebChatInput) {
  connectWeb(agent: $agent, input: $input) { channel { id state } pageUrl snippet title color allowedOrigins } }`;

export async function connectWeb(admin, agent, input = {}) {
  const chat = (await admin.graphql(CONNECT, { agent: agent.id, input })).connectWeb;
  return { ...chat, path: `/chat/${admin.tenant}/${agent.slug}` };
}

/** A new tenant, with an agent whose web chat is on. */
export async function newChat(world, fields = {}, input = {}) {
  const admin = await world.root.newTenant();
  const agent = await admin.createAgent(fields);
  return { admin, agent, ...(await connectWeb(admin, agent, input)) };
}

export async function operatorSays(admin, text) {
  const { conversations } = await admin.graphql('{ conversations { nodes { id } } }');
  const reply = 'mutation ($id: ID!, $text: String!) { sendReply(conversation: $id, text: $text) { id } }';
  await admin.graphql(reply, { id: conversations.nodes[0].id, text });
}

/** Makes a visitor's calls without a browser. */
export class Visitor {
  constructor(
    readonly gateway,
    readonly path,
    readonly token,
    readonly headers = {},
  ) {}

  static async arrive(gateway, path, headers = {}) {
    const { token } = await new Client(gateway, null).rest('POST', `${path}/visitors`, {}, headers);
    return new Visitor(gateway, path, token, headers);
  }

  on(gateway) {
    return new Visitor(gateway, this.path, this.token, this.headers);
  }

  post(message) {
    const body = { key: randomUUID(), ...message };
    return new Client(this.gateway, this.token).request('POST', `${this.path}/messages`, body, this.headers);
  }

  async say(text, fields = {}) {
    const { status, body } = await this.post({ text, ...fields });
    expect(status, JSON.stringify(body)).toBe(202);
    return { text, ...fields, key: body.key };
  }

  /** A stream, which is closed with the test. Unless it is refused, it has had its first event. */
  async listen() {
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const response = await fetch(`${this.gateway.url}${this.path}/events`, {
      headers: { authorization: `Bearer ${this.token}`, ...this.headers },
      signal: stop.signal,
    });
    let raw = '';
    const ended = (async () => {
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) raw += text;
    })().catch(() => {});
    const events = (type) =>
      [...raw.matchAll(/data: ([^\n]*)\n\n/g)]
        .map(([, json]) => JSON.parse(json))
        .filter((event) => event.type === type);
    const entries = () => {
      const carried = events('state').flatMap((state) => state.entries);
      return events('state')
        .at(-1)
        .ids.map((id) => carried.find((entry) => entry.id === id));
    };
    if (response.ok) await eventually(() => expect(events('state')).not.toEqual([]));
    return {
      status: response.status,
      ended,
      events,
      entries,
      raw: () => raw,
      close: () => stop.abort(),
      shows: (texts) => eventually(() => expect(entries().map(({ text }) => text)).toEqual(texts)),
    };
  }
}
