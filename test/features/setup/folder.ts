/** A set-up's files in memory, by path, and the calls that apply them. */
export class Folder {
  constructor(readonly files = new Map()) {}

  static async of(client) {
    const { files } = await client.rest('GET', `/api/tenants/${client.tenant}/setup`);
    return new Folder(new Map(files.map(({ path, ...content }) => [path, content])));
  }

  json(path) {
    return JSON.parse(this.files.get(path).text);
  }

  /** A string or a buffer is written as it is, and anything else as JSON. */
  write(path, content) {
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    this.files.set(path, Buffer.isBuffer(content) ? { base64: content.toString('base64') } : { text });
    return this;
  }

  edit(path, change) {
    const value = this.json(path);
    change(value);
    return this.write(path, value);
  }

  remove(...paths) {
    for (const path of paths) this.files.delete(path);
    return this;
  }

  apply(client, options = {}) {
    return client.rest('POST', `/api/tenants/${client.tenant}/setup`, this.body(options));
  }

  preview(client, options = {}) {
    return client.rest('POST', `/api/tenants/${client.tenant}/setup/preview`, this.body(options));
  }

  /** The error of an apply that must fail, with its issues as lines. */
  async refusal(client, options = {}) {
    const { body } = await client.request('POST', `/api/tenants/${client.tenant}/setup`, this.body(options));
    if (!body.error) throw new Error(`It was applied: ${JSON.stringify(body)}`);
    return { ...body.error, lines: body.error.issues.map(({ path, message }) => `${path}: ${message}`) };
  }

  private body(options) {
    return { files: [...this.files].map(([path, content]) => ({ path, ...content })), ...options };
  }
}

export const summary = ({ changes }) => changes.map(({ action, kind, name }) => `${action} ${kind}/${name}`);
export const effects = ({ changes }) =>
  changes.flatMap((change) => change.effects.map(({ message }) => message));
