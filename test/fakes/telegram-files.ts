import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { badRequest, Refusal } from './telegram-refusal.js';

/** The files that customers have sent to one bot. */
export class FakeFiles {
  /** The id of each file that was asked for. */
  readonly downloads: string[] = [];
  #files = new Map();

  /** Gives the fields that name the file in a message. `fault` is 'gone', 'reset' or 'stall'. */
  add(bytes: Buffer, { statesSize = true, fault = undefined } = {}) {
    const id = randomUUID();
    const fields = { file_id: id, file_unique_id: id, file_size: statesSize ? bytes.length : undefined };
    this.#files.set(id, { bytes, fields, fault });
    return fields;
  }

  describe(id: string) {
    const file = this.#files.get(id);
    if (!file) throw badRequest('invalid file_id');
    if (file.bytes.length > 20 * 2 ** 20) throw badRequest('file is too big');
    return { ...file.fields, file_path: `files/${id}` };
  }

  serve(path: string, response: ServerResponse) {
    const id = path.replace('files/', '');
    const file = this.#files.get(id);
    this.downloads.push(id);
    if (!file || file.fault === 'gone') throw new Refusal(404, 'Not Found');

    response.writeHead(200, { 'content-type': 'application/octet-stream' });
    if (!file.fault) response.end(file.bytes);
    else response.write(file.bytes, () => file.fault === 'reset' && response.destroy());
  }
}
