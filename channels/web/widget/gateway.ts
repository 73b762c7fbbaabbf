import {
  type Appearance,
  type EntryFile,
  HEARTBEAT_MS,
  type NewMessage,
  type StreamEvent,
} from './protocol.js';

const ANSWER_WITHIN_MS = 15_000;
const UPLOAD_WITHIN_MS = 60_000;

/** The gateway answered no. Any other error means that it was not reached. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const statusOf = (error: unknown): number => (error instanceof Refusal ? error.status : 0);

/** Waits before a retry: 0.5 s at first and up to 15 s, spread so that a restart does not bring all visitors back at once. */
export function backoff(failures: number): Promise<void> {
  const ms = Math.min(15_000, 500 * 2 ** failures) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The widget's HTTP client, for one chat. */
export class Gateway {
  constructor(private readonly url: string) {}

  /** The gateway's own address, which a file's path follows. */
  get root(): string {
    return new URL('../..', this.url).href;
  }

  async appearance(): Promise<Appearance> {
    return (await this.call('appearance', {})).json();
  }

  async newVisitor(): Promise<string> {
    return (await (await this.call('visitors', { method: 'POST' })).json()).token;
  }

  async send(token: string, message: NewMessage): Promise<void> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    await this.call('messages', { method: 'POST', headers, body: JSON.stringify(message) });
  }

  async restart(token: string): Promise<void> {
    await this.call('restart', { method: 'POST', headers: { authorization: `Bearer ${token}` } });
  }

  async upload(token: string, body: File): Promise<EntryFile> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/octet-stream' };
    const request = { method: 'POST', headers, body, signal: AbortSignal.timeout(UPLOAD_WITHIN_MS) };
    return (await this.call(`files?${new URLSearchParams({ name: body.name })}`, request)).json();
  }

  /** Returns or throws when the stream ends. It is no EventSource, which could carry the token only in its URL. */
  async listen(token: string, stop: AbortSignal, hear: (event: StreamEvent) => void): Promise<void> {
    const cut = new AbortController();
    const hangUp = (): void => cut.abort();
    let silence = setTimeout(hangUp, ANSWER_WITHIN_MS);
    stop.addEventListener('abort', hangUp);
    try {
      const { body } = await this.call('events', {
        headers: { authorization: `Bearer ${token}` },
        signal: cut.signal,
      });
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = '';
      for (let chunk = await reader?.read(); chunk?.value && !stop.aborted; chunk = await reader?.read()) {
        clearTimeout(silence);
        silence = setTimeout(hangUp, HEARTBEAT_MS * 2.5);
        const [first, ...others] = chunk.value.split('\n');
        const lines = [unfinished + first, ...others];
        unfinished = lines.pop() ?? '';
        for (const line of lines) if (line.startsWith('data: ')) hear(JSON.parse(line.slice(6)));
      }
    } finally {
      clearTimeout(silence);
      stop.removeEventListener('abort', hangUp);
      hangUp();
    }
  }

  private async call(name: string, request: RequestInit): Promise<Response> {
    const response = await fetch(`${this.url}/${name}`, {
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
      ...request,
    });
    if (response.ok) return response;
    const { message, problem } = (await response.json()).error;
    // The chat goes on with an anonymous visitor, so only this tells the site's developer.
    if (problem?.code === 'bad_visitor_signature') console.warn(message);
    throw new Refusal(response.status, message);
  }
}
